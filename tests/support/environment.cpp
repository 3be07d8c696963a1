#include "support/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <numeric>
#include <string>

namespace weft::test {

bool full_run() {
  const char* value = std::getenv("WEFT_TEST_FULL");
  return value != nullptr && std::string(value) == "1";
}

std::vector<std::uint64_t> seeds(std::uint64_t count) {
  std::uint64_t first = 0;
  if (const char* chosen = std::getenv("WEFT_SEEDS")) {
    char* rest = nullptr;
    first = std::strtoull(chosen, &rest, 10);
    count = *rest == '-' ? std::strtoull(rest + 1, nullptr, 10) - first + 1 : 1;
  }
  std::vector<std::uint64_t> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

TemporaryFolder::TemporaryFolder() : owner_(getpid()) {
  std::string name = std::filesystem::temp_directory_path() / "weft-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (getpid() == owner_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft::test

#include "support/environment.h"

#include <unistd.h>

#include <cstdlib>
#include <string>

namespace weft::test {

bool full_run() {
  const char* value = std::getenv("WEFT_TEST_FULL");
  return value != nullptr && std::string(value) == "1";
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

// What tests need from their surroundings.
#pragma once
#include <cstdint>
#include <filesystem>
#include <vector>

namespace weft::test {

/// Whether WEFT_TEST_FULL=1 asks for the slow cases too.
[[nodiscard]] bool full_run();

/// The seeds for a test: `count` of them, or what WEFT_SEEDS says, as `17` or `1000-2000`.
[[nodiscard]] std::vector<std::uint64_t> seeds(std::uint64_t count);

/// A new folder, removed with its contents by the process that made it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int owner_;
};

}  // namespace weft::test

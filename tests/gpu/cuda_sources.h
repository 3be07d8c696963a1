#pragma once
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace weft::test {

/// The CUDA forms in a folder that WEFT_SOURCE_DIR has named. Each starts with its path, for messages.
inline std::vector<std::string> cuda_sources_in(const std::filesystem::path& folder) {
  std::vector<std::string> sources;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".cu") continue;
    std::ostringstream text;
    text << "// " << entry.path() << "\n" << std::ifstream(entry.path()).rdbuf();
    sources.push_back(text.str());
  }
  return sources;
}

}  // namespace weft::test

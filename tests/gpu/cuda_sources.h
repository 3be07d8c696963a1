#pragma once
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "backends/cuda/compiler.h"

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

/// Of every entry point from `first_entry` on, by what ptxas says for sm_90.
inline void expect_no_local_memory(std::string source, const std::string& first_entry = "weft_threads") {
  const std::size_t first = source.find("KERNEL weft_threads");
  source.erase(first, source.find("KERNEL " + first_entry) - first);
  std::vector<std::string> options = cuda::compiler_options(90);
  options.emplace_back("--ptxas-options=--verbose");
  const std::string log = cuda::compile(source, options).log;
  EXPECT_THAT(log, testing::HasSubstr(" 0 bytes stack frame, 0 bytes spill stores"));
  EXPECT_THAT(log, testing::Not(testing::ContainsRegex("[1-9][0-9]* bytes (stack frame|spill)")));
}

}  // namespace weft::test

// Reads what the driver needs from a real cubin.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weft::emulator {

/// The stand-in for NVRTC leaves a copy of the source in the cubin's data, after this text.
constexpr std::string_view source_marker = "// The source, for the emulator:\n";

struct CubinEntry {
  std::string name;
  std::size_t parameter_bytes = 0;
  /// Its launch bound, or else as many as fit whatever registers they take.
  unsigned most_threads = 256;
};

struct Cubin {
  int architecture = 0;
  std::vector<CubinEntry> entries;
  /// Empty unless the stand-in for NVRTC made the cubin.
  std::string source;
};

[[nodiscard]] Cubin read_cubin(const void* image);

}  // namespace weft::emulator

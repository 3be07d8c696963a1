// Each contender is a process of its own, so that its threads, flags and caches affect nothing else.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "measure.h"

namespace weft::bench {

enum class Contender : std::uint8_t {
  weft,
  /// The same library, running plain MATLAB.
  octave,
  /// OpenMP loops with -ffast-math.
  loops,
  numba,
  jax,
};

struct Trial {
  Contender contender;
  std::string_view workload;
  /// The last is timed, after one run of each of the others.
  std::vector<std::int64_t> sizes;
  /// Such as "WEFT_THREADS=1".
  std::string environment = {};
};

/// Throws if the process fails.
[[nodiscard]] Figures run(const Trial& trial);

/// Times the other ways to write a workload in MATLAB, and prints a row for each. Throws if one is wrong.
void print_spellings(std::string_view workload, std::int64_t size);

/// The fastest figures of each. They take turns, so that a busy moment on the machine does not fall on one
/// alone. Throws if the results of those with one workload and size differ.
[[nodiscard]] std::vector<Figures> race(const std::vector<Trial>& trials, int rounds = 2);

}  // namespace weft::bench

// Running independent turns at once, as the elements of a kernel on the current device.
#pragma once
#include <optional>

#include "matlab/compile/independence.h"
#include "matlab/compile/watch.h"

namespace weft::matlab {

struct ParallelResult {
  /// As many as the outline has outputs.
  Values outputs;
  /// How many of the outermost turns ran. Their terms must fit in memory, so it may not be all.
  std::int64_t turns;
  /// The turns of the innermost loop.
  double elements;
};

/// Gives nothing if there are too few turns, or too little work in each, to gain from it.
[[nodiscard]] std::optional<ParallelResult> run_in_parallel(const Outline& outline, const ParallelForm& form,
                                                            const Values& inputs, const Turns& turns,
                                                            Host& host, Lessons& lessons);

}  // namespace weft::matlab

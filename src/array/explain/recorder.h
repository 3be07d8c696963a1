// Collects the steps of an Explanation, and writes them to the log for WEFT_LOG=kernels.
#pragma once
#include <functional>

#include "runtime/key.h"
#include "weft/explain.h"

namespace weft::detail {

using Step = Explanation::Step;

/// Whether anybody wants to know what this thread runs.
[[nodiscard]] bool explaining();

/// One run of a step.
struct Run {
  /// The same for all runs of the step.
  runtime::Key key{};
  /// The figures that add up, and the notes that are only about this run.
  Step figures{};
  /// Fills in the rest. It is only called for a step's first run, since it may take as long as compiling.
  std::function<void(Step& step, bool with_code)> describe{};
};

void report(const Run& run);

/// A step's paragraph, without its compiler and code.
[[nodiscard]] std::string paragraph_of(const Step& step, std::size_t number);
/// Its time and bytes.
[[nodiscard]] std::string figures_of(const Step& step);

}  // namespace weft::detail

// Proving that the turns of a loop, or of a nest of loops, can run at once.
//
// The rules are those of MATLAB's parfor, and the same proof serves a plain `for`. Each variable that the
// body assigns must be one of these:
//
//   temporary   every turn assigns it before reading it, and nothing reads it after the loop
//   sliced      every use has the counter as the same subscript, as in `a(:, k) = 2 * a(:, k)`
//   reduction   every use has the form `s = s + term`, or another operator, `min`, `max` or brackets
//
// A turn then becomes a function from its slices to its new slices and its terms. The terms are combined
// afterwards, in the loop's order.
#pragma once
#include <optional>
#include <variant>

#include "matlab/compile/outline.h"

namespace weft::matlab {

struct SlicedVariable {
  /// A subscript that is the counter of a level of the nest, plus a constant.
  struct Axis {
    std::size_t level;
    double offset;
  };

  std::string name;
  /// One for each subscript.
  std::vector<std::optional<Axis>> axes;
};

struct ReductionVariable {
  std::string name;
  /// A turn may have several terms, and first combines them among themselves. Only a double does so exactly
  /// as the loop would have.
  bool has_partial = false;
};

struct ParallelForm {
  /// The counter of each level, from the outermost.
  std::vector<std::string> counters;
  std::vector<SlicedVariable> sliced;
  std::vector<ReductionVariable> reductions;
  /// From the outline's inputs to the range of each level but the first.
  FunctionPtr ranges;
  /// From the outline's inputs and the slices to the slices and the terms. A term is unset if there is none.
  FunctionPtr turn;
  /// From the outline's inputs, each reduction's terms and their flags, and their positions, to the totals.
  FunctionPtr combine;
  Weight weight;
};

/// The form for the first `levels` loops of a nest, or why they must run in order.
[[nodiscard]] std::variant<ParallelForm, std::string> parallel_form(const Function& home,
                                                                    const Outline& outline,
                                                                    std::size_t levels);

/// How many `for` loops lie directly inside one another, with no other statements between them.
[[nodiscard]] std::size_t depth_of_nest(const Statement& loop);

}  // namespace weft::matlab

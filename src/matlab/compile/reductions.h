// Splitting `s = s + f(k)` into the term, which turns compute at once, and the addition, which follows in
// the loop's order.
#pragma once
#include <optional>

#include "matlab/compile/names.h"

namespace weft::matlab {

[[nodiscard]] inline std::string term_of(const std::string& variable) { return "#" + variable; }
[[nodiscard]] inline std::string flag_of(const std::string& variable) { return "#has " + variable; }

struct Reduction {
  /// Adds element `#turn` of the terms to the variable, if its flag is set.
  Statement combine;
  /// As in ReductionVariable.
  bool has_partial;
};

/// If the variable is a reduction, makes the body assign `term_of(variable)` in its place. A turn with
/// several terms changes the order of a sum or a product, which only a parfor allows.
[[nodiscard]] std::optional<Reduction> split_reduction(Block& body, const std::string& variable,
                                                       bool is_parfor, const Names& names);

}  // namespace weft::matlab

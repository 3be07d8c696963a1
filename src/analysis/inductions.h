// Induction variables: vars that a loop advances by the same whole number in every step.
//
// In `k = 1; while k <= n, ...; k = k + 2; end`, k is 1 + 2 t in step t, and the test gives the number of
// steps. The vars may be doubles or narrow integers. They are reported only if they never round, wrap or
// saturate.
#pragma once
#include <optional>
#include <vector>

#include "analysis/indices.h"

namespace weft::analysis {

/// The atoms of the forms here are whole numbers of any type, which the loop does not change.
struct Induction {
  ir::Value var;
  /// The only one in the loop.
  ir::Value write;
  /// What the var holds when the loop starts, or the var itself if no one value does. As an atom, it means
  /// the same.
  ir::Value start;
  Affine step;
};

/// A test that ends a `loop`. It passes in the steps t for which `slack` - t * `step` is not negative.
struct TripCount {
  ir::Value comparison;
  /// The comparison's value while the test passes.
  bool passes;
  Affine slack;
  /// Positive.
  Affine step;
  /// Nothing has happened in a step by the time of the test, so the step that fails it need not start.
  bool comes_first;
};

struct LoopInductions {
  std::vector<Induction> vars;
  std::optional<TripCount> trips;
};

/// For a for_ or a loop.
[[nodiscard]] LoopInductions find_inductions(const ir::Kernel& kernel, const Indices& indices,
                                             ir::Value loop);

}  // namespace weft::analysis

// The index analysis: what passes and schedules ask about a kernel's subscripts.
//
// They ask what a value is, and never how it was written. For `a(i + 1, j - k)` in a loop over k:
//
//   form(index)                 i + m * j - m * k + 1     (affine.h)
//   range(index)                0 to m * n - 1            (ranges.h)
//   strides_in(loop)[index]     -m                        (stride.h)
//   sources(index)              axes 0 and 1, and the loop
//
// `holds_at` adds the conditions around a point (constraints.h), and `may_overlap` is the dependence test.
// lanes.h follows the same strides through divergent control flow.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "analysis/affine.h"
#include "analysis/stride.h"

namespace weft::analysis {

/// What a value is computed from. It follows the flow of data, through vars too, but not that of control.
struct Sources {
  /// One bit for each axis.
  std::uint64_t axes = 0;
  /// Something was loaded on the way.
  bool memory = false;

  [[nodiscard]] bool has_axis(std::size_t axis) const { return (axes >> axis & 1U) != 0; }
  [[nodiscard]] bool has_axis_besides(std::size_t axis) const {
    return (axes & ~(std::uint64_t{1} << axis)) != 0;
  }
  friend bool operator==(const Sources&, const Sources&) = default;
};

/// The strides along one loop's counter, of the values in that loop and before it.
class LoopStrides {
 public:
  LoopStrides(ir::Value loop, std::vector<Stride> inside) : loop_(loop), inside_(std::move(inside)) {}
  [[nodiscard]] Stride operator[](ir::Value value) const {
    return value < loop_ ? Stride{} : inside_[value - loop_];
  }

 private:
  ir::Value loop_;
  std::vector<Stride> inside_;
};

/// Each part is computed when it is first asked for. The kernel must outlive it, unchanged.
class Indices {
 public:
  explicit Indices(const ir::Kernel& kernel) : kernel_(kernel), forms_(kernel) {}

  /// The opener of the innermost region around an instruction, or no_value.
  [[nodiscard]] ir::Value parent(ir::Value at) const;
  [[nodiscard]] Range range(ir::Value value) const { return ranges()[value]; }
  [[nodiscard]] const std::vector<Range>& ranges() const;

  /// Of an i64, modulo 2^64.
  [[nodiscard]] Affine form(ir::Value value) const { return forms_.of(value); }
  /// A form that equals the i64 without wrapping; at worst the value itself.
  [[nodiscard]] Affine exact_form(ir::Value value) const;
  /// a - b, if that is a constant.
  [[nodiscard]] std::optional<std::int64_t> difference(ir::Value a, ir::Value b) const {
    return forms_.difference(a, b);
  }
  [[nodiscard]] bool are_same(ir::Value a, ir::Value b) const { return forms_.are_same(a, b); }

  [[nodiscard]] const Sources& sources(ir::Value value) const;
  /// Whether the host can compute it, wherever it stands.
  [[nodiscard]] bool is_launch_constant(ir::Value value) const;
  /// A var that the loop writes, and whatever is loaded from memory that it writes, is varying.
  [[nodiscard]] LoopStrides strides_in(ir::Value loop) const;
  /// Between neighbouring elements that are at the same step of every loop.
  [[nodiscard]] const std::vector<Stride>& strides_along(std::size_t axis) const;

  /// The value last given to a var before a loop that writes it, if the loop always starts with that one.
  [[nodiscard]] ir::Value value_on_entry(ir::Value var, ir::Value loop) const;

  /// Whether a for_ slides a window along an axis: some load in it reads at one step what the element's
  /// neighbour along that axis reads at the step before.
  [[nodiscard]] bool slides_along(ir::Value loop, std::size_t axis) const;

  /// Whether a form is sure not to be negative whenever `at` runs, given the branches and loops around it,
  /// and the checks and exits that it has passed.
  [[nodiscard]] bool holds_at(ir::Value at, const Affine& not_negative) const;

  /// Whether two accesses in a loop may touch the same place, in the same step or in different ones.
  [[nodiscard]] bool may_overlap(ir::Value a, ir::Value b, ir::Value loop) const;

 private:
  const ir::Kernel& kernel_;
  mutable AffineForms forms_;
  mutable std::vector<ir::Value> parents_;
  mutable std::vector<Range> ranges_;
  mutable std::vector<Sources> sources_;
  mutable std::vector<bool> launch_constants_;
  mutable std::map<std::size_t, std::vector<Stride>> axis_strides_;
  /// All uniform between calls of `strides_in`, so that one costs only as much as its loop.
  mutable std::vector<Stride> strides_;
};

}  // namespace weft::analysis

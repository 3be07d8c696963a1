// Sizes and positions, which the host may know or a traced kernel may compute.
#pragma once
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/kernel.h"
#include "support/small_vector.h"
#include "weft/array.h"

namespace weft::detail {

inline constexpr std::size_t max_rank = 32;

/// A size or position, as an i64. It is "known" if the host has its value, and "traced" if only the kernel
/// will. Arithmetic on known ones happens on the host, and on traced ones it is emitted at once.
class Extent {
 public:
  /// Reaches kernels as an argument, so another value needs no other kernel.
  Extent(std::int64_t value = 0) : number_(value) {}
  /// Reaches kernels as a constant: for numbers that are part of the program's text.
  [[nodiscard]] static Extent fixed(std::int64_t value) {
    Extent extent(value);
    extent.fixed_ = true;
    return extent;
  }
  /// An i64 in the current region of the current trace.
  [[nodiscard]] static Extent traced(ir::Value value);
  /// From one integer. Outside a trace that may read from the device.
  explicit Extent(const Array& array);

  [[nodiscard]] bool is_known() const { return value_ == ir::no_value; }
  [[nodiscard]] bool is_fixed() const { return fixed_; }
  [[nodiscard]] bool is(std::int64_t value) const { return is_known() && number_ == value; }
  /// Throws if it is traced.
  [[nodiscard]] std::int64_t known() const {
    if (!is_known()) reject_traced();
    return number_;
  }
  [[nodiscard]] ir::Value value() const { return value_; }
  [[nodiscard]] std::uint64_t region() const { return is_known() ? 0 : static_cast<std::uint64_t>(number_); }
  [[nodiscard]] Array array() const;

  friend Extent operator+(const Extent& a, const Extent& b) { return combine(ir::Op::add, a, b); }
  friend Extent operator-(const Extent& a, const Extent& b) { return combine(ir::Op::sub, a, b); }
  friend Extent operator*(const Extent& a, const Extent& b) { return combine(ir::Op::mul, a, b); }
  friend Extent operator/(const Extent& a, const Extent& b) { return combine(ir::Op::div, a, b); }
  [[nodiscard]] static Extent combine(ir::Op op, const Extent& a, const Extent& b);

 private:
  [[noreturn]] static void reject_traced();

  /// The value if it is known, and otherwise the region.
  std::int64_t number_ = 0;
  ir::Value value_ = ir::no_value;
  bool fixed_ = false;
};

using Extents = SmallVector<Extent, 4>;

/// Whether they are equal for every element. False where that cannot be told.
[[nodiscard]] bool same_traced(const Extent& a, const Extent& b);
[[nodiscard]] inline bool same(const Extent& a, const Extent& b) {
  return a.is_known() ? b.is(a.known()) : !b.is_known() && same_traced(a, b);
}
[[nodiscard]] inline bool same(const Extents& a, const Extents& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Extent& x, const Extent& y) { return same(x, y); });
}

[[nodiscard]] Extent count_of(const Extents& shape);
/// 1 beyond the rank.
[[nodiscard]] inline Extent extent_of(const Extents& shape, std::size_t axis) {
  return axis < shape.size() ? shape[axis] : Extent::fixed(1);
}
[[nodiscard]] bool is_known(const Extents& shape);
/// Whether it is known to have exactly one element.
[[nodiscard]] inline bool is_single(const Extents& shape) {
  return std::ranges::all_of(shape, [](const Extent& extent) { return extent.is(1); });
}
/// Refuses an axis that no array can have.
[[nodiscard]] std::size_t checked_axis(int axis);
/// Refuses a rank or a known size that no array can have.
void check_limits(const Extents& shape);
/// The extents as an error reports them, with none in place of each traced one.
[[nodiscard]] std::vector<std::optional<std::int64_t>> known_extents(const Extents& shape);
/// "{3, ?}", with a question mark for each traced extent.
[[nodiscard]] std::string describe(const Extents& shape);

}  // namespace weft::detail

// The array operations that a language's package needs beyond the API. It is compiled against an installed
// Weft, and so cannot see the private headers. Like all of weft::detail, these may change with any release.
#pragma once
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "weft/array.h"
#include "weft/error.h"

namespace weft::detail::frontend {

/// A number that reaches kernels as a constant, not as an argument.
[[nodiscard]] Array fixed(double value, DType type);
/// The bits of real elements, as another type of their width.
[[nodiscard]] Array reinterpret(const Array& a, DType type);
/// As reshape, to a rank that is only known at run time. A single element is repeated.
[[nodiscard]] Array arranged(const Array& a, const std::vector<Array>& extents);
/// As `diff` along axis 0, with a lag and an order, and with a language's own subtraction.
[[nodiscard]] Array differences(const Array& a, std::int64_t lag, std::int64_t order,
                                const std::function<Array(const Array&, const Array&)>& subtract);
/// Copies all elements to the host, in the array's own type.
void download(const Array& a, void* values);
/// Throws unless the host has the memory for such a copy.
void require_room_for(const Array& a);

/// Whether it has a value only when the kernel that is being traced runs.
[[nodiscard]] bool is_symbolic(const Array& a);
/// Empty if the extent is symbolic.
[[nodiscard]] std::optional<std::int64_t> known_extent(const Array& a, int axis);
/// `a - b`, if two symbolic f64 scalars differ by the same whole number for every element.
[[nodiscard]] std::optional<std::int64_t> known_distance(const Array& a, const Array& b);

/// Words an error from the values of a failed check. It may run after its creator has returned.
using Wording = std::function<std::string(std::span<const double>)>;
/// Throws unless every element of a bool array holds: now, or when the kernel gets here. Up to three real
/// `values` have its shape or one element.
void require(const Array& condition, const std::vector<Array>& values, Code code, Wording wording);

/// Evenly spaced positions. All three are integers of rank 0, and the step is not 0.
struct Span {
  Array first;
  Array count;
  Array step;
};

/// The positions to take along one axis, from 0. With neither list nor span it is the whole axis.
struct Choice {
  std::optional<Array> list{};
  std::optional<Span> span{};
  /// Receives a position that is out of bounds, and the extent.
  Wording outside{};
};

/// One choice is linear; otherwise there is one for each axis.
[[nodiscard]] Array chosen(const Array& a, std::span<const Choice> choices);
/// A copy of `a` with `value` at the chosen places. It has the type of `a`, and one element or one for each.
[[nodiscard]] Array replaced(const Array& a, std::span<const Choice> choices, const Array& value);

}  // namespace weft::detail::frontend

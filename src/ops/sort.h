// Sorting, and what follows from it. NaN sorts after every number, and complex numbers by magnitude, then
// by angle.
#pragma once
#include <optional>
#include <vector>

#include "ops/term.h"

namespace weft::detail {

struct Sorted {
  Array values;
  /// Where each value stood along the axis, as i64, if that was asked for.
  Array positions;
};

/// Stable in both directions.
[[nodiscard]] Sorted sort(const Array& a, std::size_t axis, bool descending, bool with_positions);

using Less = std::function<Term(const Term&, const Term&)>;
/// The stable order along an axis by any comparison. Whatever that does, the positions are in bounds.
[[nodiscard]] Array order_with(const Less& less, const Array& a, std::size_t axis);
/// As `sort`, by the device's library, if it has one for such lines.
[[nodiscard]] std::optional<Sorted> sort_by_library(const Array& a, std::size_t axis, bool descending,
                                                    bool with_positions);

struct SortKey {
  Array values;
  bool descending = false;
};
/// The stable order along an axis by keys of one shape, the most significant first.
[[nodiscard]] Array order_by(const std::vector<SortKey>& keys, std::size_t axis);
/// The angle of complex numbers, with -pi taken as pi: conj gives a negative number the imaginary part -0.
[[nodiscard]] Array ordering_angle(const Array& z);

/// `a` at the given positions along an axis. They are in bounds, and their other extents are those of `a`.
[[nodiscard]] Array take_along(const Array& a, const Array& positions, std::size_t axis);

/// The two middle values of lines that are not empty. They are one value where the length is odd.
[[nodiscard]] std::pair<Array, Array> middle_values(const Array& a, std::size_t axis);
/// The smallest of the most frequent values of lines that are not empty, and its count. No two NaNs are
/// equal.
[[nodiscard]] std::pair<Array, Array> most_frequent(const Array& a, std::size_t axis);

// In comparisons and searches both sides have one real type, or else one is f64 and the other a 64-bit
// integer, which no type would hold together.

/// Whether `a` sorts strictly before `b`.
[[nodiscard]] Term precedes(const Term& a, const Term& b);
[[nodiscard]] Term same_value(const Term& a, const Term& b);
/// For each value, how many elements of an ascending `table` do not sort after it.
[[nodiscard]] Array count_up_to(const Array& table, const Array& values);
/// The same, of those that sort before it.
[[nodiscard]] Array count_below(const Array& table, const Array& values);
/// The position of the last element of such a table that equals each value, or -1.
[[nodiscard]] Array last_match(const Array& table, const Array& values);
/// The same for the `sorted` members of a set, as positions in that set.
[[nodiscard]] Array last_match(const Sorted& sorted, const Array& values);
/// For each value, the position of the last member of the vector `set` that equals it, or -1. The set is in
/// any order, and both may also have one complex type. Without `with_positions`, only the sign is meaningful.
[[nodiscard]] Array find_members(const Array& set, const Array& values, bool with_positions);
/// Whether each element differs from its neighbour `step` places along the axis, or has none.
[[nodiscard]] Array boundaries(const Array& a, std::size_t axis, int step);

struct Groups {
  /// The distinct values, ascending, and the first and last position of each. No two NaNs are equal.
  Array values;
  Array first;
  Array last;
  /// For each element, the number of its value, if that was asked for.
  Array labels;
};
/// Over all elements. The results have one axis.
[[nodiscard]] Groups group(const Array& a, bool with_labels);

}  // namespace weft::detail

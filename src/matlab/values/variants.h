// Values whose class differs between the paths through a kernel.
//
// After `y = 0; if c, y = single(x); end`, y is a double for some elements and a single for others, and no
// one type gives both of them the interpreter's results. So y becomes a tagged union, with a case for each
// class. An operation on it is traced once for each case (see dispatcher.h), and the results are merged
// by class again, so the code grows with the number of classes and not with the number of paths. The same
// serves for different functions, for containers of different sizes, and for a struct beside `[]`.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

/// The type of a Variant's tag.
inline constexpr DType tag_type = i32;

/// The number that a case gets unless it is taken. Where arrays always have that of their class, tags can be
/// copied as they are. `position` tells apart the other kinds.
[[nodiscard]] int default_tag(const Value& a, std::size_t position = 0);
/// A value that is no variant is its own only case.
[[nodiscard]] std::vector<Case> cases_of(const Value& a);
/// The value that has these cases.
[[nodiscard]] Value variant_of(const Array& tag, std::vector<Case> cases);
/// Whether `a` holds this one of its cases, as a logical scalar.
[[nodiscard]] Array holds(const Value& a, const Case& which);
/// The tag that `a` would have if its cases had these numbers.
[[nodiscard]] Array renumbered(const Value& a, std::span<const int> numbers);

/// Whether both are arrays of one class. Real and complex are one class.
[[nodiscard]] bool is_same_class(const Value& a, const Value& b);
/// Whether they are equal whatever the kernel's arguments. Captured numbers never count as equal, or a
/// coincidence would need another kernel.
[[nodiscard]] bool is_same_constant(const Value& a, const Value& b);
/// Whether each case is an array of one element.
[[nodiscard]] bool is_scalar_throughout(const Value& a);
/// A case that can answer for the others about their size. Failing that, `a` itself.
[[nodiscard]] Value size_representative(const Value& a);
/// `a` without the cases that are `[]`, if the others are scalars and no element turns out to need those.
[[nodiscard]] Value assume_not_empty(const Value& a, std::uint64_t question);

/// Whether a scalar of this type can be a case of a mirrored variant.
[[nodiscard]] bool can_mirror(DType type);
/// A value whose cases can all be mirrored, rounded to single.
[[nodiscard]] Array as_single(const Value& a);
/// What will do for `a` in an operation with `other`. A single rounds a double first, so after `s = 0` and
/// `s = s + single(x)` the sum need not ask which s is.
[[nodiscard]] Value rounded_for(const Value& a, const Value& other);

/// `a` where a logical scalar holds, and otherwise `b`, with no branch. Both are defined.
[[nodiscard]] Value merged(const Array& condition, const Value& a, const Value& b);

/// Where to look for variants.
enum class Depth : std::uint8_t { top, contents };

/// Some values, with the cases of one variant among them divided in two.
struct CaseSplit {
  /// Holds for `first`.
  Array condition;
  Values first;
  Values second;
};
/// Nothing if there is no variant.
[[nodiscard]] std::optional<CaseSplit> split_cases(std::span<const Value> values, Depth depth = Depth::top);
/// In how many ways the cases can combine, as a double, since that grows exponentially.
[[nodiscard]] double combinations(std::span<const Value> values, Depth depth = Depth::top);

/// As in "int8 on one path and double on another".
[[nodiscard]] std::string disagreement(const Value& one, const Value& other);

}  // namespace weft::matlab

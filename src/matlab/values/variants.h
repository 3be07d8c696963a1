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

/// The number that a case gets, unless another already has it. A numeric array gets that of its class, so
/// most tags can be copied without renumbering. `position` tells apart the other kinds of value.
[[nodiscard]] int default_tag(const Value& a, std::size_t position = 0);
/// A value that is not a variant has one case, which is itself.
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
/// If all cases have the same size, returns one of them, so that asking for the size needs no branch.
/// Otherwise returns `a`.
[[nodiscard]] Value size_representative(const Value& a);
/// If each case of `a` is a scalar or `[]`, assumes that it is not `[]`, and drops those cases. `instance` is
/// as for `assume`.
[[nodiscard]] Value assume_not_empty(const Value& a, std::uint64_t instance);

/// Rounds a value to single. All its cases must be logical or floating scalars.
[[nodiscard]] Array as_single(const Value& a);
/// If `other` is single and `a` is mirrored, returns `a` as a single, since an operation would round it first
/// anyway. So in `s = 0` followed by a loop of `s = s + single(x)`, the sum need not branch on the class of
/// s.
[[nodiscard]] Value rounded_for(const Value& a, const Value& other);

/// `a` where a logical scalar holds, and otherwise `b`, with no branch. Both are defined.
[[nodiscard]] Value merged(const Array& condition, const Value& a, const Value& b);

/// Whether to look for variants only among the values themselves, or inside cell arrays and structs too.
enum class Depth : std::uint8_t { top, contents };

/// Two copies of some values, each with half the cases of one variant among them.
struct CaseSplit {
  /// Holds where `first` applies.
  Array condition;
  Values first;
  Values second;
};
/// Splits the first variant among the values. Returns nothing if there is none.
[[nodiscard]] std::optional<CaseSplit> split_cases(std::span<const Value> values, Depth depth = Depth::top);
/// The number of ways in which the cases can combine. It is a double because it grows exponentially.
[[nodiscard]] double combinations(std::span<const Value> values, Depth depth = Depth::top);

/// As in "int8 on one path and double on another".
[[nodiscard]] std::string disagreement(const Value& one, const Value& other);

}  // namespace weft::matlab

// MATLAB's rules for classes, shapes and options, as far as several families of builtins share them.
#pragma once
#include <initializer_list>
#include <limits>
#include <string>

#include "matlab/builtins/family.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/operators.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "matlab/values/scalars.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/rearrange.h"

namespace weft::matlab::library {

using namespace detail;  // NOLINT(google-build-using-namespace): builtins are thin layers over it.

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Element-wise scalar code. Its numbers are constants of the kernel, which the passes can reason about.

template <class F, class... Arrays>
[[nodiscard]] Array each(DType type, F f, const Arrays&... operands) {
  return map_terms(type, arithmetic_work, f, operands...);
}
template <class F, class... Arrays>
[[nodiscard]] Array test(F f, const Arrays&... operands) {
  return each(boolean, f, operands...);
}
/// Runs an element-wise builtin on each element of short lists in turn, so that what is known of them, as
/// of `floor(size(x) / 2)`, stays known. Other arguments go to `f` as they are.
[[nodiscard]] Value listwise(const Call& call, const std::function<Value(const Call&)>& f);
/// MATLAB's `+`, `-` and `.*`, as the BinaryRule of an array operation.
[[nodiscard]] Array matlab_arithmetic(Op op, const Array& a, const Array& b);

// Classes.

/// Single if any is single, otherwise double; complex if any is.
[[nodiscard]] DType floating_type(std::span<const Value> values);
/// The elements in their own floating type, or as doubles.
[[nodiscard]] Array floating(const Value& a);
/// The elements in the precision of `type`. Real ones stay real.
[[nodiscard]] Array in_precision(const Value& a, DType type);
/// Octave's NA, which is a NaN with bits of its own, in each part of a floating type.
[[nodiscard]] Array not_available(DType type);
/// As real_array, as a value.
[[nodiscard]] Value real_value(const Call& call, std::size_t k);
/// As real_array, for a function whose complex form Octave has and Weft lacks.
[[nodiscard]] Array real_or_unsupported(const Call& call, const Array& a);
/// `result`, as characters if `source` is.
[[nodiscard]] Value like(const Value& source, const Array& result);
/// Positions counted from 0, as doubles counted from 1.
[[nodiscard]] Array one_based(const Array& positions);
/// Subscripts as i64 positions counted from 0, once checked to be whole and within an extent.
[[nodiscard]] Array zero_based(const Call& call, const Value& subscripts, const Extent& extent);
/// What orders numbers: the magnitudes if any is complex, otherwise the numbers.
[[nodiscard]] Array ordering_key(const Array& a);
/// Whether code may rely on the elements ascending. What a kernel captures is looked at once, beforehand.
[[nodiscard]] bool is_ascending(const Array& a, bool strictly);

// Shapes. Conditions are logical scalars, which are known if the extents are.

[[nodiscard]] inline Extent fixed(std::int64_t value) { return Extent::fixed(value); }
[[nodiscard]] Array compare(Op op, const Extent& a, const Extent& b);
[[nodiscard]] Array same_shape(const Extents& a, const Extents& b);
/// Whether it is known to have two axes, one of extent 1.
[[nodiscard]] bool is_vector(const Value& a);
[[nodiscard]] bool is_row(const Value& a);
/// Whether it is a vector. Where that depends on the data, all elements must agree.
[[nodiscard]] bool acts_as_vector(const Call& call, const Value& a);
/// All elements as a row where a logical scalar holds, and as a column elsewhere.
[[nodiscard]] Array row_where(const Array& row, const Array& a);
/// The first axis longer than 1, or else 0: the default of the functions that Octave writes in its own
/// language.
[[nodiscard]] std::size_t first_long_axis(const Call& call, const Value& a);

/// The elements that a reduction works on, and along which axis, which is within their rank.
struct Along {
  Array a;
  std::size_t axis;

  [[nodiscard]] Extent length() const { return length_of(a, axis); }
  /// The reduction of each line, which for an empty one is the identity.
  [[nodiscard]] Array fold(Op combine) const;
  /// The position of each line's first minimum or maximum.
  [[nodiscard]] Array position(Op combine) const;
};
[[nodiscard]] Along along(const Array& a, std::size_t axis);
using DefaultAxis = std::size_t (*)(const Call&, const Value&);
/// With the one dimension that argument `dim` names, if there is one, and otherwise with the default axis.
[[nodiscard]] Along along(const Call& call, const Array& a, std::size_t dim, DefaultAxis fallback = nullptr);
/// The same for reductions, which also take 'all' or a vector of dimensions. Those become one axis.
[[nodiscard]] Along across(const Call& call, const Array& a, std::size_t dim, DefaultAxis fallback = nullptr);
/// The reduction of a call's only argument if that is a short real list, such as `[a b c]` or `size(x)`: it
/// needs no loop, and is known if the elements are.
[[nodiscard]] std::optional<Value> fold_list(const Call& call, Op combine, DType type);
/// Octave reduces a 0x0 array as if it were 0x1.
[[nodiscard]] Array widen_empty(const Array& a);

// Arguments and errors.

/// Removes the trailing text arguments, and returns them in lower case. Those not listed are unsupported.
[[nodiscard]] std::vector<std::string> take_options(Call& call, std::size_t first,
                                                    std::initializer_list<std::string_view> allowed);
[[nodiscard]] bool has(const std::vector<std::string>& options, std::string_view option);
/// Raises an error if two different options of a group were given.
void demand_one_of(const Call& call, const std::vector<std::string>& options,
                   std::initializer_list<std::string_view> group);
/// Refuses text, which is more likely a misplaced or misspelt option than a list of character codes.
void demand_numbers(const Call& call);
/// Raises "Invalid call" if more arguments remain, which would otherwise be ignored.
void demand_at_most(const Call& call, std::size_t count);
[[nodiscard]] std::string lower_case(std::string text);
/// Whether argument k is there and is not [].
[[nodiscard]] bool given(const Call& call, std::size_t k);

/// "`name` `form` cannot run...", as in "norm with this option".
[[noreturn]] void unsupported_form(const Call& call, std::string_view form);
/// The same, unless every element of a condition holds, which a kernel may only find when it runs.
void supported_if(const Call& call, const Array& condition, std::string_view form);
/// Raises "name: message" unless every element of a condition holds.
void demand(const Call& call, const Array& condition, std::string_view message);
void demand_matrix(const Call& call, const Value& a);

}  // namespace weft::matlab::library

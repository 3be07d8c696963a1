// Algorithms with the caller's own operators, which are traced as in `arrayfun` and only ever see real
// elements. Arrays are sequences here, in column-major order, and nothing broadcasts.
#pragma once
#include <concepts>
#include <functional>
#include <tuple>
#include <utility>

#include "weft/arrayfun.h"

namespace weft {

using UnaryFunction = std::function<Array(const Array&)>;
/// To reduce or scan, it must be associative, and return its operands' type. It need not be commutative.
/// An empty one means addition.
using BinaryFunction = std::function<Array(const Array&, const Array&)>;

namespace detail {
/// The inputs in the shape of the first, if they all have as many elements.
[[nodiscard]] std::vector<Array> transform_inputs(std::span<const Operand> inputs);
}  // namespace detail

/// `transform(a, b..., f)`: `f` of the elements at each position, in the shape of `a`.
template <class... Rest>
[[nodiscard]] auto transform(const Operand& a, const Rest&... inputs_and_function) {
  const std::tuple<const Rest&...> rest(inputs_and_function...);
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    const std::vector<Array> inputs = detail::transform_inputs(std::array{a, Operand(std::get<K>(rest))...});
    return arrayfun(std::get<sizeof...(K)>(rest), Operand(inputs[0], a.where()), inputs[K + 1]...);
  }(std::make_index_sequence<sizeof...(Rest) - 1>{});
}

/// One value, in the type in which `a` and `initial` meet.
[[nodiscard]] Array reduce(const Operand& a, const Operand& initial, const BinaryFunction& combine = {});
/// Reduces `f` of each element, in the type of `initial`, with no temporary array.
[[nodiscard]] Array transform_reduce(const Operand& a, const UnaryFunction& f, const Operand& initial,
                                     const BinaryFunction& combine = {});

// A function such as std::plus brings the standard library's algorithms into an unqualified call, and they
// would take two arrays for a pair of iterators. These overloads fit better still, and only pass the call on.

template <std::derived_from<Array> A, template <class...> class F, class... T>
[[nodiscard]] Array reduce(const A& a, const A& initial, const F<T...>& combine,
                           std::source_location where = std::source_location::current()) {
  return weft::reduce(Operand(a, where), Operand(initial, where), combine);
}
template <std::derived_from<Array> A, class C, template <class...> class F, class... T>
[[nodiscard]] auto transform(const A& a, const A& b, const C& c, const F<T...>& f,
                             std::source_location where = std::source_location::current()) {
  return weft::transform(Operand(a, where), b, c, f);
}
template <std::derived_from<Array> A, class C, class D, template <class...> class F, class... T>
[[nodiscard]] auto transform(const A& a, const A& b, const C& c, const D& d, const F<T...>& f,
                             std::source_location where = std::source_location::current()) {
  return weft::transform(Operand(a, where), b, c, d, f);
}

/// Scans have the shape of their values, and repeat exactly on one device.
[[nodiscard]] Array inclusive_scan(const Operand& a, const BinaryFunction& combine = {});
[[nodiscard]] Array exclusive_scan(const Operand& a, const Operand& initial,
                                   const BinaryFunction& combine = {});

/// These start afresh at each run of equal keys.
[[nodiscard]] Array inclusive_scan_by_key(const Operand& keys, const Operand& values,
                                          const BinaryFunction& combine = {});
[[nodiscard]] Array exclusive_scan_by_key(const Operand& keys, const Operand& values, const Operand& initial,
                                          const BinaryFunction& combine = {});
/// Each run's key, and its reduction.
[[nodiscard]] std::pair<Array, Array> reduce_by_key(const Operand& keys, const Operand& values,
                                                    const BinaryFunction& combine = {});
/// The first of each run of equal elements.
[[nodiscard]] Array unique_consecutive(const Operand& a);

/// The linear positions of the nonzero elements, as i64.
[[nodiscard]] Array find(const Operand& a);
/// How many elements pass a test, and those elements.
[[nodiscard]] Array count_if(const Operand& a, const UnaryFunction& test);
[[nodiscard]] Array copy_if(const Operand& a, const UnaryFunction& test);
/// The elements that pass, and the others, each in their order.
[[nodiscard]] std::pair<Array, Array> partition(const Operand& a, const UnaryFunction& test);

/// The elements at linear positions, in the shape of the positions.
[[nodiscard]] Array gather(const Operand& a, const Operand& positions);
/// A copy of `a` with values, one for each position or one for all, at linear positions. Among repeated
/// positions the last wins.
[[nodiscard]] Array scatter(const Operand& a, const Operand& positions, const Operand& values);
/// As scatter, but every value is combined with what is there. Floating sums come in no fixed order.
[[nodiscard]] Array scatter_add(const Operand& a, const Operand& positions, const Operand& values);
[[nodiscard]] Array scatter_min(const Operand& a, const Operand& positions, const Operand& values);
[[nodiscard]] Array scatter_max(const Operand& a, const Operand& positions, const Operand& values);
/// A vector of `count` sums: of the values with position 0, with position 1, and so on.
[[nodiscard]] Array accumarray(const Operand& positions, const Operand& values, const Operand& count);

}  // namespace weft

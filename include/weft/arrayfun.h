#pragma once
#include <array>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weft/array.h"

namespace weft {
namespace detail {
using ElementFunction = std::function<std::vector<Array>(std::span<const Array>)>;

/// `f` returns `outputs` arrays.
[[nodiscard]] std::vector<Array> map_elements(const ElementFunction& f, std::span<const Operand> arguments,
                                              std::size_t outputs);

template <std::size_t N, class F>
decltype(auto) call_with(F&& f, std::span<const Array> arrays) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) -> decltype(auto) {
    return std::forward<F>(f)(arrays[K]...);
  }(std::make_index_sequence<N>{});
}
}  // namespace detail

/// Runs `f` on every element of its broadcast arguments, as one kernel; inside another `arrayfun`, as a
/// loop. `f` is called once, with symbolic arrays of rank 0, and may index the arrays that it captures.
///
/// If `f` returns a tuple, so does this. If it returns an array, that array's axes come first in the
/// result, and their extents may not depend on the data.
template <class F, class... Rest>
[[nodiscard]] auto arrayfun(F&& f, const Operand& first, const Rest&... rest) {
  constexpr std::size_t inputs = 1 + sizeof...(Rest);
  const std::array<Operand, inputs> arguments{first, rest...};
  using Result = std::remove_cvref_t<decltype(detail::call_with<inputs>(f, {}))>;
  static_assert(!std::is_void_v<Result>, "the function given to arrayfun must return its results");

  if constexpr (std::is_convertible_v<Result, Array>) {
    const auto body = [&](std::span<const Array> x) {
      return std::vector<Array>(1, Array(detail::call_with<inputs>(f, x)));
    };
    return Array(detail::map_elements(body, arguments, 1).front());
  } else {
    constexpr std::size_t outputs = std::tuple_size_v<Result>;
    const auto body = [&](std::span<const Array> x) {
      return std::apply([](const auto&... y) { return std::vector<Array>{Array(y)...}; },
                        detail::call_with<inputs>(f, x));
    };
    return detail::call_with<outputs>([](const auto&... y) { return std::make_tuple(y...); },
                                      detail::map_elements(body, arguments, outputs));
  }
}

}  // namespace weft

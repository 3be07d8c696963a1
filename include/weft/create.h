// Making arrays. They belong to the current device.
#pragma once
#include <ranges>

#include "weft/array.h"

namespace weft {
namespace detail {
[[nodiscard]] Array upload(DType type, const void* data, std::size_t count, const Sizes& shape,
                           std::source_location where);

template <class R>
concept HostData = std::ranges::contiguous_range<R> && Number<std::ranges::range_value_t<R>>;
}  // namespace detail

/// A copy of `values`, which are in column-major order.
template <detail::HostData R>
[[nodiscard]] Array from_host(const R& values, const Sizes& shape,
                              std::source_location where = std::source_location::current()) {
  return detail::upload(dtype_of<std::ranges::range_value_t<R>>, std::ranges::data(values),
                        std::ranges::size(values), shape, where);
}

/// A copy of `values`, with one axis.
template <detail::HostData R>
[[nodiscard]] Array from_host(const R& values, std::source_location where = std::source_location::current()) {
  return from_host(values, {std::ranges::size(values)}, where);
}

/// Constant arrays, of f64 by default.
[[nodiscard]] Array zeros(const Sizes& shape, DType type = f64,
                          std::source_location where = std::source_location::current());
[[nodiscard]] Array ones(const Sizes& shape, DType type = f64,
                         std::source_location where = std::source_location::current());
/// Every element is `value`, and has its type.
[[nodiscard]] Array full(const Sizes& shape, const Operand& value);
/// 0, 1, ..., count - 1 as i64.
[[nodiscard]] Array iota(const Operand& count);

}  // namespace weft

#pragma once
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace weft {

/// The type of an array's elements. Complex types are named by their total width.
enum class DType : std::uint8_t { boolean, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, c64, c128 };
using enum DType;

[[nodiscard]] std::string_view name_of(DType type);
/// Bytes per element.
[[nodiscard]] std::size_t size_of(DType type);

/// A C++ type that has a DType.
template <class T>
concept Number = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
                 std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <Number T>
inline constexpr DType dtype_of = [] {
  if constexpr (std::same_as<T, bool>) {
    return boolean;
  } else if constexpr (std::signed_integral<T>) {
    return sizeof(T) == 1 ? i8 : sizeof(T) == 2 ? i16 : sizeof(T) == 4 ? i32 : i64;
  } else if constexpr (std::integral<T>) {
    return sizeof(T) == 1 ? u8 : sizeof(T) == 2 ? u16 : sizeof(T) == 4 ? u32 : u64;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? f32 : f64;
  } else {
    return sizeof(T) == 8 ? c64 : c128;
  }
}();

}  // namespace weft

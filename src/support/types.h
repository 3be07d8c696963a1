// Facts about element types.
#pragma once
#include <cstdint>

#include "weft/dtype.h"

namespace weft {

/// In order of promotion.
enum class Kind : std::uint8_t { logical, integer, real, complex };

constexpr Kind kind_of(DType type) {
  if (type == boolean) return Kind::logical;
  if (type <= u64) return Kind::integer;
  return type <= f64 ? Kind::real : Kind::complex;
}
constexpr bool is_integer(DType type) { return kind_of(type) == Kind::integer; }
constexpr bool is_signed(DType type) { return type >= i8 && type <= i64; }
constexpr bool is_unsigned(DType type) { return type >= u8 && type <= u64; }
constexpr bool is_float(DType type) { return kind_of(type) == Kind::real; }
constexpr bool is_complex(DType type) { return kind_of(type) == Kind::complex; }

/// The type of a complex number's parts; other types are their own.
constexpr DType part_type(DType type) { return type == c64 ? f32 : type == c128 ? f64 : type; }
constexpr DType complex_type(DType type) { return part_type(type) == f32 ? c64 : c128; }

/// Calls `f(T{})` with the C++ type of a DType that is not complex.
template <class F>
decltype(auto) with_type(DType type, F&& f) {
  switch (type) {
    case boolean: return f(bool{});
    case i8: return f(std::int8_t{});
    case i16: return f(std::int16_t{});
    case i32: return f(std::int32_t{});
    case i64: return f(std::int64_t{});
    case u8: return f(std::uint8_t{});
    case u16: return f(std::uint16_t{});
    case u32: return f(std::uint32_t{});
    case u64: return f(std::uint64_t{});
    case f32:
    case c64: return f(float{});
    case f64:
    case c128: break;
  }
  return f(double{});
}

}  // namespace weft

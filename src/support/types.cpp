#include "support/types.h"

#include <array>

namespace weft {

std::string_view name_of(DType type) {
  static constexpr std::array<std::string_view, 13> names{"bool", "i8",  "i16", "i32", "i64", "u8",  "u16",
                                                          "u32",  "u64", "f32", "f64", "c64", "c128"};
  return names.at(static_cast<std::size_t>(type));
}

std::size_t size_of(DType type) {
  return with_type(type, [](auto x) { return sizeof x; }) * (is_complex(type) ? 2 : 1);
}

}  // namespace weft

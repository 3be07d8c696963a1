#include "ir/bits.h"

#include <fmt/core.h>

#include <cstring>
#include <limits>
#include <utility>

namespace weft::ir {
namespace {

template <class To, class From>
To saturate(From x) {
  using Limits = std::numeric_limits<To>;
  if constexpr (!std::integral<To> || std::same_as<To, bool> || std::same_as<From, bool>) {
    return static_cast<To>(x);
  } else if constexpr (std::integral<From>) {
    if (std::cmp_less(x, Limits::min())) return Limits::min();
    return std::cmp_greater(x, Limits::max()) ? Limits::max() : static_cast<To>(x);
  } else {
    if (x != x) return 0;
    if (x <= static_cast<From>(Limits::min())) return Limits::min();
    return x >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(x);
  }
}

}  // namespace

Bits convert(Bits value, DType from, DType to) {
  return with_type(from, [&]<class From>(From) {
    return with_type(to, [&]<class To>(To) { return to_bits(saturate<To>(from_bits<From>(value))); });
  });
}

Bits read_bits(const void* data, std::int64_t index, DType type) {
  return with_type(type, [&]<class T>(T x) {
    std::memcpy(&x, static_cast<const T*>(data) + index, sizeof x);
    return to_bits(x);
  });
}

void write_bits(void* data, std::int64_t index, DType type, Bits value) {
  with_type(type, [&]<class T>(T x) {
    x = from_bits<T>(value);
    std::memcpy(static_cast<T*>(data) + index, &x, sizeof x);
  });
}

std::string to_string(Bits value, DType type) {
  return with_type(type, [&]<class T>(T) { return fmt::format("{}", from_bits<T>(value)); });
}

}  // namespace weft::ir

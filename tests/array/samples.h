// Random vectors of any real type, of the kinds that expose faults: exact, special, equal, huge, far from 0,
// and as long as each threshold of blocking.
#pragma once
#include <algorithm>
#include <cmath>
#include <limits>

#include "dice.h"
#include "support/arrays.h"
#include "support/types.h"

namespace weft::test {

/// Holds every value of every real type.
using Wide = long double;
using Wides = std::vector<Wide>;

/// As `cast` gives it.
inline Wide rounded_to(DType type, Wide x) {
  return with_type(type, [x]<class T>(T) -> Wide {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      using Limits = std::numeric_limits<T>;
      return std::isnan(x) ? 0 : std::clamp<Wide>(std::trunc(x), Limits::min(), Limits::max()) + 0;
    } else {
      return static_cast<T>(x);
    }
  });
}

inline Array array_of(const Wides& data, DType type) {
  if (type == boolean) return from_host(std::vector<std::uint8_t>(data.begin(), data.end())) != 0;
  return with_type(type, [&]<class T>(T) {
    using Stored = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;
    return from_host(std::vector<Stored>(data.begin(), data.end()));
  });
}

inline Wides wides_of(const Array& a) {
  return with_type(a.dtype(), [&]<class T>(T) {
    const std::vector<T> elements = a.to_vector<T>();
    return Wides(elements.begin(), elements.end());
  });
}

inline DType any_type(Dice& dice) {
  return dice.among({f32, f32, f32, f64, f64, f64, boolean, i8, u8, i16, u16, i32, u32, i64, u64});
}

inline std::int64_t any_length(Dice& dice) {
  return dice.among({1, 2, 3, 31, 33, 128, 129, 400, 512, 1024, 1025, 1240, 2048, 2049, 3000, 4500});
}

struct Sample {
  Sample(Dice& dice, DType element_type, std::int64_t length) : type(element_type) {
    const Wide top = with_type(type, []<class T>(T) -> Wide { return std::numeric_limits<T>::max(); });
    const Wide swing = std::pow(top, dice.among({0.016L, 0.3L, 0.9L}));
    const Wide constant = dice.among({0.1L, -1.0L / 3, 7.0L, top * 0.7L});
    const auto uniform = [&] { return static_cast<Wide>(dice.below(1 << 30)) / (1 << 30); };
    const std::int64_t kind = dice.below(10);
    for (std::int64_t k = 0; k < length; ++k) {
      const std::array<std::function<Wide()>, 10> kinds{
          [&] { return uniform() * 200 - 100; },
          [&] { return dice.below(3) == 0 ? uniform() * 100 : 0; },
          [&] { return static_cast<Wide>(k); },
          [&] { return constant; },
          [&] { return 1.6e9L + uniform() * 1000; },
          [&] { return top * (k % 2 == 0 ? 0.6L : -0.6L); },
          [&] { return top * (1 - uniform() / 2); },
          [&] { return k % 4 == 1 || k % 4 == 2 ? 1 / swing : swing; },
          [&] { return 1 + (uniform() - 0.5L) / 8; },
          [&] { return std::pow(dice.among({2.0L, 10.0L}), static_cast<Wide>(dice.below(41) - 20)); }};
      data.push_back(rounded_to(type, kinds.at(static_cast<std::size_t>(kind))()));
    }
    for (std::int64_t left = dice.among({0, 0, 0, 1, 2}); left > 0; --left)
      dice.one_of(data) = rounded_to(type, dice.among<Wide>({0, -0.0L, NAN, INFINITY, -INFINITY, top, -1}));
    array = array_of(data, type);
  }

  /// Its first element as a host number, or as an array of rank 0.
  [[nodiscard]] Operand first(bool from_host) const {
    if (!from_host) return array(0);
    return with_type(type, [&]<class T>(T) { return Operand(static_cast<T>(data[0])); });
  }

  DType type;
  Wides data;
  Array array;
};

}  // namespace weft::test

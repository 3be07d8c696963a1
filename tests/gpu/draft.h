// Writing a Program by hand.
#pragma once
#include <random>

#include "ir/builder.h"
#include "support/program.h"

namespace weft::test {

class Draft : public ir::Builder {
 public:
  /// A size that the compiler may bake in, or else one that it never learns.
  ir::Value size(std::int64_t value, bool known = true) {
    scalars_.push_back(ir::to_bits(value));
    return param({.bakeable = known});
  }

  /// As the runtime describes a size that has changed between calls.
  ir::Value bounded_size(std::int64_t value) {
    scalars_.push_back(ir::to_bits(value));
    return param({.bakeable = false, .bounded = true, .low = 1, .high = 0x7fffffff});
  }

  std::uint32_t input(DType type, std::vector<ir::Bits> values, bool written = false) {
    buffers_.push_back(std::move(values));
    return buffer(type, written);
  }

  /// Floats have both signs and many magnitudes, so that any other order of summation changes bits.
  std::uint32_t noise(DType type, std::int64_t count, bool written = false) {
    std::vector<ir::Bits> values(count);
    for (ir::Bits& value : values) {
      const double x = static_cast<double>(random_() % 200001) - 100000;
      value = ir::convert(ir::to_bits(x / static_cast<double>(random_() % 997 + 3)), f64, type);
    }
    return input(type, std::move(values), written);
  }

  std::uint32_t output(DType type, std::int64_t count) {
    return input(type, std::vector<ir::Bits>(count), true);
  }

  void check(ir::Value condition, std::uint32_t number, ir::Value reported) {
    emit(ir::Op::check, boolean, {condition, reported}, number);
  }

  [[nodiscard]] Program program() const { return {kernel, scalars_, buffers_}; }

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the tests must repeat
  std::vector<ir::Bits> scalars_;
  std::vector<std::vector<ir::Bits>> buffers_;
};

}  // namespace weft::test

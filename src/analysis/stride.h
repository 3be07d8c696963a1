// How a value changes when one variable, an axis or a loop's counter, grows by 1.
#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "ir/kernel.h"

namespace weft::analysis {

struct Stride {
  enum class Kind : std::uint8_t {
    uniform,
    /// An i64 that equals base + variable * step, wrapping, for a uniform base and step.
    affine,
    varying,
  };
  Kind kind = Kind::uniform;
  /// If known when compiling. That of a uniform value is 0.
  std::optional<std::int64_t> step = 0;

  [[nodiscard]] static constexpr Stride by(std::optional<std::int64_t> step) {
    return {step == 0 ? Kind::uniform : Kind::affine, step};
  }
  [[nodiscard]] static constexpr Stride irregular() { return {Kind::varying, std::nullopt}; }

  [[nodiscard]] bool uniform() const { return kind == Kind::uniform; }
  [[nodiscard]] bool affine() const { return kind == Kind::affine; }
  [[nodiscard]] bool varying() const { return kind == Kind::varying; }
  /// Whether accesses with this stride touch one value, neighbouring ones, or the parts of neighbouring
  /// complex numbers.
  [[nodiscard]] bool dense() const { return step && *step >= -widest_dense && *step <= widest_dense; }
  [[nodiscard]] bool contiguous() const { return dense() && !uniform(); }
  friend bool operator==(const Stride&, const Stride&) = default;

  static constexpr std::int64_t widest_dense = 2;
};

/// Covers a value that is one or the other, by a choice that is itself uniform.
[[nodiscard]] Stride either(const Stride& a, const Stride& b);

/// The stride of a scalar operation or a load, given those of the values before it.
[[nodiscard]] Stride stride_of(const ir::Kernel& kernel, const ir::Inst& inst,
                               std::span<const Stride> strides);

}  // namespace weft::analysis

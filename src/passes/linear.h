#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/ranges.h"

namespace weft::passes {

using analysis::Range;

/// A constant plus multiples of i64 values. Like i64 arithmetic, it wraps.
struct Linear {
  struct Term {
    ir::Value atom;
    std::int64_t scale;
  };
  /// In the order of their atoms, with no zero scale.
  std::vector<Term> terms{};
  std::int64_t constant = 0;
  /// A scale or the constant overflowed, so this is right only modulo 2^64.
  bool wrapped = false;

  [[nodiscard]] static Linear of(ir::Value atom) { return {.terms = {{atom, 1}}}; }
  /// This plus `scale` times `other`.
  [[nodiscard]] Linear plus(const Linear& other, std::int64_t scale = 1) const;
  [[nodiscard]] Linear minus(const Linear& other) const { return plus(other, -1); }
  [[nodiscard]] Linear plus(std::int64_t number) const { return plus({.constant = number}); }
  [[nodiscard]] Linear times(std::int64_t scale) const { return Linear{}.plus(*this, scale); }

  /// The least and greatest sum, without wrapping.
  [[nodiscard]] std::pair<__int128_t, __int128_t> extremes(std::span<const Range> ranges) const;
};

}  // namespace weft::passes

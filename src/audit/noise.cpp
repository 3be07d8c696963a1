#include "audit/noise.h"

#include <cmath>
#include <limits>

#include "runtime/key.h"

namespace weft::auditing {
namespace {

using ir::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();
/// The noise takes this many values, which the low bits of a product choose.
constexpr double levels = 256;

DType word_for(const Term& x) { return x.type() == f32 ? u32 : u64; }

Term fma(const Term& a, const Term& b, const Term& c) {
  return {a.out(), a.out().op(Op::fma, a.value(), b.value(), c.value())};
}

/// Flipping the low bits of a number moves it by an odd number of its last places, evenly either way.
Term noise_from(const Term& scaled) {
  return (scaled.bits(word_for(scaled)) ^ (levels - 1)).bits(scaled.type()) - scaled;
}

/// The same, with the low bits of `salt` mixed in.
Term noise_from(const Term& scaled, const Term& salt) {
  const DType word = word_for(scaled);
  return noise_from((scaled.bits(word) ^ (salt.bits(word) & (levels - 1))).bits(scaled.type()));
}

Term has_few_bits(const Term& x) {
  return (x.bits(word_for(x)) & (x.type() == f32 ? 0xFFFF : 0xFFFFFFFF)) == 0;
}

/// No device tells whether a math function was exact, so this lists where it can be.
Term is_exact_value(Op op, std::span<const Term> operands, const Term& result) {
  switch (op) {
    case Op::exp2:
    case Op::log2:
    case Op::log10:
    case Op::cbrt:
    case Op::tgamma:
    case Op::hypot:
    case Op::pow: return looks_exact(result) && looks_exact(operands.front()) && looks_exact(operands.back());
    default: return operands.front() == 0 || abs(operands.front()) == infinity;
  }
}

/// After an overflow the rest is infinite, and less itself is NaN.
Term is_finite_and_not_zero(const Term& rest) { return abs(rest) > rest - rest; }

Term is_inexact(Op op, std::span<const Term> operands, const Term& result) {
  const Term& a = operands.front();
  const Term& b = operands.back();
  switch (op) {
    // Taking the larger operand from a sum is always exact.
    case Op::add: return (result - a != b || result - b != a) && abs(result) < infinity;
    case Op::sub: return (a - result != b || result + b != a) && abs(result) < infinity;
    case Op::mul: return is_finite_and_not_zero(fma(a, b, -result));
    case Op::div: return is_finite_and_not_zero(fma(-result, b, a));
    case Op::sqrt: return is_finite_and_not_zero(fma(-result, result, a));
    case Op::cast: return is_finite_and_not_zero(a - result.to(f64));
    default: return is_finite_and_not_zero(result) && !is_exact_value(op, operands, result);
  }
}

}  // namespace

double gain_for(double ulps, std::uint64_t seed) {
  const std::uint64_t hash = runtime::key_of(std::to_string(seed))[0];
  return ulps / levels * (1 + std::ldexp(static_cast<double>(hash >> 12U), -52));
}

bool rounds(Op op, DType operand, DType result) {
  if (op == Op::cast) return operand == f64 && result == f32;
  return is_float(result) &&
         (may_reassociate(op) || op == Op::div || op == Op::sqrt || op == Op::fma || is_math(op));
}

Term power_below(const Term& x) {
  const DType word = word_for(x);
  return (x.bits(word) & x.like(infinity).bits(word)).bits(x.type());
}

Term last_bits_for(const Term& gain) {
  return maximum(power_below(gain) * (2 * levels) - 1, 1).to(word_for(gain));
}

Rounding perturbed(Op op, std::span<const Term> operands, const Term& result, const Term& gain,
                   const Term& last_bits) {
  // Hashing the operands moves apart two results that round to one number, and need not wait for them.
  const DType word = word_for(result);
  Term hash = last_bits.like(0);
  for (const Term& x : operands) hash = hash + (x * gain.to(x.type())).bits(word_for(x)).bits(word);
  // Of several bits, the highest always flips, so that no result is left nearly unmoved by chance.
  const Term flips = (hash | ((last_bits ^ (last_bits >> 1)) & !last_bits.like(1))) & last_bits;
  Term moved = (result.bits(word) ^ flips).bits(result.type());
  if (op == Op::sin || op == Op::cos || op == Op::tanh || op == Op::erf) {
    moved = select(abs(moved) > 1, (result.bits(word) - flips).bits(result.type()), moved);
  }
  return {moved, is_inexact(op, operands, result)};
}

Rounding perturbed_total(Op op, const Term& a, const Term& b, const Term& result, const Term& gain) {
  // Knuth's TwoSum.
  const Term b_part = result - a;
  const Term error = (a - (result - b_part)) + ((op == Op::add ? b : -b) - b_part);
  const Term scaled = fma(error, gain * (levels * levels), result * gain);
  return {result + (error + noise_from(scaled)), abs(error) > 0};
}

Rounding perturbed_input(const Term& x, const Term& gain, const std::optional<Term>& salt) {
  const Term scaled = x * gain;
  const Term applies = x != 0 && abs(x) < infinity;
  if (!salt) return {x + noise_from(scaled), applies};
  // Two rounds of a multiplicative hash of the position and the seed, of which the top byte is used.
  const Term first = (salt->bits(u32) ^ gain.bits(word_for(gain)).bits(u32)) * 0x9E3779B1;
  return {x + noise_from(scaled, ((first ^ (first >> 15)) * 0x85EBCA6B) >> 24), applies};
}

Rounding narrowed(const Term& x, const Term& gain) {
  const Term scaled = x * gain;
  return {x + (scaled.to(f32).to(f64) - scaled), abs(x.to(f32).to(f64) - x) > 0};
}

Term is_whole(const Term& x) { return floor(x) == x && abs(x) <= 2 / detail::epsilon_of(x.type()); }

Term looks_exact(const Term& x) { return has_few_bits(x) || is_whole(x); }

Term is_nearly_whole(const Term& x) {
  const double epsilon = detail::epsilon_of(x.type());
  return abs(x - Term::apply(Op::rint, {x})) <= abs(x) * (4 * epsilon);
}

}  // namespace weft::auditing

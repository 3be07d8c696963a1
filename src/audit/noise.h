// Scalar code that changes a value's rounding: Monte Carlo arithmetic (Parker, 1997).
//
// The noise is a hash of the seed and of the values themselves. So it needs no state, a value that is
// computed twice gets the same noise twice, and an error that repeats, as in adding 0.1 again and again, adds
// up.
#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "ops/term.h"

namespace weft::auditing {

using detail::Term;

/// The "gain" that the functions below take, for noise of up to `ulps` units in the last place, or twice
/// that. The seed is encoded in its low digits, so one kernel argument carries both.
[[nodiscard]] double gain_for(double ulps, std::uint64_t seed);

/// Whether an operation may round its result.
[[nodiscard]] bool rounds(ir::Op op, DType operand, DType result);

struct Rounding {
  Term value;
  /// False where the result must stay as it is.
  Term applies;
};

/// The result of an operation that `rounds`, with its last bits made random. Exact results, Inf and NaN stay.
[[nodiscard]] Rounding perturbed(ir::Op op, std::span<const Term> operands, const Term& result,
                                 const Term& gain, const Term& last_bits);
/// The mask of those bits, as an integer of the gain's width.
[[nodiscard]] Term last_bits_for(const Term& gain);

/// The same for a sum or difference, but with the noise centred on the exact result. That takes three times
/// as long, and shows the errors of a running total even when they all have one sign.
[[nodiscard]] Rounding perturbed_total(ir::Op op, const Term& a, const Term& b, const Term& result,
                                       const Term& gain);

/// A finite value with noise added. Equal values move together, unless their `salt`, an i64, differs.
[[nodiscard]] Rounding perturbed_input(const Term& x, const Term& gain, const std::optional<Term>& salt = {});

/// An f64 rounded to single precision, if `gain` is 1. Any other gain near 1 makes a decoy: errors of the
/// same size, but unrelated to those of single precision.
[[nodiscard]] Rounding narrowed(const Term& x, const Term& gain);

/// The power of two at or below the magnitude of `x`.
[[nodiscard]] Term power_below(const Term& x);
[[nodiscard]] Term is_whole(const Term& x);
/// Whether it is whole, or has so few bits that no rounding is likely to have made it, like 0.25.
[[nodiscard]] Term looks_exact(const Term& x);
/// Whether it is a whole number but for rounding, as 0.3 / 0.1 is.
[[nodiscard]] Term is_nearly_whole(const Term& x);

}  // namespace weft::auditing

// The errors of a device's math functions, measured against MPFR.
#pragma once
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "ir/op.h"
#include "runtime/context.h"

namespace weft::test {

struct Case {
  /// In units of the last place of the exact result, so correct rounding gives at most 0.5. Infinite for
  /// a wrong NaN or infinity, and for anything but the right zero where the exact result is one.
  double ulps = 0;
  std::array<double, 2> arguments{};
  double result = 0;
};

/// Of one function on one device.
struct Errors {
  /// The largest finite one.
  Case worst;
  std::vector<Case> infinite;
};

/// sqrt and every math function.
[[nodiscard]] std::vector<ir::Op> measured_functions();

/// The error of one result.
[[nodiscard]] double error_in_ulps(ir::Op function, DType type, std::array<double, 2> arguments,
                                   double result);

/// Tries every pair of special values, then `points` seeded ones. For each function, the errors of each
/// device.
[[nodiscard]] std::vector<std::vector<Errors>> measure_errors(std::span<const ir::Op> functions, DType type,
                                                              std::span<runtime::Context* const> devices,
                                                              std::size_t points);

}  // namespace weft::test

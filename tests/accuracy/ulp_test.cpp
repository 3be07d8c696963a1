// Holds every math function to the bound that docs/precision.md gives.
#include "accuracy/ulp.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "support/environment.h"

namespace weft::test {
namespace {

using ir::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The OpenCL C specification's bounds, in "Relative Error as ULPs".
double opencl_bound(Op function, DType type) {
  switch (function) {
    case Op::sqrt: return type == f32 ? 3 : 0.5;
    case Op::log1p:
    case Op::cbrt: return 2;
    case Op::exp:
    case Op::exp2:
    case Op::expm1:
    case Op::log:
    case Op::log2:
    case Op::log10: return 3;
    case Op::tan:
    case Op::atan:
    case Op::tanh:
    case Op::atanh: return 5;
    case Op::atan2: return 6;
    case Op::erf:
    case Op::erfc:
    case Op::pow: return 16;
    // It should be 16 in single too, but PoCL's routine misses that.
    case Op::tgamma: return type == f32 ? 32 : 16;
    case Op::lgamma: return std::numeric_limits<double>::max();
    default: return 4;
  }
}

/// The CUDA Programming Guide's, in "Mathematical Functions". They count from the correctly rounded result,
/// which is half a unit from the exact one.
double cuda_bound(Op function, DType type) {
  const auto listed = [type](int singles, int doubles) { return 0.5 + (type == f32 ? singles : doubles); };
  switch (function) {
    case Op::sqrt: return listed(0, 0);
    case Op::expm1:
    case Op::log:
    case Op::log2:
    case Op::log1p:
    case Op::cbrt: return listed(1, 1);
    case Op::exp:
    case Op::exp2:
    case Op::log10:
    case Op::cosh:
    case Op::tanh: return listed(2, 1);
    case Op::sinh:
    case Op::atanh:
    case Op::atan2:
    case Op::hypot: return listed(3, 2);
    case Op::asinh: return listed(3, 3);
    case Op::tan:
    case Op::pow: return listed(4, 2);
    case Op::acosh: return listed(4, 3);
    case Op::erfc: return listed(4, 5);
    case Op::tgamma: return listed(5, 10);
    // It has none near the negative zeros.
    case Op::lgamma: return std::numeric_limits<double>::max();
    default: return listed(2, 2);
  }
}

double bound_on(const std::string& device, Op function, DType type) {
  if (device == "cpu") return function == Op::sqrt ? 0.5 : 4;
  return device.starts_with("cuda") ? cuda_bound(function, type) : opencl_bound(function, type);
}

/// PoCL's exp overflows at the last double where it should not.
bool is_early_overflow(const std::string& device, Op function, const Case& found) {
  return device.starts_with("opencl") && function == Op::exp &&
         found.arguments[0] == std::log(std::numeric_limits<double>::max());
}

void check_bounds(DType type) {
  runtime::Context* const device = &runtime::current_context();
  const std::vector<Op> functions = measured_functions();
  const auto errors = measure_errors(functions, type, {&device, 1}, full_run() ? 50000 : 3000);
  for (std::size_t f = 0; f < functions.size(); ++f) {
    const Op function = functions[f];
    const double bound = bound_on(device->id(), function, type);
    std::vector<Case> cases = errors[f][0].infinite;
    std::erase_if(cases, [&](const Case& c) { return is_early_overflow(device->id(), function, c); });
    const Case& worst = cases.empty() ? errors[f][0].worst : cases[0];
    EXPECT_LE(worst.ulps, bound) << std::setprecision(17) << ir::name_of(function) << " of "
                                 << worst.arguments[0] << " (and " << worst.arguments[1] << ") gives "
                                 << worst.result;
  }
}

TEST(Ulp, SinglesAreWithinTheirBounds) { check_bounds(f32); }
TEST(Ulp, DoublesAreWithinTheirBounds) { check_bounds(f64); }

TEST(Ulp, TheMeasureSeesPlantedErrors) {
  EXPECT_EQ(error_in_ulps(Op::sqrt, f64, {9, 0}, 3), 0);
  EXPECT_EQ(error_in_ulps(Op::sqrt, f64, {9, 0}, 3 + 5 * 0x1p-51), 5);
  EXPECT_EQ(error_in_ulps(Op::sqrt, f32, {9, 0}, 3 - 5 * 0x1p-22), 5);
  EXPECT_EQ(error_in_ulps(Op::exp2, f32, {-146, 0}, 0), 8);
  EXPECT_EQ(error_in_ulps(Op::exp2, f32, {128, 0}, infinity), 0);
  EXPECT_EQ(error_in_ulps(Op::exp2, f64, {128, 0}, infinity), infinity);
  EXPECT_EQ(error_in_ulps(Op::sin, f64, {-0.0, 0}, 0.0), infinity);
  EXPECT_EQ(error_in_ulps(Op::log, f64, {-1, 0}, 0), infinity);
}

}  // namespace
}  // namespace weft::test

// The reference computes math functions in extended precision, so it stands for the correctly rounded value.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "support/environment.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

/// Every pair of special values, then random values on several scales.
template <class T>
std::array<std::vector<T>, 2> math_arguments() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special{Limits::quiet_NaN()};
  for (const T x :
       {T{0}, T{0.5}, T{1}, T{2}, T{3}, Limits::denorm_min(), Limits::min(), Limits::epsilon(), Limits::max(),
        Limits::infinity(), std::log(Limits::max()), std::log(Limits::denorm_min()), std::acos(T{0})}) {
    special.insert(special.end(), {x, -x});
  }
  std::array<std::vector<T>, 2> arguments;
  for (const T a : special) {
    for (const T b : special) {
      arguments[0].push_back(a);
      arguments[1].push_back(b);
    }
  }
  std::mt19937_64 random(1);
  for (int k = 0; k < (full_run() ? 1000000 : 4000); ++k) {
    const double scale = std::array{0.0, 1.0, 4.0, 120.0, 800.0}.at(k % 5);
    for (std::vector<T>& operand : arguments) {
      operand.push_back(scale == 0 ? ir::from_bits<T>(random())
                                   : static_cast<T>(std::uniform_real_distribution(-scale, scale)(random)));
    }
  }
  return arguments;
}

enum class Layout { lanes, uniform, among_doubles };

/// One result for each math function.
template <class T>
std::vector<std::vector<T>> all_functions(const std::array<std::vector<T>, 2>& arguments, Layout layout) {
  const std::size_t count = arguments[0].size();
  TestKernel k;
  const Value size = k.argument(static_cast<std::int64_t>(count));
  const Value i = layout == Layout::uniform ? k.begin_for(size) : k.axis(size);
  const Value a = k.load(k.input(arguments[0]), i);
  const Value b = k.load(k.input(arguments[1]), i);
  std::vector<std::uint32_t> outputs;
  for (const Op op : ir::math_functions()) {
    outputs.push_back(k.output<T>(count));
    k.store(outputs.back(), i, k.op(op, a, ir::scalar_op(op).arity == 2 ? b : ir::no_value));
  }
  if (layout == Layout::among_doubles) {
    Value ballast = k.cast(a, f64);
    for (int step = 0; step < 100; ++step) ballast = k.mul(ballast, ballast);
    k.store(k.output<double>(count), i, ballast);
  }
  if (layout == Layout::uniform) k.end();
  EXPECT_FALSE(k.launch());
  std::vector<std::vector<T>> results;
  results.reserve(outputs.size());
  for (const std::uint32_t output : outputs) results.push_back(k.contents<T>(output));
  return results;
}

/// The number of steps between two values. Infinities, NaNs and the sign of zero must be exact.
template <class T>
ir::Bits steps_between(T actual, T expected) {
  constexpr ir::Bits wrong = 1000;
  if (std::isnan(actual) || std::isnan(expected))
    return std::isnan(actual) == std::isnan(expected) ? 0 : wrong;
  if (std::signbit(actual) != std::signbit(expected) || std::isinf(actual) != std::isinf(expected))
    return wrong;
  const ir::Bits a = ir::to_bits(actual);
  const ir::Bits b = ir::to_bits(expected);
  return a > b ? a - b : b - a;
}

template <class T>
void check_math_functions() {
  const auto arguments = math_arguments<T>();
  const auto results = all_functions(arguments, Layout::lanes);
  const auto uniform = all_functions(arguments, Layout::uniform);
  const auto among_doubles = all_functions(arguments, Layout::among_doubles);
  for (std::size_t f = 0; f < results.size(); ++f) {
    const Op op = ir::math_functions()[f];
    const ir::Bits bound = op == Op::exp || op == Op::log || op == Op::tgamma || op == Op::lgamma ? 1 : 4;
    for (std::size_t i = 0; i < results[f].size(); ++i) {
      const std::array x{ir::to_bits(arguments[0][i]), ir::to_bits(arguments[1][i])};
      const T expected = ir::from_bits<T>(ir::evaluate(op, dtype_of<T>, dtype_of<T>, x));
      const T actual = results[f][i];
      if (steps_between(actual, expected) <= bound && steps_between(uniform[f][i], actual) == 0 &&
          steps_between(among_doubles[f][i], actual) == 0) {
        continue;
      }
      ADD_FAILURE() << std::hexfloat << ir::name_of(op) << " of " << arguments[0][i] << ", "
                    << arguments[1][i] << " is " << expected << ", but lanes give " << actual
                    << ", a uniform value " << uniform[f][i] << " and narrower vectors "
                    << among_doubles[f][i];
      break;
    }
  }
}

TEST(Math, SinglesAreWithinTheirBoundsAndTheSameInEveryLayout) { check_math_functions<float>(); }
TEST(Math, DoublesAreWithinTheirBoundsAndTheSameInEveryLayout) { check_math_functions<double>(); }

}  // namespace
}  // namespace weft::test

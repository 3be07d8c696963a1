// Every scalar operation on every type's awkward values, against the interpreter.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "gpu/draft.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Bits;
using ir::Op;
using ir::Value;

constexpr std::array real_types{boolean, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64};

std::vector<Bits> awkward_values(DType type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<Bits> values;
  for (const double x : {0.0,        0.49999999999999994,
                         0.5,        1.0,
                         2.5,        3.0,
                         7.0,        8.0,
                         16.0,       31.0,
                         32.0,       63.0,
                         64.0,       127.5,
                         256.0,      32768.0,
                         0x1p31,     0x1p32,
                         0x1p32 + 1, 0x1p63,
                         0x1p64,     1e-40,
                         5e-324,     1e300,
                         infinity}) {
    for (const double sign : {1, -1}) values.push_back(ir::convert(ir::to_bits(sign * x), f64, type));
  }
  values.push_back(ir::identity_of(Op::min, type));
  // Rounding this to f32 by way of f64 gives another answer.
  values.push_back(ir::convert((Bits{1} << 60) + (Bits{1} << 36) + 1, u64, type));
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

class ScalarOps : public testing::TestWithParam<DType> {};

TEST_P(ScalarOps, HaveTheInterpretersMeaning) {
  const DType type = GetParam();
  const std::vector<Bits> values = awkward_values(type);
  Draft b;
  const Value count = b.integer(std::ssize(values));
  const Value i = b.axis(count);
  const Value j = b.axis(count);
  const std::uint32_t input = b.input(type, values);
  const Value x = b.load(input, i);
  const Value y = b.load(input, j);
  const Value place = b.add(i, b.mul(j, count));
  const auto keep = [&](Value result) {
    b.store(b.output(b.type_of(result), std::ssize(values) * std::ssize(values)), place, result);
  };
  for (const ir::ScalarOp& row : ir::scalar_ops()) {
    const Op op = row.op;
    if (is_math(op) || !row.accepts(type) || row.arity == 3 || row.rule == ir::TypeRule::convert) continue;
    keep(b.op(op, x,
              row.arity == 1       ? ir::no_value
              : op == Op::in_range ? b.op(Op::max, y, b.number(type, 0))
                                   : y));
  }
  if (is_float(type)) keep(b.op(Op::fma, x, y, b.op(Op::neg, b.mul(x, y))));
  for (const DType to : real_types) {
    keep(b.cast(x, to));
    if (is_integer(type) && is_integer(to)) keep(b.emit(Op::bitcast, to, {x}));
  }
  // Literals too.
  Value chosen = x;
  for (std::int64_t k = 0; k < std::ssize(values); ++k) {
    chosen = b.select(b.op(Op::eq, j, b.integer(k)), b.constant(type, values[k]), chosen);
  }
  keep(chosen);
  EXPECT_TRUE(agrees_with_reference(runtime::current_context(), b.program()));
}

INSTANTIATE_TEST_SUITE_P(Types, ScalarOps, testing::ValuesIn(real_types),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(Contraction, HappensOnlyWhereItIsAllowed) {
  TestKernel b;
  const std::uint32_t input = b.input(std::vector{1 + 0x1p-30, 1 - 0x1p-30, 1.0});
  const std::uint32_t output = b.output<double>(4);
  const Value x = b.load(input, b.integer(0));
  const Value y = b.load(input, b.integer(1));
  const Value one = b.load(input, b.integer(2));
  for (const bool fast : {false, true}) {
    b.fast = fast;
    b.store(output, b.integer(fast ? 2 : 0), b.sub(b.mul(x, y), one));
    b.store(output, b.integer(fast ? 3 : 1), b.sub(one, b.mul(x, y)));
  }
  ASSERT_FALSE(b.launch());
  EXPECT_EQ(b.contents<double>(output), (std::vector{0.0, 0.0, -0x1p-60, 0x1p-60}));
}

/// The bound that docs/gpu.md states. OpenCL gives none for lgamma, whose zeros ruin its relative error.
template <class T>
void expect_math_within_16_ulp() {
  constexpr std::int64_t count = 500;
  std::vector<T> xs(count);
  for (std::int64_t k = 0; k < count; ++k)
    xs[k] = static_cast<T>(std::sinh(static_cast<double>(k - 250) / 75.3));
  TestKernel b;
  const Value i = b.axis(b.integer(count));
  const Value x = b.load(b.input(xs), i);
  std::vector<std::pair<Op, std::uint32_t>> outputs;
  for (const Op op : ir::math_functions()) {
    outputs.emplace_back(op, b.output<T>(count));
    b.store(outputs.back().second, i, b.op(op, x, ir::scalar_op(op).arity == 2 ? x : ir::no_value));
  }
  ASSERT_FALSE(b.launch());
  for (const auto& [op, output] : outputs) {
    const std::vector<T> actual = b.contents<T>(output);
    for (std::int64_t k = 0; k < count; ++k) {
      const Bits bits = ir::to_bits(xs[k]);
      const T expected = ir::from_bits<T>(ir::evaluate(op, dtype_of<T>, dtype_of<T>, std::array{bits, bits}));
      if (actual[k] == expected || (std::isnan(actual[k]) && std::isnan(expected))) continue;
      const T scale = std::max(std::abs(expected), op == Op::lgamma ? T{4} : T{0});
      const T ulp = std::nextafter(scale, std::numeric_limits<T>::infinity()) - scale;
      ASSERT_LE(std::abs(actual[k] - expected) / ulp, 16) << name_of(op) << " of " << xs[k];
    }
  }
}

TEST(MathFunctions, AreWithinTheirBoundInSingle) { expect_math_within_16_ulp<float>(); }
TEST(MathFunctions, AreWithinTheirBoundInDouble) { expect_math_within_16_ulp<double>(); }

}  // namespace
}  // namespace weft::test

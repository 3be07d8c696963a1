// Work that depends on one axis is done once for that axis.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "passes/tabulate_axes.h"
#include "support/kernels.h"
#include "weft/counters.h"

namespace weft::test {
namespace {

using experimental::Counters;
using ir::Op;
using ir::Value;

constexpr std::int64_t depth = 64;

/// Subtracts the sums of squares of two columns of a matrix. Lists give the columns for each axis.
class Tables : public testing::Test, public TestKernel {
 protected:
  void build(const std::vector<std::int64_t>& left, const std::vector<std::int64_t>& right) {
    std::vector<double> values(depth * columns);
    std::iota(values.begin(), values.end(), 0.0);
    const std::uint32_t matrix = input(values);
    result = output<double>(left.size() * right.size());
    const Value i = axis(integer(std::ssize(left)));
    const Value j = axis(integer(std::ssize(right)));
    const auto energy = [&](Value column, std::uint64_t check) {
      emit(Op::check, boolean, {op(Op::in_range, column, integer(columns)), column}, check);
      const Value row = begin_reduce(Op::add, integer(depth));
      const Value x = load(matrix, add(row, mul(column, integer(depth))));
      return yield(mul(x, x));
    };
    const Value a = energy(load(input(left), i), 1);
    const Value b = energy(load(input(right), j), 2);
    store(result, add(i, mul(j, integer(std::ssize(left)))), sub(a, b));
  }

  static std::vector<std::int64_t> counting(std::int64_t count) {
    std::vector<std::int64_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  static double energy_of(std::int64_t column) {
    std::int64_t total = 0;
    for (std::int64_t k = column * depth; k < (column + 1) * depth; ++k) total += k * k;
    return static_cast<double>(total);
  }

  static constexpr std::int64_t columns = 300;
  std::uint32_t result = 0;
};

TEST_F(Tables, TakeTheLoopsThatFollowOneAxis) {
  build(counting(columns), counting(250));
  const auto split = passes::tabulate_axes(kernel, 100);
  ASSERT_TRUE(split);
  EXPECT_EQ(std::ranges::count(split->kernel.insts, Op::reduce, &ir::Inst::op), 0);

  const Counters counters;
  ASSERT_FALSE(launch());
  EXPECT_EQ(counters.launches(), 1);
  EXPECT_EQ(counters.repacks(), context->id() == "reference" ? 0 : 2);
  std::vector<double> expected(columns * 250);
  for (std::int64_t k = 0; k < columns * 250; ++k)
    expected[k] = energy_of(k % columns) - energy_of(k / columns);
  EXPECT_EQ(contents<double>(result), expected);
}

TEST_F(Tables, AreNotWorthALaunchForFewElements) {
  build(counting(20), counting(20));
  EXPECT_FALSE(passes::tabulate_axes(kernel, 100));
}

TEST_F(Tables, KeepWithinTheBuffersThatADeviceCanPass) {
  build(counting(columns), counting(250));
  EXPECT_EQ(passes::tabulate_axes(kernel, kernel.buffers.size() + 1).value().tables.size(), 1);
}

TEST_F(Tables, LeaveTheFirstFailureAsItWas) {
  std::vector<std::int64_t> left = counting(columns);
  std::vector<std::int64_t> right = counting(250);
  left[7] = -5;
  right[3] = 1'000'000'000;
  build(left, right);
  const std::optional<runtime::Failure> failure = launch();
  ASSERT_TRUE(failure);
  EXPECT_EQ(failure->element, 7);
  EXPECT_EQ(failure->check, 1);
  EXPECT_EQ(ir::from_bits<std::int64_t>(failure->values[0]), -5);
}

}  // namespace
}  // namespace weft::test

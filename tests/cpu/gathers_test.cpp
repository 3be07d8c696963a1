// Subscripts that come from floats, and the loads that use them.
#include "schedule/cpu/gathers.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ir/builder.h"
#include "schedule/cpu/schedule.h"
#include "support/program.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

constexpr std::int64_t count = 203;
constexpr double infinity = std::numeric_limits<double>::infinity();
using Curve = std::function<double(double)>;

class Lookup : public ir::Builder {
 public:
  Value i = axis(integer(count));

  std::uint32_t table(DType type, std::int64_t size, const Curve& value_at) {
    std::vector<ir::Bits>& values = program_.buffers.emplace_back();
    for (std::int64_t k = 0; k < size; ++k)
      values.push_back(ir::convert(ir::to_bits(value_at(static_cast<double>(k))), f64, type));
    return buffer(type, false);
  }
  std::uint32_t table(DType type, std::int64_t size) {
    return table(type, size, [](double k) { return std::fmod(k * 37, 251); });
  }
  Value input(DType type, const Curve& value_at) { return load(table(type, count, value_at), i); }

  void keep(Value value) {
    program_.buffers.emplace_back(count);
    store(buffer(type_of(value), true), i, value);
  }

  /// As MATLAB does it: counted from 1, and refused if it has a fraction.
  Value subscript(Value x, std::int64_t extent) {
    const Value from_one = cast(x, i64);
    const Value index = sub(from_one, integer(1));
    const Value whole = op(Op::eq, cast(from_one, type_of(x)), x);
    emit(Op::check, boolean, {op(Op::bit_and, whole, op(Op::in_range, index, integer(extent))), x},
         checks_++);
    return index;
  }

  /// As C++ does it: truncated, and counted from 0.
  Value truncated(Value x, std::int64_t extent) {
    const Value index = cast(x, i64);
    emit(Op::check, boolean, {op(Op::in_range, index, integer(extent)), index}, checks_++);
    return index;
  }

  void keep_neighbours(DType type, std::int64_t size, Value k, std::initializer_list<double> steps) {
    const std::uint32_t values = table(type, size);
    for (const double step : steps) keep(load(values, subscript(add(k, number(type_of(k), step)), size)));
  }

  testing::AssertionResult agrees() {
    program_.kernel = kernel;
    return agrees_with_reference(runtime::current_context(), program_);
  }

  [[nodiscard]] cpu::Scheduled scheduled() const {
    return cpu::schedule(cpu::prepare(kernel, {}).kernel, {});
  }

 private:
  Program program_;
  std::uint64_t checks_ = 0;
};

TEST(Gathers, NeighboursShareOneConversionAndOneRun) {
  Lookup k;
  k.keep_neighbours(f32, 600, k.op(Op::floor, k.input(f32, [](double x) { return x + 2; })), {0, 1, -1});
  const auto [kernel, plan] = k.scheduled();
  EXPECT_EQ(std::ranges::count(kernel.insts, Op::cast, &ir::Inst::op), 1);
  const auto gathers = cpu::find_gathers(kernel, analysis::Indices(kernel), plan);
  ASSERT_EQ(gathers.size(), 1);
  EXPECT_EQ(gathers.begin()->second.length, 3);
  EXPECT_EQ(gathers.begin()->second.range, (analysis::Range{1, 600}));
}

TEST(Gathers, AClampedSubscriptNeedsNoCheck) {
  for (const DType type : {f32, f64}) {
    Lookup k;
    const Value x = k.input(type, [](double at) { return at == 9 ? std::nan("") : std::pow(-1.7, at - 20); });
    const Value raised = k.op(Op::max, k.op(Op::floor, x), k.number(type, 1));
    k.keep_neighbours(type, 600, k.op(Op::min, raised, k.number(type, 599)), {0, 1});
    EXPECT_EQ(std::ranges::count(k.scheduled().kernel.insts, Op::check, &ir::Inst::op), 0);
    EXPECT_TRUE(k.agrees());
  }
}

/// The first part is consecutive, and the slope then grows until no window holds a vector's lanes.
double ever_steeper(double x) { return x < 64 ? x : 300 - (x - 64) * (x - 64) / 35; }

TEST(Gathers, ReadRunsOfEveryTypeNearAndFar) {
  for (const DType position : {f32, f64}) {
    for (const DType type : {boolean, u8, i16, f32, f64}) {
      Lookup k;
      const Value at = k.op(Op::floor, k.op(Op::abs, k.input(position, ever_steeper)));
      k.keep_neighbours(type, 301, at, {1});
      k.keep_neighbours(type, 302, at, {2, 1});
      k.keep_neighbours(type, 304, at, {2, 4, 1});
      EXPECT_TRUE(k.agrees());
    }
  }
}

TEST(Gathers, ReadSmallTablesToTheirEnds) {
  for (const DType type : {f32, f64}) {
    for (const std::int64_t size : {2, 16, 17, 32, 33, 64, 65}) {
      Lookup k;
      const Value at =
          k.input(type, [&](double x) { return std::fmod(x * 7, static_cast<double>(size - 1)); });
      k.keep_neighbours(type, size, k.op(Op::floor, at), {1, 2});
      EXPECT_TRUE(k.agrees());
    }
  }
}

TEST(Gathers, IgnoreTheLanesThatABranchLeavesOut) {
  for (const DType type : {f32, f64}) {
    Lookup k;
    const Value x =
        k.input(type, [](double at) { return std::fmod(at, 5) < 3 ? -1e9 : std::abs(ever_steeper(at)); });
    k.begin_if(k.op(Op::le, k.number(type, 0), x));
    k.keep_neighbours(type, 302, k.op(Op::floor, x), {1, 2});
    k.end();
    EXPECT_TRUE(k.agrees());
  }
}

TEST(Gathers, ALongKernelUpdatesALocalInTheLanesThatTakeEachBranch) {
  Lookup k;
  const Value counts = k.local(f64, k.integer(8));
  for (int place = 0; place < 8; ++place) k.store_local(counts, k.integer(place), k.number(f64, place));
  const Value seed = k.input(i64, [](double x) { return x * x; });
  for (int step = 1; step <= 300; ++step) {
    const Value place =
        k.op(Op::bit_and, k.op(Op::shr, k.mul(seed, k.integer(step)), k.integer(3)), k.integer(7));
    const Value old = k.load_local(counts, place);
    k.begin_if(k.op(Op::lt, old, k.number(f64, step / 9.0)));
    k.store_local(counts, place, k.add(old, k.number(f64, step / 7.0)));
    k.end();
  }
  for (int place = 0; place < 8; ++place) k.keep(k.load_local(counts, k.integer(place)));
  EXPECT_TRUE(k.scheduled().plan.is_long);
  EXPECT_TRUE(k.agrees());
}

TEST(Gathers, FailAsTheyWouldWithoutAClamp) {
  for (const DType type : {f32, f64}) {
    for (const double bad :
         {std::nan(""), infinity, -infinity, -0.5, 0.0, 2.5, 99.0, 100.0, 0x1p23 + 5, 0x1p32 + 5, -0x1p63}) {
      const auto curve = [&](double at) { return at == 77 ? bad : 5; };
      Lookup rounded;
      rounded.keep_neighbours(f32, 100, rounded.op(Op::floor, rounded.input(type, curve)), {1, 0, 2});
      EXPECT_TRUE(rounded.agrees()) << bad;
      Lookup plain;
      plain.keep_neighbours(f32, 100, plain.input(type, curve), {0, 1});
      EXPECT_TRUE(plain.agrees()) << bad;
      Lookup cut;
      cut.keep(cut.load(cut.table(f32, 100), cut.truncated(cut.input(type, curve), 100)));
      EXPECT_TRUE(cut.agrees()) << bad;
    }
  }
}

}  // namespace
}  // namespace weft::test

// The vector shortcuts that random programs seldom reach, because they need every lane to qualify.
#include <gmock/gmock.h>

#include <random>

#include "runtime/backend.h"
#include "runtime/description.h"
#include "schedule/cpu/schedule.h"
#include "support/environment.h"
#include "support/kernels.h"
#include "support/program.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::HasSubstr;

/// Builds a program over one axis, to be compared with the interpreter.
class Vectors : public testing::Test, public ir::Builder {
 protected:
  static constexpr std::int64_t count = 2051;

  template <class F>
  std::uint32_t input(DType type, std::int64_t size, F value_at) {
    std::vector<ir::Bits>& values = program_.buffers.emplace_back();
    for (std::int64_t k = 0; k < size; ++k) {
      values.push_back(ir::convert(ir::to_bits(value_at(k)), dtype_of<decltype(value_at(k))>, type));
    }
    return buffer(type, false);
  }

  std::uint32_t output(DType type, std::int64_t size = count) {
    program_.buffers.emplace_back(size);
    return buffer(type, true);
  }

  void keep(Value value) { store(output(type_of(value)), i, value); }

  Value random_whole(DType type, std::int64_t low, std::int64_t high) {
    return load(
        input(type, count, [&](std::int64_t) { return std::uniform_int_distribution(low, high)(random_); }),
        i);
  }

  /// A value that the passes cannot see.
  Value hidden(std::int64_t value) {
    return load(input(i64, 1, [&](std::int64_t) { return value; }), integer(0));
  }

  Value argument() { return param({.bakeable = false, .bounded = true, .low = 1, .high = 1000}); }

  testing::AssertionResult agrees(std::vector<ir::Bits> arguments = {}) {
    program_.scalars = std::move(arguments);
    program_.kernel = kernel;
    return agrees_with_reference(runtime::current_context(), program_);
  }

  [[nodiscard]] std::string schedule() const {
    runtime::Backend& backend = runtime::current_context().backend();
    const ir::Kernel prepared = backend.prepare(kernel).kernel;
    return backend.describe({prepared, {}, {}}).schedule;
  }

  /// Adds up a function of the pixels in a square window, whose columns the kernel has to loop over.
  Value window_sum(std::int64_t side, std::int64_t rows) {
    const std::uint32_t image =
        input(f32, (count + side) * (rows + side), [](std::int64_t k) { return 1.0 / (1 + k % 97); });
    const Value row = axis(integer(rows));
    place = add(i, mul(row, integer(count)));
    const Value k = begin_reduce(Op::add, integer(side * side));
    const Value column = mul(add(row, div(k, integer(side))), integer(count + side));
    const Value x = load(image, add(add(i, op(Op::rem, k, integer(side))), column));
    const Value y = mul(x, add(x, x));
    return yield(op(Op::sqrt, mul(y, add(y, x))));
  }

  Value place = ir::no_value;

  static bool compiles(const ir::Kernel& code) {
    runtime::Backend& backend = runtime::current_context().backend();
    return backend.compile(backend.prepare(code).kernel).find("\177ELF") != std::string::npos;
  }

  Value i = axis(integer(count));

 private:
  Program program_;
  std::mt19937_64 random_{1};
};

TEST_F(Vectors, CompilesAProduct) {
  const Value x = random_whole(f64, 0, 9);
  keep(mul(x, x));
  EXPECT_TRUE(compiles(kernel));
}

TEST_F(Vectors, CompilesRandomPrograms) {
  for (const std::uint64_t seed : seeds(15)) {
    EXPECT_TRUE(compiles(random_program(seed, true).kernel));
  }
}

TEST_F(Vectors, DividesIntegersExactly) {
  for (const DType type : {i8, u16, i32, u32, i64, u64}) {
    const std::int64_t top = size_of(type) == 4   ? 1LL << 32
                             : size_of(type) == 8 ? (1LL << 31) + 9999999
                                                  : 70000;
    const Value a = random_whole(type, size_of(type) == 8 ? 0 : -top, top);
    for (const Value b : {random_whole(type, size_of(type) == 8 ? 0 : -9, 9), number(type, 7)}) {
      keep(div(a, b));
      keep(op(Op::rem, a, b));
    }
  }
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, FloatRemaindersAreExactNearMultiples) {
  for (const DType type : {f32, f64}) {
    const Value b = div(random_whole(type, -999, 999), number(type, 70));
    keep(op(Op::rem, mul(random_whole(type, -99999, 99999), b), b));
    const std::int64_t top = type == f32 ? 1LL << 23 : 1LL << 52;
    keep(op(Op::rem, mul(random_whole(type, top / 2, top + top / 100), b), b));
  }
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, KeepsBothHalvesOfShortProductsBesideDoubles) {
  Value x = random_whole(u32, 0, 1LL << 32);
  for (int round = 0; round < 3; ++round) {
    const Value factor = number(u32, 3449720151.0 + round);
    x = op(Op::bit_xor, op(Op::mul_high, x, factor),
           op(Op::bit_xor, mul(x, factor), number(u32, 0x9e3779b9)));
  }
  keep(add(cast(cast(x, u64), f64), cast(div(x, number(u32, 3)), f64)));
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, FloatsBecomeLongIntegers) {
  for (const DType type : {f32, f64}) {
    const std::int64_t top = (1LL << 33) + (1LL << 26);
    keep(cast(div(random_whole(type, -top, top), number(type, 4)), i64));
    keep(cast(div(random_whole(type, -5, 400), number(type, 4)), u64));
  }
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, LongIntegersBecomeFloats) {
  for (const std::int64_t top : {1LL << 10, (1LL << 51) + (1LL << 46)}) {
    for (const DType type : {f32, f64}) keep(cast(random_whole(i64, -top, top), type));
  }
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, LoadsAndStoresAtEveryKindOfStride) {
  for (const DType type : {u8, f32, f64}) {
    const std::uint32_t source = input(type, 3 * count, [](std::int64_t k) { return k % 251; });
    for (const std::int64_t stride : {-2, -1, 2, 3}) {
      const Value index = add(mul(i, integer(stride)), integer(stride < 0 ? -stride * (count - 1) : 0));
      store(output(type, 3 * count), index, load(source, index));
    }
    for (const std::int64_t stride : {1, 3}) keep(load(source, mul(i, hidden(stride))));
    keep(load(source, op(Op::rem, add(i, hidden(700)), integer(count))));
  }
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, StoresInterleavedPairs) {
  const std::uint32_t pairs = output(f32, 2 * count);
  const Value first = mul(i, integer(2));
  store(pairs, first, random_whole(f32, 0, 999));
  store(pairs, add(first, integer(1)), random_whole(f32, -999, 0));
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, JammedRowsOfAnyNumberReportTheLowestFailure) {
  constexpr std::int64_t most_rows = 11;
  constexpr std::int64_t window = 9;
  const std::uint32_t image =
      input(f32, count * (most_rows + window), [](std::int64_t k) { return 1.0 / (1 + k % 97); });
  const Value rows = argument();
  const Value limit = argument();
  const Value row = axis(rows);
  const Value page = axis(integer(2));
  const Value corner = add(i, mul(row, integer(count)));
  const Value total = var(cast(page, f32));
  const Value shift = begin_for(hidden(3));
  // A later row fails at an earlier step.
  emit(Op::check, boolean, {op(Op::lt, add(row, shift), limit), row, shift}, 0);
  for (std::int64_t q = 0; q < window; ++q) {
    const Value x = load(image, add(add(corner, shift), integer(q * count)));
    write(total, add(read(total), op(Op::sqrt, mul(x, add(x, x)))));
  }
  end();
  store(output(f32, 2 * count * most_rows), add(corner, mul(page, integer(count * most_rows))), read(total));
  EXPECT_THAT(schedule(), HasSubstr("rows at once"));
  EXPECT_TRUE(agrees({most_rows, 99}));
  EXPECT_TRUE(agrees({3, 99}));
  EXPECT_TRUE(agrees({most_rows, 7}));
}

TEST_F(Vectors, OverlappingWindowsOfJammedRowsKeepTheirSums) {
  constexpr std::int64_t rows = 19;
  constexpr std::int64_t pages = 2;
  constexpr std::int64_t window = 7;
  const std::uint32_t image =
      input(f32, count * (rows * pages + window), [](std::int64_t k) { return 1.0 / (1 + k % 97); });
  const Value row = axis(integer(rows));
  const Value line = add(row, mul(axis(integer(pages)), integer(rows)));
  const Value corner = add(i, mul(line, integer(count)));
  const Value total = var(load(image, row));
  const Value same_in_every_row = var(load(image, i));
  const Value shift = begin_for(hidden(3));
  for (std::int64_t q = 0; q < window; ++q) {
    const Value x = load(image, add(add(corner, shift), integer(q * count)));
    write(total, add(read(total), op(Op::sqrt, mul(x, add(x, x)))));
  }
  begin_if(op(Op::lt, shift, i));
  write(same_in_every_row, add(read(same_in_every_row), read(same_in_every_row)));
  end();
  end();
  store(output(f32, count * rows * pages), corner, add(read(total), read(same_in_every_row)));
  keep(read(same_in_every_row));
  EXPECT_THAT(schedule(), HasSubstr("rows at once"));
  EXPECT_TRUE(agrees());
}

class Windows : public Vectors, public testing::WithParamInterface<std::int64_t> {};

TEST_P(Windows, AreJammedAtAnySizeAndPastABranch) {
  constexpr std::int64_t rows = 17;
  const Value total = window_sum(GetParam(), rows);
  const Value result = var(total);
  begin_if(op(Op::lt, random_whole(f32, 0, 3), total));
  write(result, add(total, load(input(f32, count * rows, [](std::int64_t k) { return k; }), place)));
  end();
  store(output(f32, count * rows), place, read(result));
  EXPECT_THAT(schedule(), HasSubstr("rows at once"));
  EXPECT_TRUE(agrees());
}

INSTANTIATE_TEST_SUITE_P(Vectors, Windows, testing::Values(7, 9, 11, 13));

TEST_F(Vectors, CountersOfLoopsThatLanesLeaveKeepEachLanesLastValue) {
  const std::uint32_t steps =
      input(f64, 60, [](std::int64_t k) { return 1.0 + 0.1 * static_cast<double>(k); });
  const Value rest = var(random_whole(f64, -5, 200));
  const Value position = var(integer(0));
  const Value search = begin_loop();
  const Value at = read(position);
  exit(search,
       op(Op::bit_not, op(Op::bit_and, op(Op::lt, at, integer(50)), op(Op::lt, number(f64, 0), read(rest)))));
  write(rest, sub(read(rest), load(steps, at)));
  write(position, add(at, integer(1)));
  end();
  keep(read(position));
  keep(read(rest));
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, RaggedRowsOfGathersKeepTheirSums) {
  const std::uint32_t columns = input(i64, count + 300, [](std::int64_t k) { return k * 7 % 90; });
  const std::uint32_t x = input(f32, 90, [](std::int64_t k) { return 1.0 / static_cast<double>(1 + k); });
  const Value first = random_whole(i64, 0, count);
  const Value k = add(first, begin_reduce(Op::add, random_whole(i64, -3, 300)));
  keep(yield(load(x, load(columns, k))));
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, DifferencesInALoopKeepTheirBits) {
  constexpr std::array values{0.0,   -0.0,   0.1,    -0.1,
                              1e308, -1e308, 5e-324, std::numeric_limits<double>::infinity()};
  const std::uint32_t source =
      input(f64, count + 20, [&](std::int64_t k) { return values.at(k * k / 7 % values.size()); });
  const Value rest = var(load(source, i));
  const Value k = begin_for(op(Op::rem, hidden(2), integer(20)));
  write(rest, sub(read(rest), load(source, add(i, add(k, integer(1))))));
  end();
  keep(read(rest));
  EXPECT_TRUE(agrees());

  for (const bool separate_adders : {false, true}) {
    const cpu::Target target{.fused_multiply_add = true, .separate_adders = separate_adders};
    const cpu::Plan plan = cpu::schedule(cpu::prepare(kernel, target).kernel, target).plan;
    EXPECT_EQ(std::ranges::max(plan.fused_vectors) > 0, separate_adders);
  }
}

TEST_F(Vectors, InactiveLanesTouchNoMemory) {
  const std::uint32_t source = input(f64, 1, [](std::int64_t) { return 7; });
  const std::uint32_t target = output(f64, 1);
  const Value wild = mul(sub(i, hidden(5)), hidden(1LL << 40));
  begin_if(op(Op::eq, i, hidden(5)));
  store(target, wild, add(load(source, wild), load(source, mul(wild, i))));
  end();
  EXPECT_TRUE(agrees());
}

TEST_F(Vectors, ACheckSeesAnIndexThatWrapsBetweenTheEndLanes) {
  const Value index = mul(i, hidden(std::numeric_limits<std::int64_t>::min()));
  begin_if(op(Op::lt, i, hidden(3)));
  emit(Op::check, boolean, {op(Op::in_range, index, hidden(10)), index}, 0);
  end();
  EXPECT_TRUE(agrees());
}

}  // namespace
}  // namespace weft::test

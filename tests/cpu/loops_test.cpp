// Loops that the back end strip-mines or unrolls, compared bit for bit with the interpreter.
#include <weft/explain.h>

#include <cmath>
#include <numeric>
#include <random>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using Work = std::function<Array(const Array&)>;

/// Magnitudes differ so much that any other order of a sum would show.
Array uneven(const Shape& shape) {
  std::vector<double> numbers(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{}));
  std::mt19937_64 random(numbers.size());
  for (double& x : numbers)
    x = std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), static_cast<int>(random() % 12));
  return from_host(numbers, shape);
}

/// Its values on a device, or the message of its error.
std::pair<std::vector<double>, std::string> outcome(const Device& device, const Work& work, const Array& a) {
  const DeviceScope scope(device);
  try {
    return {values(cast(work(a.to(device)), f64)), ""};
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

void expect_as_reference(const Work& work, const Array& a, std::string_view schedule) {
  const auto expected = outcome(Device("reference"), work, a);
  EXPECT_EQ(expected.second, "");
  EXPECT_EQ(outcome(a.device(), work, a), expected);
  EXPECT_THAT(explain([&] { return work(a); }).steps,
              Contains(Field(&Explanation::Step::schedule, HasSubstr(schedule))));
}

void expect_strip_mined(const Work& work, const Array& a) { expect_as_reference(work, a, "strips"); }

/// Each row is one element, however long it is.
Array sum_each_row(const Array& a) {
  return arrayfun([&](const Array& i) { return sum(a(i, all)); }, iota(a.shape()[0]));
}

TEST(Strips, SumRowsOfEveryShape) {
  // The first is baked in. The others share a kernel, whose loops are not cut for the small ones.
  for (const Shape& shape : {Shape{1031, 131},
                             {4099, 33},
                             {1033, 128},
                             {1021, 129},
                             {20011, 17},
                             {517, 257},
                             {131, 2047},
                             {67, 2049},
                             {33, 4096},
                             {19, 7 * 2048 + 1},
                             {9001, 3},
                             {5, 300},
                             {40, 1}}) {
    SCOPED_TRACE(testing::PrintToString(std::vector(shape.begin(), shape.end())));
    const Array a = uneven(shape);
    const Work whole = [](const Array& x) { return sum(x, {1}); };
    const auto expected = outcome(Device("reference"), whole, a);
    EXPECT_EQ(outcome(a.device(), whole, a), expected);
    EXPECT_EQ(outcome(a.device(), sum_each_row, a), expected);
  }
}

TEST(Strips, ServeOtherReductions) {
  const Array a = uneven({771, 173});
  expect_strip_mined([](const Array& x) { return mean(square(x - x(all, 0)), {1}); }, a);
  expect_strip_mined([](const Array& x) { return argmax(x, {1}); }, a);
  expect_strip_mined([](const Array& x) { return sum(cast(x, i32), {1}); }, a);
  expect_strip_mined([](const Array& x) { return max(x, {1}); }, eval(cast(uneven({1543, 173}), f32)));
}

TEST(Strips, ServeAMiddleAxisAndPartialResults) {
  expect_strip_mined([](const Array& x) { return sum(x, {1}) * 2; }, uneven({67, 41, 53}));
  expect_strip_mined([](const Array& x) { return prod(x * 1e-4 + 1, {1}); }, uneven({37, 2 * 2048 + 45}));
}

TEST(Strips, RunLoopsOfDifferentLengthsTogether) {
  const Work work = [](const Array& x) {
    return sum(x(all, range(0, 21)), {1}) + sum(x, {1}) / sum(x(all, range(0, 130)), {1});
  };
  expect_strip_mined(work, uneven({263, 523}));
}

TEST(Strips, ServeLoopsInsideBranches) {
  const auto work = [](const Array& x) {
    const auto total = [&](const Array& i) {
      Var result = -1.0;
      when(
          x(i, 0) > 0.5, [&] { result = x(i, 1); },
          [&] {
            when(i % 5 != 0, [&] {
              Var running = x(i, 2);
              loop(0, x.shape()[1], [&](const Array& k) { running += x(i, k); });
              result = running * sum(x(i, all));
            });
          });
      return Array(result);
    };
    return arrayfun(total, iota(x.shape()[0]));
  };
  expect_strip_mined(work, uneven({1031, 300}));
}

TEST(Strips, LeaveAnEndlessLoopInABranchThatNoElementTakes) {
  const Array a = uneven({1031, 300});
  const auto total = [&](const Array& i) {
    Var result = 1.0;
    when(a(i, 0) > 1e9, [&] { loop(0, std::int64_t{1} << 45, [&](const Array& k) { result += a(i, k); }); });
    return Array(result);
  };
  EXPECT_EQ(sum(arrayfun(total, iota(1031))).item<double>(), 1031);
}

TEST(Strips, ReportTheLowestFailure) {
  const Array a = uneven({1031, 131});
  // Low rows go out of range at later steps than high ones.
  const auto shifted = [](std::int64_t rows) -> Work {
    return [rows](const Array& x) {
      const auto total = [&](const Array& i) {
        Var sum = 0.0;
        loop(0, 131, [&](const Array& k) { sum = sum * 0.5 + x(i + k, k); });
        return Array(sum);
      };
      return arrayfun(total, iota(rows));
    };
  };
  const auto expected = outcome(Device("reference"), shifted(1031), a);
  EXPECT_THAT(expected.second, HasSubstr("1031"));
  EXPECT_EQ(outcome(a.device(), shifted(1031), a), expected);
  expect_strip_mined(shifted(901), a);
}

/// Row r has r % 14 - 2 entries, from `shift + 3 * r` on. One entry's column is `odd_column`.
Work sparse_product(std::int64_t shift, std::int32_t odd_column) {
  return [=](const Array& x) {
    std::vector<std::int32_t> numbers(300);
    for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = static_cast<std::int32_t>(k * 7 % 300);
    numbers[150] = odd_column;
    const Array columns = from_host(numbers);
    const auto product = [&](const Array& r) {
      Var total = 0.0;
      const Array first = shift + 3 * r;
      loop(first, first + r % 14 - 2, [&](const Array& k) { total += x(k) * x(columns(k)); });
      return Array(total);
    };
    return arrayfun(product, iota(90));
  };
}

TEST(ScalarLoops, TakeAnyNumberOfSteps) {
  expect_as_reference(sparse_product(0, 0), uneven({300}), "scalar code");
}

TEST(ScalarLoops, AreNotForHeavyArithmetic) {
  const auto profiles = [](const Array& x) {
    const auto profile = [&](const Array& r) {
      Var total = 0.0;
      loop(3 * r, 3 * r + r % 14,
           [&](const Array& k) { total += 1 / (2 + x(k) * x(k)) / sqrt(abs(x(k + 1)) + 1); });
      return Array(total);
    };
    return arrayfun(profile, iota(90));
  };
  expect_as_reference(profiles, uneven({300}), "lanes along");
}

TEST(ScalarLoops, FailAtTheSameStep) {
  const Array x = uneven({300});
  for (const Work& work :
       {sparse_product(-10, 0), sparse_product(44, 0), sparse_product(0, 300), sparse_product(44, -1)}) {
    const auto expected = outcome(Device("reference"), work, x);
    EXPECT_NE(expected.second, "");
    EXPECT_EQ(outcome(x.device(), work, x), expected);
  }
}

}  // namespace
}  // namespace weft::test

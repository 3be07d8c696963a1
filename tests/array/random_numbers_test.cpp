// Seeded random programs over awkward numbers of mixed types, against plain loops in a wider type.
#include <numeric>

#include "array/promote.h"
#include "samples.h"

namespace weft::test {
namespace {

using detail::promote;

/// A function of an array and the axis along which its vectors lie.
using Along = std::function<Array(const Array&, int)>;

/// The results for one vector: whole, as a column or a row of a matrix, or in a kernel.
Wides run_somewhere(Dice& dice, const Array& x, const Along& f) {
  const std::int64_t copies = dice.among({2, 17});
  switch (dice.below(5)) {
    case 0: return wides_of(f(eval(tile(x, {1, copies})), 0)(all, copies - 1));
    case 1: return wides_of(f(eval(tile(transpose(x), {copies})), 1)(copies - 1, all));
    case 2: {
      const auto element = [&](const Array& k) { return f(circshift(x, k), 0); };
      return wides_of(arrayfun(element, vector_of({1, 0}))(all, 1));
    }
    default: return wides_of(f(x, 0));
  }
}

Wide epsilon_of(DType type) { return type == f32 ? 0x1p-23L : 0x1p-52L; }
Wide least_of(DType type) { return type == f32 ? 0x1p-126L : 0x1p-1022L; }
bool is_same(Wide a, Wide b) { return a == b || (std::isnan(a) && std::isnan(b)); }

/// Modulo 2^64, and then the width of `type`.
Wide wrapped(DType type, std::uint64_t x) {
  return with_type(type, [x]<class T>(T) -> Wide { return static_cast<T>(x); });
}
std::uint64_t word_of(Wide x) { return static_cast<std::uint64_t>(static_cast<__int128_t>(x)); }

/// A sum or product from left to right, and what another order may make of it.
class Running {
 public:
  Running(DType type, bool multiplies)
      : type_(type), multiplies_(multiplies), plain_(multiplies), exact_(multiplies) {}

  void take(Wide x) {
    if (!is_float(type_)) {
      plain_ = wrapped(type_, multiplies_ ? word_of(plain_) * word_of(x) : word_of(plain_) + word_of(x));
      return;
    }
    x = rounded_to(type_, x);
    plain_ = rounded_to(type_, multiplies_ ? plain_ * x : plain_ + x);
    exact_ = multiplies_ ? exact_ * x : exact_ + x;
    size_ = multiplies_ ? std::abs(exact_) : size_ + std::abs(x);
    lost_digits_ |= multiplies_ && plain_ != 0 && std::abs(plain_) < least_of(type_);
    ++count_;
  }

  [[nodiscard]] testing::AssertionResult admits(Wide actual) const {
    const bool close = is_float(type_) && std::isfinite(actual) && std::isfinite(exact_) &&
                       std::abs(actual - exact_) <= size_ * count_ * epsilon_of(type_);
    if (is_same(actual, plain_) || close || (lost_digits_ && std::isfinite(actual) == std::isfinite(plain_)))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << actual << " after " << count_ << " terms; a loop gives " << plain_;
  }

 private:
  DType type_;
  bool multiplies_;
  Wide plain_;
  Wide exact_;
  Wide size_ = 0;
  Wide count_ = 0;
  bool lost_digits_ = false;
};

DType total_type(DType type) { return is_float(type) ? type : is_unsigned(type) ? u64 : i64; }

void check_totals(Dice& dice, const Sample& x) {
  const bool multiplies = dice.below(2) == 0;
  const bool keeps_all = dice.below(2) == 0;
  const Wides actual = run_somewhere(dice, x.array, [&](const Array& a, int axis) {
    if (keeps_all) return multiplies ? cumprod(a, axis) : cumsum(a, axis);
    return multiplies ? prod(a, {axis}) : sum(a, {axis});
  });
  Running total(total_type(x.type), multiplies);
  for (std::size_t k = 0; k < x.data.size(); ++k) {
    total.take(x.data[k]);
    if (!keeps_all) continue;
    ASSERT_TRUE(total.admits(actual[k])) << "running";
    const bool falls =
        k > 0 && !multiplies && is_float(x.type) && x.data[k] >= 0 && actual[k] < actual[k - 1];
    ASSERT_FALSE(falls) << k;
  }
  ASSERT_TRUE(total.admits(actual.back()));
}

void check_moments(Dice& dice, const Sample& x) {
  const DType type = is_float(x.type) ? x.type : f64;
  Wides data = x.data;
  for (Wide& value : data) value = rounded_to(type, value);
  const auto count = static_cast<Wide>(data.size());
  const auto total = [&](const auto& f) {
    return std::transform_reduce(data.begin(), data.end(), 0.0L, std::plus(), f);
  };
  const bool all_equal = std::ranges::count(data, data[0]) == std::ssize(data);
  const Wide centre = all_equal ? data[0] : total(std::identity()) / count;
  const Wide rounding = all_equal ? 0 : 128 * epsilon_of(type);
  const Wide size = total([](Wide value) { return std::abs(value); }) / count;
  const auto expect = [&](const char* name, const Along& f, Wide expected, Wide tolerance) {
    const Wide actual = run_somewhere(dice, x.array, f).at(0);
    EXPECT_TRUE(is_same(actual, rounded_to(type, expected)) ||
                (std::isfinite(expected) && std::abs(actual - expected) <= tolerance))
        << name << " is " << actual << ", not " << expected;
  };
  const std::int64_t choice = dice.below(4);
  if (choice == 0) {
    expect("mean", [](const Array& a, int axis) { return mean(a, {axis}); }, centre, size * rounding);
  } else if (choice == 1) {
    const Wide spread =
        std::sqrt(total([&](Wide value) { return (value - centre) * (value - centre); }) / count);
    // An error in the mean adds its square to the variance.
    const Wide tolerance = spread * rounding + std::hypot(spread, size * rounding / 16) - spread;
    expect(
        "stdev", [](const Array& a, int axis) { return stdev(a, {axis}, Estimate::population); }, spread,
        tolerance);
  } else if (choice == 2) {
    const Wide length = std::sqrt(total([](Wide value) { return value * value; }));
    expect(
        "norm", [](const Array& a, int axis) { return vector_norm(a, {axis}); }, length,
        length * 128 * epsilon_of(type));
  } else if (std::ranges::none_of(data, [](Wide value) { return std::isnan(value); })) {
    std::ranges::sort(data);
    const Wide middle = (data[(data.size() - 1) / 2] + data[data.size() / 2]) / 2;
    expect(
        "median", [](const Array& a, int axis) { return median(a, {axis}); }, middle,
        std::abs(middle) * epsilon_of(type));
  }
}

/// Reductions and scans with an initial value of another type, by key or not.
void check_initial_value(Dice& dice, const Sample& x) {
  const Sample start(dice, any_type(dice), 1);
  DType type = promote(x.type, start.type);
  const std::int64_t way = type == boolean ? 0 : dice.below(3);
  const BinaryFunction combine = way == 0   ? BinaryFunction()
                                 : way == 1 ? BinaryFunction(std::plus())
                                            : std::multiplies();
  if (way == 0 && !is_float(type))
    type = type != u64 && (is_signed(x.type) || is_signed(start.type)) ? i64 : total_type(type);
  // A negative host number is refused for an unsigned type.
  const Operand initial = start.first(dice.below(2) == 0 && !(is_unsigned(type) && start.data[0] < 0));
  const auto afresh = [&] {
    Running total(type, way == 2);
    total.take(start.data[0]);
    return total;
  };

  Running total = afresh();
  const std::int64_t run = dice.among({0, 1 << 20, 1, 7, 700});
  if (run == 0) {
    const Array result = reduce(x.array, initial, combine);
    for (const Wide value : x.data) total.take(value);
    ASSERT_EQ(result.dtype(), type);
    ASSERT_TRUE(total.admits(wides_of(result)[0])) << "reduce";
    return;
  }
  const Wides actual = wides_of(run > std::ssize(x.data) ? exclusive_scan(x.array, initial, combine)
                                                         : exclusive_scan_by_key(iota(numel(x.array)) / run,
                                                                                 x.array, initial, combine));
  for (std::size_t k = 0; k < actual.size(); total.take(x.data[k++])) {
    if (static_cast<std::int64_t>(k) % run == 0) total = afresh();
    ASSERT_TRUE(total.admits(actual[k])) << "scan in runs of " << run;
  }
}

void check_sums_by_key(Dice& dice, const Sample& x) {
  const std::int64_t run = dice.among({2, 300, 2000});
  const Array keys = cast(iota(numel(x.array)) / run, dice.among({i16, u32, i64}));
  const std::int64_t groups = (std::ssize(x.data) - 1) / run + 1;
  const Wides actual =
      wides_of(dice.below(2) == 0 ? reduce_by_key(keys, x.array).second : accumarray(keys, x.array, groups));
  std::vector totals(static_cast<std::size_t>(groups), Running(total_type(x.type), false));
  for (std::size_t k = 0; k < x.data.size(); ++k) totals[k / static_cast<std::size_t>(run)].take(x.data[k]);
  ASSERT_EQ(actual.size(), totals.size());
  for (std::size_t k = 0; k < actual.size(); ++k) ASSERT_TRUE(totals[k].admits(actual[k])) << "by key";
}

/// Results that are whole must be exact, and the others close.
void check_function(Dice& dice, const Sample& x) {
  const DType type = is_float(x.type) ? x.type : f64;
  const int exponent = dice.among({-3, 2, 3, 5});
  const std::array<std::pair<UnaryFunction, std::function<Wide(Wide)>>, 6> functions{
      {{[](const Array& a) { return log10(a); }, [](Wide a) { return std::log10(a); }},
       {[](const Array& a) { return log2(a); }, [](Wide a) { return std::log2(a); }},
       {[](const Array& a) { return cbrt(a); }, [](Wide a) { return std::cbrt(a); }},
       {[](const Array& a) { return exp2(a); }, [](Wide a) { return std::exp2(a); }},
       {[](const Array& a) { return hypot(a, 12.0); }, [](Wide a) { return std::hypot(a, 12.0L); }},
       {[=](const Array& a) { return pow(a, exponent * 1.0); },
        [=](Wide a) { return std::pow(a, exponent); }}}};
  const auto choice = static_cast<std::size_t>(dice.below(std::ssize(functions)));
  const auto& [function, model] = functions.at(choice);
  const Wides actual = run_somewhere(dice, x.array, [&function](const Array& a, int) { return function(a); });
  for (std::size_t k = 0; k < actual.size(); ++k) {
    const Wide expected = rounded_to(type, model(rounded_to(type, x.data[k])));
    const bool whole = expected == std::round(expected) && std::abs(expected) < 256;
    const Wide tolerance =
        whole && expected != 0 ? 0 : 16 * epsilon_of(type) * std::max(std::abs(expected), least_of(type));
    ASSERT_TRUE(is_same(actual[k], expected) || std::abs(actual[k] - expected) <= tolerance)
        << "function " << choice << " of " << x.data[k] << " is off by " << actual[k] - expected;
  }
}

/// Sorts positions by a captured key, and searches among values of another type.
void check_order(Dice& dice, const Sample& x) {
  const auto before = [](Wide a, Wide b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
  std::vector<int> order(x.data.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, before, [&](int k) { return x.data[static_cast<std::size_t>(k)]; });
  if (order.size() < 500) {
    const auto less = [&](const Array& i, const Array& j) {
      return x.array(i) < x.array(j) || (isnan(x.array(j)) && !isnan(x.array(i)));
    };
    ASSERT_EQ(sort(iota(numel(x.array)), 0, less).to_vector<int>(), order);
  }
  const Sample wanted(dice, any_type(dice), 33);
  // Those that would wrap are refused.
  if (is_unsigned(promote(x.type, wanted.type)) && (is_signed(x.type) || is_signed(wanted.type))) return;
  Wides sorted = x.data;
  std::ranges::sort(sorted, before);
  Wides places;
  for (const Wide value : wanted.data)
    places.push_back(static_cast<Wide>(std::ranges::lower_bound(sorted, value, before) - sorted.begin()));
  ASSERT_EQ(wides_of(lower_bound(sort(x.array), wanted.array)), places);
}

TEST(RandomPrograms, AwkwardNumbersOfMixedTypesMatchPlainLoops) {
  for (const std::uint64_t seed : batch(60)) {
    Dice dice(seed);
    const DType type = any_type(dice);
    const Sample x(dice, type, any_length(dice));
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << x.data.size() << " of " << name_of(type));
    dice.among({check_totals, check_totals, check_moments, check_moments, check_initial_value,
                check_initial_value, check_sums_by_key, check_function, check_order})(dice, x);
  }
}

}  // namespace
}  // namespace weft::test

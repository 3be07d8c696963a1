#include <mpfr.h>
#include <weft/audit.h>
#include <weft/interop.h>

#include <cmath>

#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::Each;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A number of 400 bits.
class Exact {
 public:
  Exact(double x = 0) {
    mpfr_init2(&value_, 400);
    mpfr_set_d(&value_, x, MPFR_RNDN);
  }
  Exact(const Exact& other) : Exact() { *this = other; }
  Exact& operator=(const Exact& other) {
    mpfr_set(&value_, &other.value_, MPFR_RNDN);
    return *this;
  }
  ~Exact() { mpfr_clear(&value_); }

  friend Exact operator+(const Exact& a, const Exact& b) { return of(mpfr_add, a, b); }
  friend Exact operator-(const Exact& a, const Exact& b) { return of(mpfr_sub, a, b); }
  friend Exact operator*(const Exact& a, const Exact& b) { return of(mpfr_mul, a, b); }
  friend Exact operator/(const Exact& a, const Exact& b) { return of(mpfr_div, a, b); }
  friend Exact sqrt(const Exact& a) { return of(mpfr_sqrt, a); }
  friend Exact exp(const Exact& a) { return of(mpfr_exp, a); }
  friend Exact log(const Exact& a) { return of(mpfr_log, a); }
  friend Exact cos(const Exact& a) { return of(mpfr_cos, a); }
  [[nodiscard]] double rounded() const { return mpfr_get_d(&value_, MPFR_RNDN); }

 private:
  static Exact of(auto function, const auto&... x) {
    Exact result;
    function(&result.value_, &x.value_..., MPFR_RNDN);
    return result;
  }

  __mpfr_struct value_{};
};

/// Rounding is sometimes kinder than there is reason to expect, so a few elements may have more digits than
/// are claimed. None may have fewer by over 2.
void expect_true_digits(const std::function<Array()>& f, const std::vector<Exact>& truth) {
  for (const std::uint64_t seed : {0, 1}) {
    const AuditResult result = audit(f, {.seed = seed});
    const std::vector<double> computed = values(result.value);
    const std::vector<double> claimed = values(result.digits);
    ASSERT_EQ(claimed.size(), truth.size());
    const double all = std::log10(result.value.dtype() == f32 ? 0x1p24 : 0x1p53);
    std::size_t luckier = 0;
    double most_overclaimed = 0;
    double total = 0;
    for (std::size_t k = 0; k < truth.size(); ++k) {
      const double error = std::abs(((computed[k] - truth[k]) / truth[k]).rounded());
      const double excess = claimed[k] - std::clamp(-std::log10(error), 0.0, all);
      most_overclaimed = std::max(most_overclaimed, excess);
      luckier += excess < -2 ? 1 : 0;
      total += std::abs(excess);
    }
    EXPECT_LE(most_overclaimed, 2);
    EXPECT_LE(luckier, truth.size() / 40);
    EXPECT_LT(total / static_cast<double>(truth.size()), truth.size() > 10 ? 1 : 2);
  }
}

/// For a formula that takes Arrays and Exacts alike, at points spread evenly over some decades.
void expect_true_digits(const auto& formula, double low, double high, DType type = f64) {
  const Array x = eval(cast(exp(linspace(std::log(low), std::log(high), 400)), type));
  std::vector<Exact> truth;
  for (const double point : values(x)) truth.push_back(formula(Exact(point)));
  expect_true_digits([&] { return formula(x); }, truth);
}

TEST(Digits, OfStableFormulas) {
  expect_true_digits([](const auto& x) { return sqrt(x * x + 1) / (x + 3); }, 1e-3, 1e3);
  expect_true_digits([](const auto& x) { return exp(x / -7) * log(x + 2); }, 1e-3, 1e2);
}

TEST(Digits, OfCancellingFormulas) {
  const auto versine = [](const auto& x) { return (1 - cos(x)) / (x * x); };
  expect_true_digits(versine, 1e-10, 1);
  expect_true_digits(versine, 1e-5, 1, f32);
  expect_true_digits([](const auto& x) { return sqrt(x + 1) - sqrt(x); }, 1, 1e18);
  expect_true_digits([](const auto& b) { return sqrt(b * b - 4) - b; }, 3, 1e10);
  expect_true_digits([](const auto& x) { return (x + 1) - 1; }, 1e-20, 1e-2);
  expect_true_digits([](const auto& h) { return (exp(1 + h) - exp(1 - h)) / h; }, 1e-15, 1e-1);
  expect_true_digits([](const auto& x) { return ((((x - 5) * x + 10) * x - 10) * x + 5) * x - 1; }, 1.0001,
                     1.2);
}

TEST(Digits, OfSumsAndScans) {
  const Array tail = eval(randn({100'000}) * 1e6);
  const Array x = eval(concatenate({tail, randu({100}), -flip(tail)}));
  std::vector<Exact> running;
  for (const double term : values(x)) running.push_back(running.empty() ? term : running.back() + term);
  expect_true_digits([&] { return sum(x); }, {running.back()});
  expect_true_digits([&] { return cumsum(x)(x.numel() - 1); }, {running.back()});
  expect_true_digits([&] { return accumarray(zeros(x.shape(), i64), x, 1); }, {running.back()});
}

TEST(Digits, OfErrorsThatAllHaveOneSign) {
  const auto tick = [](const Array& dt) {
    Var t = dt - dt;
    loop(0, 1'000'000, [&](const Array&) { t += dt; });
    return Array(t);
  };
  for (const DType type : {f32, f64}) {
    const Array dt = eval(cast(vector_of({0.1, 0.001, 0.7}), type));
    std::vector<Exact> truth;
    for (const double step : values(dt)) truth.push_back(Exact(step) * 1e6);
    expect_true_digits([&] { return arrayfun(tick, dt); }, truth);
  }
}

TEST(Digits, OfAnIllConditionedSolve) {
  for (const int n : {4, 7, 10}) {
    const Array a = eval(1 / cast(iota(n) + transpose(iota(n)) + 1, f64));
    const std::vector<double> entries = values(a);
    std::vector<Exact> m(entries.begin(), entries.end());
    std::vector<Exact> x(n, 1.0);
    for (int k = 0; k < n; ++k) {
      for (int i = 0; i < n; ++i) {
        const Exact factor = i == k ? 0.0 : m[i + n * k] / m[k + n * k];
        for (int j = 0; j < n; ++j) m[i + n * j] = m[i + n * j] - factor * m[k + n * j];
        x[i] = x[i] - factor * x[k];
      }
    }
    for (int k = 0; k < n; ++k) x[k] = x[k] / m[k + n * k];
    expect_true_digits([&] { return solve(a, ones({n})); }, x);
  }
}

TEST(Digits, OfNumbersThatTheHostFolds) {
  const Exact truth = (Exact(1e-12) + 1) - 1;
  expect_true_digits([] { return (Array(1e-12) + 1) - 1; }, {truth});
}

// The tests of this suite run on every device.

TEST(Audit, NamesTheLineThatLosesTheMost) {
  const Array x = eval(linspace(1e-6, 1e-5, 50));
  const int line = __LINE__ + 3;
  const AuditResult result = audit([&] {
    const Array scale = sqrt(x) * 3 + 1;
    const Array near_one = exp(x);
    return (near_one - 1) / scale;
  });
  EXPECT_THAT(result.culprit, ContainsRegex("^exp at .*audit_test.cpp:" + std::to_string(line) + "$"));
  EXPECT_THAT(values(result.digits), Each(testing::AllOf(Gt(9), Lt(13))));
  EXPECT_THAT(result.report, HasSubstr("This result has 11 trustworthy digits"));
  EXPECT_FALSE(result.verdict);
  EXPECT_EQ(audit([&] { return x * 3 + 1; }).culprit, "");
}

TEST(Audit, GivesEachVerdictWithTheLargestDifferences) {
  const Array x = eval(reshape(linspace(1.1, 2.3, 200), {10, 20}));
  const auto f = [&] { return sum(x * x, {0}) / 3 + x; };
  EXPECT_EQ(audit(f, f()).verdict, Verdict::identical);
  EXPECT_EQ(audit(f, x + sum(x / 3 * x, {0})).verdict, Verdict::rounding);
  EXPECT_EQ(audit(f, cast(f(), f32)).verdict, Verdict::single);

  Array other = f();
  other(all, 4) += 0.5;
  other(9, 4) += 0.25;
  const AuditResult result = audit(f, other.to(Device("reference")));
  const auto value = f()(9, 4).item<double>();
  EXPECT_EQ(result.verdict, Verdict::different);
  EXPECT_THAT(result.report, ContainsRegex("10 of 200 elements,.all.in.column.4"));
  EXPECT_EQ(result.absolute.position, 49);
  EXPECT_NEAR(result.absolute.size, 0.75, 1e-14);
  EXPECT_NEAR(result.relative.size, 0.75 / value, 1e-14);
  EXPECT_NEAR(result.ulps.size, 0.75 / (std::nextafter(value, infinity) - value), 10);
}

TEST(Audit, LeavesExactOperationsExact) {
  const Array table = counting({64});
  const Array counts = eval(table * 1e6 + 1);
  const auto generator = [&](const Array& start) {
    Var state = start;
    Var k = 0.0;
    loop_while([&] { return k < 20; },
               [&] {
                 state = (state * 1664525 + 1013904223) % 0x1p32;
                 k += 0.5;
               });
    return table(cast(state / 0x1p26, i64)) + sqrt(k * k) + state;
  };
  const AuditResult result = audit([&] { return cumsum(arrayfun(generator, counts)); });
  EXPECT_THAT(values(result.digits), Each(Gt(15.9)));
  EXPECT_EQ(audit([&] { return sum(counts); }, sum(counts) + 1).verdict, Verdict::different);
}

TEST(Behaviour, CountsThatOnlyRoundingMakesWholeStayWhole) {
  const Array dt = vector_of({0.1, 0.01, 0.05, 0.2});
  const auto steps = [](const Array& h) {
    Var count = 0.0;
    loop(0, cast(ceil(1 / h), i64), [&](const Array&) { count += 1; });
    return Array(count);
  };
  EXPECT_THAT(values(audit([&] { return arrayfun(steps, dt); }).digits), Each(Gt(15.9)));
}

TEST(Behaviour, LoopsThatRunUntilNothingChangesStillEnd) {
  const Array a = eval(linspace(1.1, 99.0, 200));
  const auto root = [](const Array& square) {
    Var x = square;
    Var change = square;
    loop_while([&] { return max(change / x) > 3e-16; },
               [&] {
                 const Array next = (x + square / x) / 2;
                 change = abs(next - x);
                 x = next;
               });
    return Array(x);
  };
  EXPECT_THAT(values(audit([&] { return arrayfun(root, a); }).digits), Each(Gt(14)));
  EXPECT_THAT(values(audit([&] { return root(a); }).digits), Each(Gt(14)));
}

TEST(Behaviour, CapturedLazyArraysAreInputsAndKeepTheirValues) {
  const Array x = eval(linspace(1e-9, 1e-8, 5000));
  const auto make = [&] { return exp(x) - 1; };
  const Array lazy = make();
  const Array late = make();
  int calls = 0;
  const AuditResult result = audit([&] { return (++calls > 2 ? eval(late) : lazy) * 3; });
  EXPECT_THAT(values(result.digits), Each(Gt(15)));
  EXPECT_EQ(values(lazy), values(make()));
  EXPECT_EQ(values(late), values(make()));
  EXPECT_EQ(values(result.value), values(make() * 3));
}

TEST(Behaviour, WhatTheFunctionKeepsEndsWithoutNoise) {
  const Array x = eval(linspace(1e-9, 1e-8, 5000));
  const auto make = [&] { return exp(x) - 1; };
  const std::vector<double> expected = values(make());
  Array latest;
  std::optional<Array> cached;
  const auto f = [&] {
    latest = eval(make());
    if (!cached) cached = make();
    return accumarray(iota(5000) % 7, *cached + latest, 7);
  };
  EXPECT_EQ(audit(f, ones({7}) / 3).verdict, Verdict::different);
  EXPECT_EQ(values(latest), expected);
  EXPECT_EQ(values(*cached), expected);
}

TEST(Behaviour, AnExceptionLeavesNoNoiseBehind) {
  const Array x = eval(linspace(1e-9, 1e-8, 5000));
  const auto make = [&] { return exp(x) - 1; };
  const std::vector<double> expected = values(make());
  const Array lazy = make();
  int calls = 0;
  const auto f = [&] {
    if (++calls == 4 && values(lazy).size() == expected.size()) throw std::logic_error("stop");
    return x / 3;
  };
  EXPECT_THROW(std::ignore = audit(f), std::logic_error);
  EXPECT_EQ(values(lazy), expected);
  EXPECT_EQ(values(make()), expected);
}

TEST(Behaviour, AFactorIsNamedOnlyIfItAccountsForTheDifferences) {
  const Array x = eval(linspace(1.1, 2.3, 200));
  const auto f = [&] { return (x + 1e8) - 1e8; };
  EXPECT_THAT(audit(f, x * 1.01).report, ContainsRegex("any.of.the.200.elements.*times.1.01"));
  const AuditResult result = audit(f, x + 3e-6 * (1 + sin(x * 50) / 2));
  EXPECT_EQ(result.verdict, Verdict::different);
  EXPECT_THAT(result.report, testing::Not(ContainsRegex("this.one.(times|plus)")));
}

TEST(Behaviour, RandomNumbersRepeatAndAdvanceOnce) {
  const auto f = [] { return randu({100}) / 3 + 1; };
  set_seed(5);
  const std::vector<double> first = values(f());
  const std::vector<double> second = values(f());
  set_seed(5);
  const AuditResult result = audit(f, from_host(first));
  EXPECT_EQ(result.verdict, Verdict::identical);
  EXPECT_THAT(values(result.digits), Each(Gt(15)));
  EXPECT_EQ(values(f()), second);
}

TEST(Behaviour, ASeedRepeatsAndAnotherCompilesNothing) {
  const Array x = eval(linspace(0.1, 1.0, 300));
  const auto digits = [&](std::uint64_t seed) {
    return values(audit([&] { return (x / 7 + 1e6) - 1e6; }, {.seed = seed}).digits);
  };
  const std::vector<double> first = digits(1);
  EXPECT_EQ(digits(1), first);
  const experimental::Counters counters;
  EXPECT_NE(digits(2), first);
  EXPECT_EQ(counters.compilations(), 0);
}

TEST(Behaviour, NaNAndInfinityMustMatch) {
  const Array x = vector_of({-1.0, 0.0, 2.0, 3.0, infinity, 1e308});
  const auto f = [&] { return log(x * 10) / 3; };
  Array other = log(x * 10) * (1.0 / 3) * (1 + 0x1p-52);
  const AuditResult alike = audit(f, other);
  EXPECT_EQ(alike.verdict, Verdict::rounding);
  EXPECT_THAT(values(alike.digits), Each(Gt(15)));
  for (const auto& [position, value] : {std::pair(0, 0.0), {1, infinity}, {2, not_a_number}, {5, 236.0}}) {
    Array wrong = other;
    wrong(position) = value;
    const AuditResult result = audit(f, wrong);
    EXPECT_EQ(result.verdict, Verdict::different) << result;
    EXPECT_EQ(result.absolute.position, position);
    EXPECT_EQ(result.absolute.size, infinity);
  }
}

TEST(Behaviour, BranchesThatFlipAreNeverCalledRounding) {
  const Array x = eval(linspace(0.11, 0.97, 300));
  const auto pick = [&](const Array& test) { return select(test && x < 0.3, exp(x), cos(x) / 3); };
  const auto f = [&] { return pick(x * 0.7 + x * 0.3 < x); };
  // Other rounding and <= for < give results of one kind.
  for (const Array& test : {x / 10 * 7 + x / 10 * 3 < x, x * 0.7 + x * 0.3 <= x}) {
    const AuditResult result = audit(f, pick(test));
    EXPECT_EQ(result.verdict, Verdict::inconclusive);
    EXPECT_THAT(result.report, ContainsRegex("threshold.or.a.tie"));
  }
  EXPECT_EQ(audit(f, f() + 1e-6).verdict, Verdict::different);

  // The last of the steps is taken or not, as the sum of them happens to round.
  const auto decay = [](const Array& dt) {
    Var t = 0.0;
    Var y = 1.0;
    loop(0, 2000, [&](const Array&) {
      when(t < 1, [&] {
        t += dt;
        y -= dt * y;
      });
    });
    return Array(y);
  };
  const Array dt = vector_of({1e-3, 2e-3, 5e-3});
  const auto integrate = [&] { return arrayfun(decay, dt); };
  EXPECT_NE(audit(integrate, integrate() + 1e-7).verdict, Verdict::rounding);
  EXPECT_EQ(audit([&] { return x == max(x / 3) * 3 || x > 0.5; }, x > 0.6).verdict, Verdict::different);
}

TEST(Behaviour, WorkOnTheHostIsReported) {
  const auto on_the_host = ContainsRegex("ran.on.the.host");
  const Array x = eval(linspace(1.1, 2.3, 100));
  const auto detour = [&] {
    std::vector<double> numbers = (x / 3).to_vector<double>();
    for (double& number : numbers) number = (number + 1e6) - 1e6;
    return from_host(numbers) * 3;
  };
  EXPECT_THAT(audit(detour).report, on_the_host);
  EXPECT_EQ(audit(detour, x).verdict, Verdict::inconclusive);
  EXPECT_EQ(audit(detour, x * 1.1).verdict, Verdict::different);
  EXPECT_THAT(audit([&] { return x / std::sqrt(sum(x).item<double>()); }).report, on_the_host);
  EXPECT_THAT(audit([&] {
                Array y = x / 3;
                {
                  const Borrow<double> loan(y);
                  for (double& number : loan.span()) number = std::exp(number);
                }
                return y;
              }).report,
              on_the_host);

  // Neither steering nor Weft's own reading is arithmetic on the host.
  const auto steered = [&] { return any_of(x > 2).item<bool>() ? x / 3 : x; };
  EXPECT_THAT(audit(steered).report, testing::Not(on_the_host));
  const Array a = eval(randu({8, 8}) + 3 * cast(iota(8) == transpose(iota(8)), f64));
  EXPECT_THAT(audit([&] { return matmul(pinv(a), inv(a)) * det(a); }).report, testing::Not(on_the_host));
}

TEST(Behaviour, SinglePrecisionIsBlamedOnlyWhereItLeftItsMark) {
  const Array u = eval(randu({500}));
  // The plain formula loses as many digits as single precision would, or a few more or less.
  for (const double scale : {1e-7, 3e-8, 1e-8, 3e-9, 1e-9, 3e-10}) {
    const Array x = eval((1 + 9 * u) * scale);
    EXPECT_NE(audit([&] { return expm1(x); }, exp(x) - 1).verdict, Verdict::single) << scale;
    const Array narrow = cast(expm1(cast(x, f32)), f64);
    EXPECT_EQ(audit([&] { return expm1(x) / 3; }, narrow / 3).verdict, Verdict::single) << scale;
  }
  const auto f = [&] { return u * 0.1 + 0.7; };
  EXPECT_THAT(audit(f, u * double{0.1F} + 0.7).report, ContainsRegex("Single.*the.constant.0.1.to.single"));
  EXPECT_NE(audit(f, u * 0.100000001 + 0.7).verdict, Verdict::single);
}

TEST(Behaviour, ALibraryCallAloneIsMeasured) {
  const Array a = eval(randu({30, 30}));
  const Array b = eval(concatenate({a, -flip(a)}));
  const Array c = eval(transpose(b));
  EXPECT_THAT(values(audit([&] { return matmul(a, a); }).digits), Each(Gt(14)));
  const Array ones_in_a_row = eval(ones({60, 20}) / 3 * a(0));
  const AuditResult cancelled = audit([&] { return matmul(c, ones_in_a_row); });
  EXPECT_LT(mean(cancelled.digits).item<double>(), 1);
}

TEST(Behaviour, LargeIntegersCompareExactly) {
  const Array big = eval(iota(4) + (std::int64_t{1} << 60));
  const AuditResult result = audit([&] { return big + 1; }, big + 2);
  EXPECT_EQ(result.verdict, Verdict::different);
  EXPECT_EQ(result.absolute.size, 1);
}

TEST(Behaviour, AResultThatIsAllNoiseIsInconclusive) {
  const Array x = eval(linspace(1.1, 2.3, 100));
  const AuditResult result = audit([&] { return x / 3 * 3.3 - x * 1.1; }, zeros({100}));
  EXPECT_EQ(result.verdict, Verdict::inconclusive) << result;
}

TEST(Behaviour, ARunThatFailsUnderOtherRoundingIsReported) {
  const Array x = eval(linspace(1.1, 2.3, 100));
  const std::vector<double> expected = values(x / 3);
  const auto brittle = [&] {
    Array y = x / 3;
    if (values(y) != expected) throw std::runtime_error("the checksum is wrong");
    return y;
  };
  const AuditResult result = audit(brittle, x);
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
  EXPECT_THAT(result.report, ContainsRegex("the.checksum.is.wrong"));
  EXPECT_THAT(values(result.digits), Each(0));
}

TEST(Behaviour, RefusesWhatItCannotJudge) {
  const Array x = counting({2, 3});
  const auto f = [&] { return x / 3; };
  EXPECT_REFUSED(
      audit(f, transpose(x)), size_mismatch,
      "audit: the function returns shape {2, 3}, but the other result has shape {3, 2}; reshape or");
  EXPECT_REFUSED(audit([&] { return Array(x); }), invalid_argument, "computes nothing on a device");
  EXPECT_REFUSED(audit({}), invalid_argument, "the function is empty");
  double drift = 0;
  EXPECT_REFUSED(audit([&] { return x + ++drift; }), invalid_argument, "another result each time");
  EXPECT_REFUSED(audit([&] { return audit(f).digits; }), unsupported, "inside arrayfun or another audit");
  EXPECT_REFUSED(audit([&] { return x(7) / 3; }), out_of_bounds, "7");
  EXPECT_EQ(audit([] { return zeros({0, 3}) / 3; }, zeros({0, 3})).verdict, Verdict::identical);
  EXPECT_EQ(audit(f, reshape(f(), {2, 3, 1})).verdict, Verdict::identical);
}

}  // namespace
}  // namespace weft::test

// When a function is traced again, and when it is not: assumptions, and the cache of traces.
#include <gtest/gtest.h>
#include <weft/frontend/assumptions.h>

#include "frontend/trace_cache.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

namespace frontend = detail::frontend;
using frontend::Assumption;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Assumption is_positive{.kind = 1};
constexpr Assumption is_small{.kind = 2};

/// Clamps the elements to the range from 0 to 10, and returns the kinds of the assumptions that failed.
std::vector<std::uint32_t> clamp_assuming(const Array& x, std::vector<double>& result) {
  frontend::Assumptions assumptions;
  const auto clamp = [&](const Array& v) {
    const Array low = assumptions.assume(is_positive, v >= 0) ? v : maximum(v, 0.0);
    return assumptions.assume(is_small, v <= 10) ? low : minimum(low, 10.0);
  };
  std::vector<std::uint32_t> failed;
  assumptions.retry([&] { result = values(arrayfun(clamp, x)); },
                    [&](const Assumption& which) { failed.push_back(which.kind); });
  return failed;
}

TEST(Assumptions, OnlyThoseThatFailAreGivenUp) {
  std::vector<double> result;
  EXPECT_THAT(clamp_assuming(vector_of({1.0, 2.0}), result), IsEmpty());
  EXPECT_THAT(result, ElementsAre(1, 2));
  EXPECT_THAT(clamp_assuming(vector_of({1.0, 20.0}), result), ElementsAre(2));
  EXPECT_THAT(result, ElementsAre(1, 10));
  EXPECT_THAT(clamp_assuming(vector_of({-1.0, 5.0, 20.0}), result), ElementsAre(1, 2));
  EXPECT_THAT(result, ElementsAre(0, 5, 10));
}

TEST(Assumptions, ARetryDrawsTheSameNumbers) {
  const auto draw = [](double limit) {
    set_seed(7);
    frontend::Assumptions assumptions;
    std::vector<double> result;
    const auto f = [&](const Array&) {
      Array u = randu({});
      (void)assumptions.assume(is_small, u < limit);
      return u;
    };
    assumptions.retry([&] { result = values(arrayfun(f, iota(50))); });
    EXPECT_EQ(assumptions.allows(is_small), limit >= 1);
    return result;
  };
  EXPECT_EQ(draw(0.5), draw(1));
}

TEST(Assumptions, AreDecidedAtOnceOutsideAKernel) {
  const frontend::Assumptions assumptions;
  EXPECT_FALSE(assumptions.assume(is_positive, vector_of({1.0, -1.0}) > 0));
  EXPECT_TRUE(assumptions.assume(is_positive, vector_of({1.0, 2.0}) > 0));
}

TEST(Assumptions, TheNumberOfResultsIsLearnedFromTheTrace) {
  const std::array<Operand, 1> arguments{vector_of({1.0, 2.0})};
  const std::vector<Array> results = frontend::map_function(
      [](std::span<const Array> x) { return std::vector<Array>{x[0] + 1, x[0] * 5}; }, arguments, 1);
  ASSERT_EQ(results.size(), 2);
  EXPECT_THAT(values(results[1]), ElementsAre(5, 10));
}

/// Calls `f(element, captured)` as a front end would, and counts the traces.
class Caller {
 public:
  using Function = std::function<Array(const Array&, const Array&)>;
  explicit Caller(Function f) : f_(std::make_shared<Function>(std::move(f))) {}

  std::vector<double> operator()(const Array& x, const Array& captured) {
    frontend::Fingerprint print;
    print.add_identity(f_);
    print.add(x.node());
    print.add(captured.node());
    frontend::CachedTrace cached(std::move(print));
    const auto is_current = [&](const std::any& notes) { return std::any_cast<int>(notes) == version; };
    if (const auto results = cached.replay(is_current)) return values(results->front());
    ++traces;
    const std::array<Operand, 1> arguments{x};
    const std::vector<Array> results =
        frontend::map_function([&](std::span<const Array> v) { return std::vector{(*f_)(v[0], captured)}; },
                               arguments, 1, cached.recording());
    cached.keep(version);
    return values(results.front());
  }

  int traces = 0;
  /// Stands for what no fingerprint covers.
  int version = 0;

 private:
  std::shared_ptr<Function> f_;
};

TEST(TraceCache, ReplaysWithOtherBuffersUntilTheHostKnowsSomethingElse) {
  Caller call([](const Array& x, const Array& factor) { return x * factor; });
  EXPECT_THAT(call(vector_of({1.0, 2.0}), 3.0), ElementsAre(3, 6));
  EXPECT_THAT(call(vector_of({4.0, 5.0}), 3.0), ElementsAre(12, 15));
  EXPECT_EQ(call.traces, 1);
  EXPECT_THAT(call(vector_of({4.0, 5.0}), 2.0), ElementsAre(8, 10));
  EXPECT_THAT(call(vector_of({4.0, 5.0, 6.0}), 2.0), ElementsAre(8, 10, 12));
  EXPECT_EQ(call.traces, 3);
  ++call.version;
  EXPECT_THAT(call(vector_of({1.0, 2.0}), 3.0), ElementsAre(3, 6));
  EXPECT_EQ(call.traces, 4);
}

TEST(TraceCache, AFailedCheckIsReportedByANewTrace) {
  Caller call([](const Array& k, const Array& table) { return table(k); });
  EXPECT_THAT(call(vector_of({1, 0}), vector_of({7.0, 8.0})), ElementsAre(8, 7));
  EXPECT_REFUSED(call(vector_of({1, 2}), vector_of({7.0, 8.0})), out_of_bounds, "element 1");
  EXPECT_EQ(call.traces, 2);
}

TEST(TraceCache, KeepsNoTraceThatReadsABufferOrDrawsRandomNumbers) {
  Caller reading([](const Array& x, const Array& table) { return x * table.to_vector<double>().front(); });
  EXPECT_THAT(reading(vector_of({1.0, 2.0}), vector_of({2.0, 0.0})), ElementsAre(2, 4));
  EXPECT_THAT(reading(vector_of({1.0, 2.0}), vector_of({3.0, 0.0})), ElementsAre(3, 6));

  Caller drawing([](const Array& x, const Array&) { return x + randu({}); });
  EXPECT_NE(drawing(vector_of({1.0, 2.0}), 0.0), drawing(vector_of({1.0, 2.0}), 0.0));
}

}  // namespace
}  // namespace weft::test

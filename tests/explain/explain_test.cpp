// What `explain` says, the log of kernels, and fast arithmetic as part of the caches' keys.
#include "weft/explain.h"

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>
#include <thread>

#include "support/arrays.h"

namespace weft::test {
namespace {

using Step = Explanation::Step;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

bool on_cpu() { return Device::current().id() == "cpu"; }

std::string at(int line) { return fmt::format("explain_test.cpp:{}", line); }

Step only_step(const Explanation& explanation) {
  EXPECT_EQ(explanation.steps.size(), 1) << explanation;
  return explanation.steps.at(0);
}

/// EXPECT_EXIT starts a new process, which runs the test again from its start with this one's disk cache.
class Processes : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

[[noreturn]] void print_and_exit(const std::string& text) {
  std::cerr << text;
  std::exit(0);
}

TEST(Explain, ListsTheFusedLinesTypesBytesAndFlags) {
  const Array a = counting({1000});
  const int first = __LINE__ + 2;
  const auto work = [&] {
    const Array root = sqrt(a + 0.5);
    return cast(root * a, f32);
  };
  const Explanation explanation = explain(work);
  const Step step = only_step(explanation);
  ASSERT_EQ(step.source.size(), 2);
  EXPECT_EQ(step.source[0].line, first);
  EXPECT_THAT(step.source[0].operations, ElementsAre("load", "add", "sqrt"));
  EXPECT_EQ(step.source[1].line, first + 1);
  EXPECT_THAT(step.source[1].operations, ElementsAre("mul", "cast"));
  EXPECT_THAT(step.types, ElementsAre(f32, f64));
  EXPECT_EQ(step.arithmetic, "strict");
  EXPECT_EQ(step.device, Device::current().id());
  EXPECT_THAT(step.schedule, testing::StartsWith("1000 elements; "));
  EXPECT_THAT(step.schedule, HasSubstr(on_cpu() ? "lanes along axis 0" : "groups of"));
  EXPECT_THAT(step.compiler, testing::ContainsRegex(on_cpu() ? "-mcpu=" : "-cl-std=CL1.2|--fmad=false"));
  EXPECT_EQ(step.bytes_read, 8000);
  EXPECT_EQ(step.bytes_written, 4000);
  EXPECT_GT(step.seconds, 0);
  EXPECT_GT(step.compile_seconds, 0);
  EXPECT_THAT(step.notes, IsEmpty());
  EXPECT_THAT(step.code, IsEmpty());
  EXPECT_THAT(to_string(explanation), HasSubstr(at(first) + "  load add sqrt\n"));
  EXPECT_THAT(to_string(explanation), HasSubstr("8 kB read, 4 kB written"));
  EXPECT_THAT(to_string(explanation), HasSubstr(step.compiler));
}

TEST(Explain, GivesTheLineAndBytesOfAScanInBlocks) {
  const Array a = counting({5000});
  // The CPU sums so short a line in one pass.
  const int line = __LINE__ + 1;
  const Explanation explanation = explain([&] { return on_cpu() ? cumprod(a) : cumsum(a); });
  std::int64_t read = 0;
  std::int64_t written = 0;
  for (const Step& step : explanation.steps) {
    EXPECT_THAT(step.source, Contains(testing::Field(&Explanation::Line::line, line)));
    read += step.bytes_read;
    written += step.bytes_written;
  }
  // It is read for the blocks' totals and for the result. On the CPU it is also within reach of the kernel of
  // the carries.
  const int carries = on_cpu() ? 1000 : 2000;
  EXPECT_NEAR(read, on_cpu() ? 120'000 : 80'000, carries);
  EXPECT_NEAR(written, 40'000, carries);
  EXPECT_THAT(to_string(explanation), HasSubstr(" 1 element; "));
}

TEST(Explain, CountsOnlyThePartOfAnArrayThatIsRead) {
  const Array a = counting({1000});
  EXPECT_EQ(only_step(explain([&] { return a(range(10, 20)) + 1; })).bytes_read, 80);
}

TEST(Explain, ACachedKernelHasItsCodeAndItsOwnLines) {
  const Array a = counting({50});
  const Step fresh = only_step(explain([&] { return sqrt(a) / a; }, {.code = true}));
  const Step cached = only_step(explain([&] { return sqrt(a) / a; }, {.code = true}));
  EXPECT_EQ(cached.origin, "memory");
  EXPECT_EQ(cached.compile_seconds, 0);
  EXPECT_EQ(cached.source.at(0).line, fresh.source.at(0).line + 1);
  EXPECT_THAT(cached.code, HasSubstr("sqrt"));
  EXPECT_EQ(cached.code, fresh.code);
}

TEST(Explain, NamesGathersAndStridesByLine) {
  const Array a = counting({100000});
  const Array order = eval(iota(1000) * 7919 % 1000);
  const int line = __LINE__ + 1;
  const auto gather = [&](const Array& k) { return a(k); };
  const auto stride = [&](const Array& k) { return a(k * 100); };
  EXPECT_THAT(explain([&] { return arrayfun(gather, order); }).steps.back().notes,
              ElementsAre(testing::AllOf(testing::StartsWith("gather at "), HasSubstr(at(line)))));
  EXPECT_THAT(only_step(explain([&] { return arrayfun(stride, iota(1000)); })).notes,
              ElementsAre(HasSubstr(at(line + 1) + ": neighbouring elements read values 100 apart")));
}

TEST(Explain, NamesScratchMemory) {
  const Array lengths = vector_of<std::int64_t>({3, 500, 7});
  const int line = __LINE__ + 1;
  const auto middle = [](const Array& n) { return eval(sqrt(cast(iota(n), f64)))(n / 2); };
  const Step step = only_step(explain([&] { return arrayfun(middle, lengths); }));
  EXPECT_THAT(step.notes, Contains(testing::AllOf(HasSubstr("scratch memory: "), HasSubstr(at(line)))));
  EXPECT_THAT(step.notes, Contains(HasSubstr("outgrew its scratch memory")));
}

TEST(Explain, NamesRepeatedCompilationAndManySmallRuns) {
  const Explanation resized = explain([] {
    for (int n = 10; n < 210; ++n) eval(-abs(counting({n})));
  });
  ASSERT_EQ(resized.steps.size(), 2);
  EXPECT_THAT(resized.steps[0].notes, IsEmpty());
  EXPECT_EQ(resized.steps[1].runs, 199);
  EXPECT_THAT(resized.steps[1].notes,
              ElementsAre(HasSubstr("compiled again"), HasSubstr("it ran 199 times")));

  const Array a = counting({10});
  const Explanation unrolled = explain([&] {
    for (int length = 1; length <= 5; ++length) {
      Array b = a;
      for (int k = 0; k < length; ++k) b = b * a - 0.5;
      eval(b);
    }
  });
  EXPECT_THAT(unrolled.steps.back().notes, ElementsAre(HasSubstr("5 kernels were compiled for these lines")));
}

TEST(Explain, ListsLibraryCalls) {
  if (!on_cpu()) return;
  const Array a = counting({64, 32});
  const Array b = counting({32, 16});
  const Step product = only_step(explain([&] { return matmul(a, b); }));
  EXPECT_EQ(product.name, "matrix product");
  EXPECT_EQ(product.source.at(0).line, __LINE__ - 2);
  EXPECT_EQ(product.schedule, "64 x 32 x 16");
  EXPECT_EQ(product.bytes_written, 64 * 16 * 8);
  EXPECT_THAT(product.compiler, HasSubstr("OpenBLAS"));
  const auto names = [](const char* name) { return Contains(testing::Field(&Step::name, name)); };
  EXPECT_THAT(explain([&] { return fft(a); }).steps, names("Fourier transform"));
  EXPECT_THAT(explain([&] { return sort(counting({10000})); }).steps, names("sort"));
  EXPECT_THAT(explain([&] { return svd(a); }).steps, names("SVD"));
}

TEST(Explain, NestsAndSeesOnlyItsOwnThreadAndEndsWithAnError) {
  const Array a = counting({10});
  Explanation inner;
  const Explanation outer = explain([&] {
    std::jthread([&] { eval(a + 1); }).join();
    EXPECT_REFUSED(explain([&] { return a + counting({3}); }), size_mismatch, "3");
    inner = explain([&] { return a + 1; });
  });
  EXPECT_EQ(only_step(inner).runs, 1);
  EXPECT_EQ(only_step(outer).runs, 1);
  EXPECT_THAT(to_string(explain([&] { return eval(a); })), HasSubstr("Nothing ran"));
  const auto traced = [](const Array& x) { return x + explain([&] { return x; }).steps.size(); };
  EXPECT_REFUSED(arrayfun(traced, a), tracing, "put explain around the arrayfun");
}

TEST_F(Processes, TheLogHasAParagraphThenALineForEachRun) {
  const auto work = [] {
    for (int k = 0; k < 2; ++k) eval(floor(counting({10})));
    print_and_exit("end");
  };
  setenv("WEFT_LOG", "kernels", 1);
  EXPECT_EXIT(work(), testing::ExitedWithCode(0),
              "weft kernels: 1. kernel on .*explain_test.cpp:[0-9]+  load floor\n.*compiler .*"
              "weft kernels: 1. again: [^\n]* 80 B read, 80 B written\nend");
  unsetenv("WEFT_LOG");
}

/// The product rounds to 1, unless it is fused with the subtraction.
struct Residual {
  Array x = vector_of({1 + 0x1p-30, 1.0});
  Array y = vector_of({1 - 0x1p-30, 1.0});
  double value = 1;
  Step step;

  explicit Residual(bool fast) {
    const FastScope scope(fast);
    const Array residual = x * y - 1;
    step = only_step(explain([&] { return eval(residual); }, {.code = true}));
    value = values(residual)[0];
  }
};

TEST_F(Processes, FastCodeIsOtherCodeInMemoryAndOnDisk) {
  std::string summary;
  for (const bool fast : {false, true, false, true}) {
    const Residual r(fast);
    const bool fused = testing::Value(r.step.code, testing::ContainsRegex("vfm|fml|fma\\("));
    summary += fmt::format("{} {} {} {}; ", r.step.origin, r.step.arithmetic, fused, r.value / 0x1p-60);
  }
  constexpr auto expected =
      "{0} strict false 0; {0} fast true -1; memory strict false 0; memory fast true -1; ";
  EXPECT_EXIT(print_and_exit(summary), testing::ExitedWithCode(0), fmt::format(expected, "disk"));
  EXPECT_THAT(summary, testing::AnyOf(fmt::format(expected, "compiler"), fmt::format(expected, "disk")));
}

TEST(Explain, AKernelMayMixBothModes) {
  const Array a = counting({10});
  const Array quick = [&] {
    const FastScope fast;
    return a * a + 1;
  }();
  EXPECT_EQ(only_step(explain([&] { return quick * 3; })).arithmetic, "mixed");
}

// OpenCL devices may take as few as 128 arguments.
TEST(ManyArrays, AFunctionMayCaptureMoreThanADeviceCanPass) {
  std::vector<Array> arrays;
  arrays.reserve(300);
  for (int k = 0; k < 300; ++k) arrays.push_back(from_host(std::vector<double>(2 + k % 3, k)));
  const auto add_up = [&](const Array& i) {
    Array total = i;
    for (const Array& array : arrays) total = total + array(i);
    return total;
  };
  EXPECT_THAT(values(arrayfun(add_up, iota(2))), ElementsAre(44850, 44851));
  EXPECT_REFUSED(arrayfun(add_up, iota(3)), out_of_bounds, "element 2");
}

}  // namespace
}  // namespace weft::test

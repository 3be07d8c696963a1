// Memory that small results hold, writes from several threads, and expressions of great depth.
#include <pthread.h>

#include <thread>

#include "on_threads.h"
#include "support/arrays.h"
#include "support/environment.h"
#include "weft/counters.h"

namespace weft::test {
namespace {

using testing::Each;

std::int64_t live_bytes(const experimental::Counters& counters) {
  return counters.allocated_bytes() - counters.temporary_bytes();
}

TEST(SmallResults, DoNotKeepTheirParentsAlive) {
  constexpr std::int64_t side = 512;
  constexpr std::int64_t parent_bytes = side * side * 8;
  const std::array<UnaryFunction, 4> probes{
      [](const Array& u) { return u(5, all); }, [](const Array& u) { return 2 * diag(u + 1); },
      [](const Array& u) { return u(vector_of({1, 2})); }, [](const Array& u) { return sum(u, {1}); }};
  const experimental::Counters counters;
  std::vector<Array> kept;
  for (int step = 0; step < 12; ++step) {
    const Array u = from_host(std::vector<double>(side * side, step), {side, side});
    kept.push_back(probes.at(step % probes.size())(u));
    EXPECT_LT(live_bytes(counters), 3 * parent_bytes) << step;
  }
  EXPECT_GT(Device::current().available_memory(), 0);
  EXPECT_LT(live_bytes(counters), parent_bytes / 10);
  EXPECT_THAT(values(kept[4]), Each(4));
  EXPECT_THAT(values(kept[9]), Each(20));
}

TEST(SmallResults, StillFuseIntoAnExpression) {
  const Array a = counting({100, 1000});
  const experimental::Counters counters;
  for (int j = 0; j < 10; ++j) EXPECT_EQ(sum(a(all, j + 1) - a(all, j)).item<double>(), 10'000);
  EXPECT_EQ(counters.launches(), 10);
}

TEST(Threads, FillTheirOwnPartsOfOneArray) {
  const Array source = counting({8, 200});
  Array columns = zeros({8, 200});
  Var elements = zeros({200});
  on_threads([&](int first) {
    for (int j = first; j < 200; j += thread_count) {
      columns(all, j) += source(all, j);
      elements(j) = j;
      EXPECT_EQ(columns.numel(), 1600);
    }
  });
  EXPECT_EQ(values(columns), values(source));
  EXPECT_EQ(values(elements), values(counting({200})));
}

TEST(Threads, LoseNoUpdateOfTheSameElements) {
  Array scalar = 0.0;
  Array whole = counting({2});
  Array part = counting({2});
  const std::array<std::function<void()>, 3> updates{[&] { scalar += 1; }, [&] { whole += 1; },
                                                     [&] { part(0) += 1; }};
  for (const std::function<void()>& update : updates) {
    on_threads([&](int /*thread*/) {
      for (int done = 0; done < 2000;) {
        try {
          update();
          ++done;
        } catch (const Error& error) {
          ASSERT_THAT(error.what(), testing::HasSubstr("another thread"));
        }
      }
    });
  }
  for (const Array& total : {scalar, whole, part}) EXPECT_EQ(total(0).item<int>(), thread_count * 2000);
}

TEST(Threads, MayTakeTurnsWithOneArray) {
  Array total = counting({2});
  for (int turn = 0; turn < 4; ++turn) {
    std::jthread([&] { total += 1; }).join();
    total(0) += 1;
    total *= 2;
  }
  EXPECT_EQ(values(total), (std::vector{60.0, 46.0}));
}

TEST(LongExpressions, NeedNoDeepStack) {
  if (Device::current().id() != "reference") GTEST_SKIP() << "compilers take minutes";
  constexpr int terms = 20'000;
  const auto chain = [](Array x) {
    for (int k = 0; k < terms; ++k) x = k % 2 == 0 ? x + 2 : flip(x) - 1;
    return x;
  };
  EXPECT_THAT(values(chain(zeros({4}))), Each(terms / 2));
  EXPECT_THAT(values(arrayfun([&](const Array& x) { return chain(x); }, zeros({4}, i64))), Each(terms / 2));
  EXPECT_THAT(values(arrayfun([&](const Array& x) { return chain(x + zeros({3})); }, zeros({4}))),
              Each(terms / 2));
}

TEST(LongExpressions, RunFromAThreadWithASmallStack) {
  if (Device::current().id() != "cpu" || !full_run()) GTEST_SKIP() << "slow, and only for cpu";
  const auto work = [](void* /*unused*/) -> void* {
    // Each number is an argument, which the loop over the elements keeps in every lane.
    const auto chain = [](Array x) {
      for (int k = 0; k < 4000; ++k) x = x * 0.5 + 1;
      return x;
    };
    EXPECT_THAT(values(arrayfun(chain, counting({40}))), Each(2));
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 200 << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, work, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace weft::test

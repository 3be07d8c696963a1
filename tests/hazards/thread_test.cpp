// Threads that meet in every part that they share. ThreadSanitizer is the sharper judge of these.
#include <fmt/core.h>

#include <thread>

#include "on_threads.h"
#include "runtime/backend.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

TEST(Threads, ReadWriteAndWaitForCopiesOfOneArray) {
  for (int round = 0; round < 20; ++round) {
    const Array lazy = sqrt(square(counting({200, 100})));
    const Array list = iota(50) * 2 + 1;
    on_threads([&](int k) {
      Array own = lazy;
      const Array column = own(all, k);
      own(all, k) = column + 1;
      if (k % 2 == 0) Device::current().wait();
      EXPECT_EQ(own(7, k).item<int>() - lazy(7, k).item<int>(), 1);
      EXPECT_EQ(values(lazy(list)).back(), 99);
    });
  }
}

TEST(Threads, KeepTheirOwnErrorsLocalsAndRandomNumbers) {
  const Array table = counting({100});
  std::array<double, 4> draws{};
  on_threads([&](int k) {
    const auto last_of_a_local = [&](const Array& n) {
      Var local = table(range(0, n));
      local(0) = 0.0;
      return Array(local(n - 1));
    };
    EXPECT_EQ(max(arrayfun(last_of_a_local, iota(70 + k) + 1)).item<int>(), 69 + k);
    EXPECT_REFUSED(arrayfun(last_of_a_local, iota(200) + 1 + k), out_of_bounds,
                   fmt::format("element {},", 100 - k));
    draws.at(k) = randu({2})(0).item<double>();
  });
  std::ranges::sort(draws);
  EXPECT_EQ(std::ranges::adjacent_find(draws), draws.end());
}

TEST(Threads, SortAndTransformWithTheHostsLibraries) {
  if (Device::current().id() != "cpu" || !runtime::has_plugin("fftw"))
    GTEST_SKIP() << "only for the cpu's libraries";
  constexpr std::int64_t n = 1 << 17;  // Long enough for both to use threads of their own.
  const Array falling = flip(counting({n}));
  on_threads([&](int k) {
    EXPECT_EQ(sort(falling)(k).item<int>(), k);
    EXPECT_EQ(real(fft(ones({n >> (k % 2)})))(0).item<int>(), n >> (k % 2));
  });
}

}  // namespace
}  // namespace weft::test

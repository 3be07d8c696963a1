// Memory stays bounded over long runs, and running out of it is an error like any other.
#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <fstream>
#include <list>
#include <map>

#include "hazards/fresh_process.h"
#include "platform/host_memory.h"
#include "runtime/compile.h"
#include "support/arrays.h"
#include "support/environment.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

constexpr std::int64_t mebibyte = 1 << 20;

/// A figure of /proc/self/status, in bytes.
std::int64_t process_bytes(std::string_view key) {
  std::ifstream file("/proc/self/status");
  std::string word;
  while (file >> word && word != key) {
  }
  file >> word;
  return std::stoll(word) * 1024;
}

/// How much more the heap and the mapped machine code hold after `measured` steps, which follow `warm_up`
/// others.
std::int64_t growth_over(int warm_up, int measured, const std::function<void(int)>& step) {
  const auto held = [] {
    Device::current().wait();
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd) + process_bytes("VmLib:");
  };
  alarm(1800);
  for (int k = 0; k < warm_up; ++k) step(k);
  const std::int64_t before = held();
  for (int k = warm_up; k < warm_up + measured; ++k) step(k);
  const std::int64_t growth = held() - before;
  fmt::print("{} steps added {} bytes; the resident peak is {} MiB\n", measured, growth,
             process_bytes("VmHWM:") / mebibyte);
  return growth;
}

TEST(Bounded, OverAMillionSmallOperations) {
  in_fresh_process([] {
    const int steps = full_run() ? 250'000 : 4000;
    Array x = counting({8});
    const auto step = [&](int k) {
      x = arrayfun([&](const Array& y) { return y + x(k % 8) * 0; }, x + 1);
      x(k % 8) += 1;
      (void)sum(counting({1 + k % 500})).item<double>();
    };
    EXPECT_LT(growth_over(1000, steps, step), 64 * 1024);
    EXPECT_EQ(sum(x).item<double>(), 28 + 9.0 * (1000 + steps));
  });
}

TEST(Bounded, ADroppedKernelLeavesNoCodeBehind) {
  in_fresh_process([] {
    if (Device::current().id() != "cpu") return;  // A driver's compiler keeps what it likes.
    const auto step = [](int number) {
      TestKernel k;
      k.store(k.output<std::int64_t>(1), k.integer(0), k.integer(number));
      const std::int64_t before = process_bytes("VmLib:");
      const runtime::Compiled compiled =
          runtime::compile(*k.context, k.kernel, {&k.context->cancellations(), k.context->cancellations()});
      EXPECT_GT(process_bytes("VmLib:"), before);
    };
    EXPECT_LT(growth_over(50, 300, step), 300 * 100);
  });
}

TEST(Bounded, OverTenThousandKernels) {
  if (!full_run()) GTEST_SKIP() << "slow";
  in_fresh_process([] {
    if (Device::current().id() != "cpu") return;
    const Array start = vector_of<std::int64_t>({1, 2});
    const auto step = [&](int number) {
      Array x = start;
      std::int64_t expected = 2;
      for (int bit = 0; bit < 14; ++bit) {
        x = (number >> bit & 1) != 0 ? x + start : x * start;
        expected = (number >> bit & 1) != 0 ? expected + 2 : expected * 2;
      }
      EXPECT_EQ(x(1).item<std::int64_t>(), expected);
    };
    const experimental::Counters counters;
    EXPECT_LT(growth_over(2000, 8000, step), mebibyte);
    EXPECT_EQ(counters.compilations(), 10'000);
  });
}

/// Each thread takes addresses when it starts, so a cap leaves the same room only for the same number.
void use_two_threads() {
  setenv("WEFT_THREADS", "2", 1);
  setenv("POCL_MAX_PTHREAD_COUNT", "2", 1);
}

/// As `ulimit -v`, with this much more than the process has now.
void cap_addresses(std::int64_t room) {
  const auto bytes = static_cast<rlim_t>(process_bytes("VmSize:") + room);
  const rlimit limit{bytes, bytes};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST(Capped, ArraysCopiesAndLocalsAreRefusedAndWorkGoesOn) {
  in_fresh_process([] {
    use_two_threads();
    constexpr std::int64_t count = 4 * mebibyte;
    const auto filled = [](double value) { return eval(full({count}, value)); };
    std::vector<Array> kept{filled(0)};
    const bool on_cpu = Device::current().id() == "cpu";
    cap_addresses((on_cpu ? 400 : 900) * mebibyte);
    EXPECT_REFUSED(
        [&] {
          while (kept.size() < 100) kept.push_back(filled(0));
        }(),
        out_of_memory, "33554432 bytes are needed");
    EXPECT_GE(kept.size(), 4);
    if (on_cpu) {
      EXPECT_REFUSED(values(kept.front()), out_of_memory, "out of memory on the host");
    }
    const auto with_local = [](const Array& n) {
      Var local = zeros({n});
      local(n / 2) = 1;
      return Array(local(n / 3));
    };
    EXPECT_REFUSED(arrayfun(with_local, vector_of({count * 4})), out_of_memory, "local array");
    EXPECT_EQ(sum(counting({5}) * 3).item<double>(), 30);

    // What is released lies idle in the pool, in blocks of another size.
    kept.resize(1);
    EXPECT_EQ(eval(iota(2 * count))(count).item<std::int64_t>(), count);
    EXPECT_EQ(values(kept.front()).size(), count);
  });
}

// Left to themselves, OpenBLAS would try for ever, and FFTW would abort.
TEST(Capped, LibrariesAreRefusedToo) {
  in_fresh_process([] {
    use_two_threads();
    if (Device::current().id() != "cpu" || !runtime::has_plugin("openblas") || !runtime::has_plugin("fftw"))
      return;
    const Array prime = eval(ones({2'000'003}, c128));
    const Array square = eval(ones({300, 300}));
    cap_addresses(200 * mebibyte);
    EXPECT_REFUSED(matmul(square, square), out_of_memory, "OpenBLAS needs");
    EXPECT_REFUSED(fft(prime), out_of_memory, "FFTW needs");
    EXPECT_THAT(values(real(fft(ones({2})))), ElementsAre(2, 0));
  });
}

TEST(Overcommit, BlocksThatNothingHasWrittenCountToo) {
  in_fresh_process([] {
    if (Device::current().id() != "cpu") return;
    // Linux grants each of these. None is touched, so the test takes no memory. Other processes change what
    // is available meanwhile, so it is read before and after.
    const std::int64_t before = Device::current().available_memory();
    const auto block = static_cast<std::size_t>(before / 8);
    runtime::Context& device = Device::current().context();
    std::list<runtime::Buffer> blocks;
    EXPECT_REFUSED(
        [&] {
          while (blocks.size() < 1000) blocks.emplace_back(device, block);
        }(),
        out_of_memory, "bytes are needed");
    const auto granted = static_cast<std::int64_t>(blocks.size() * block);
    blocks.clear();
    const std::int64_t after = Device::current().available_memory();
    EXPECT_GT(granted, std::min(before, after) / 5 * 3);
    EXPECT_LT(granted, std::max(before, after) / 5 * 6);
    EXPECT_EQ(runtime::Buffer(device, block).bytes(), block);
  });
}

/// The total and the available mebibytes that these files of /proc and /sys leave, on a machine with 900
/// free.
std::vector<std::int64_t> mebibytes_under(std::map<std::string, std::string> files) {
  const TemporaryFolder root;
  files.emplace("proc/meminfo", "MemFree: 1 kB\nMemAvailable: 819200 kB\nSwapFree: 102400 kB");
  for (const auto& [name, text] : files) {
    fs::create_directories((root.path() / name).parent_path());
    std::ofstream(root.path() / name) << text << '\n';
  }
  const platform::MemoryFigures figures = platform::host_memory(root.path());
  constexpr std::int64_t reserve = 64;
  return {figures.total / mebibyte, figures.available / mebibyte + reserve};
}

TEST(ControlGroups, OfEitherVersionNarrowTheMachine) {
  const auto mebibytes = [](std::int64_t count) { return std::to_string(count * mebibyte); };
  EXPECT_THAT(mebibytes_under({}), ElementsAre(testing::Gt(900), 900));
  EXPECT_THAT(mebibytes_under({{"proc/self/cgroup", "0::/jobs/mine"},
                               {"sys/fs/cgroup/jobs/mine/memory.max", "max"},
                               {"sys/fs/cgroup/jobs/memory.max", mebibytes(500)},
                               {"sys/fs/cgroup/jobs/memory.current", mebibytes(400)},
                               {"sys/fs/cgroup/jobs/memory.stat",
                                "inactive_file " + mebibytes(30) + "\nactive_file " + mebibytes(20)}}),
              ElementsAre(500, 150));
  // A container sees its own group at the top, under the host's name for it.
  EXPECT_THAT(
      mebibytes_under({{"proc/self/cgroup", "5:cpu:/\n4:memory:/containers/mine\n0::/"},
                       {"sys/fs/cgroup/memory/memory.limit_in_bytes", mebibytes(600)},
                       {"sys/fs/cgroup/memory/memory.usage_in_bytes", mebibytes(300)},
                       {"sys/fs/cgroup/memory/memory.stat", "total_inactive_file " + mebibytes(100)}}),
      ElementsAre(600, 400));
}

}  // namespace
}  // namespace weft::test

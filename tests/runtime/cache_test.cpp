#include <cmath>
#include <fstream>

#include "mock_device.h"
#include "processes.h"
#include "runtime/disk_cache.h"
#include "runtime/kernel_cache.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/kernels.h"
#include "weft/counters.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using experimental::Counters;
using ir::Op;

/// Computes a * b + offset, where the offset is part of the structure.
double multiply(const MockDevice& device, double a, double b, int offset = 0, std::uint32_t site = 0) {
  TestKernel k(*device.context);
  k.site = site;
  const std::uint32_t result = k.output<double>(1);
  const ir::Value first = k.argument(a);
  const ir::Value product = k.mul(first, k.argument(b));
  k.store(result, k.integer(0), offset == 0 ? product : k.add(product, k.number(f64, offset)));
  EXPECT_FALSE(k.launch());
  return k.contents<double>(result)[0];
}

/// The params that the latest kernel reads.
std::vector<std::uint64_t> params_read(const MockDevice& device) {
  std::vector<std::uint64_t> numbers;
  for (const ir::Inst& inst : device.compiled.back().insts) {
    if (inst.op == Op::param) numbers.push_back(inst.imm);
  }
  return numbers;
}

TEST(Specialise, BakesThenBoundsThenAssumesNothing) {
  const MockDevice& device = MockDevice::make();
  EXPECT_EQ(multiply(device, 2, 3), 6);
  EXPECT_THAT(params_read(device), testing::IsEmpty());

  EXPECT_EQ(multiply(device, 2, 4), 8);
  EXPECT_EQ(multiply(device, 2, 1000), 2000);
  EXPECT_THAT(params_read(device), testing::ElementsAre(1));
  EXPECT_EQ(device.compiled.back().params[1].low, 1);
  EXPECT_EQ(device.compiled.size(), 2);

  EXPECT_TRUE(std::signbit(multiply(device, 2, -0.0)));
  EXPECT_EQ(multiply(device, 0.5, 1e300), 5e299);
  EXPECT_THAT(params_read(device), testing::ElementsAre(0, 1));
  EXPECT_FALSE(device.compiled.back().params[1].bounded);
  EXPECT_EQ(device.compiled.size(), 3);
}

TEST(Specialise, NeverBakesWhatIsNotWhole) {
  for (const double odd : {0.5, -0.0, HUGE_VAL, std::nan("")}) {
    const MockDevice& device = MockDevice::make();
    multiply(device, odd, 3);
    EXPECT_EQ(multiply(device, 4, 3), 12);
    EXPECT_EQ(device.compiled.size(), 1);
  }
}

TEST(Specialise, MergesParamsOnlyWhileTheyAreEqual) {
  const MockDevice& device = MockDevice::make();
  for (const double n : {3, 4, 5}) EXPECT_EQ(multiply(device, n, n), n * n);
  EXPECT_THAT(params_read(device), testing::ElementsAre(0, 0));
  EXPECT_EQ(multiply(device, 5, 6), 30);
}

TEST(MemoryCache, IgnoresSites) {
  const MockDevice& device = MockDevice::make();
  for (const std::uint32_t site : {1, 2}) multiply(device, 2, 3, 0, site);
  EXPECT_EQ(device.compiled.size(), 1);
}

TEST(MemoryCache, DropsTheLeastRecentlyUsed) {
  const MockDevice& device = MockDevice::make();
  constexpr int others = runtime::KernelCache::max_structures;
  for (int offset = 1; offset <= others; ++offset) {
    multiply(device, 2, 3);
    multiply(device, 2, 3, offset);
  }
  EXPECT_EQ(device.compiled.size(), others + 1);
  EXPECT_EQ(multiply(device, 2, 3, 1), 7);
  EXPECT_EQ(device.compiled.size(), others + 2);
}

TEST(MemoryCache, TriesAgainAfterAFailedCompilation) {
  MockDevice& device = MockDevice::make();
  device.loads_to_fail = 1;
  EXPECT_THAT([&] { return multiply(device, 2, 3); }, fails_with(Code::device_failure, "refused"));
  EXPECT_EQ(multiply(device, 2, 3), 6);
}

class DiskCache : public testing::Test {
 protected:
  DiskCache() { use(folder.path()); }
  ~DiskCache() override { use(previous_); }

  static void use(const fs::path& path) { setenv("WEFT_CACHE_DIR", path.c_str(), 1); }

  [[nodiscard]] std::vector<fs::path> entries() const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder.path())) {
      if (file.is_regular_file()) files.push_back(file.path());
    }
    return files;
  }

  /// Whether a new device, with this compiler, finds the kernel on disk.
  static bool hits(const char* compiler = "mock 1") {
    const Counters counters;
    EXPECT_EQ(multiply(MockDevice::make(compiler), 2, 3), 6);
    return counters.disk_hits() == 1;
  }

  TemporaryFolder folder;

 private:
  fs::path previous_ = std::getenv("WEFT_CACHE_DIR");
};

TEST_F(DiskCache, ServesOnlyTheSameCompiler) {
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  EXPECT_FALSE(hits("mock 2"));
  EXPECT_TRUE(hits());
}

TEST_F(DiskCache, TellsBuildsApart) {
  static constexpr char in_this_program = 0;
  const runtime::Key library = runtime::build_of(name_of(f32).data());
  EXPECT_NE(library, runtime::build_of(nullptr));
  EXPECT_NE(library, runtime::build_of(&in_this_program));
}

TEST_F(DiskCache, RebuildsDamagedEntries) {
  hits();
  const fs::path entry = entries().at(0);
  for (const std::uintmax_t size : {std::uintmax_t{0}, std::uintmax_t{10}, fs::file_size(entry) - 1}) {
    fs::resize_file(entry, size);
    EXPECT_FALSE(hits());
    EXPECT_TRUE(hits());
  }
  std::fstream(entry, std::ios::in | std::ios::out).seekp(40).put('?');
  EXPECT_FALSE(hits());
}

TEST_F(DiskCache, RebuildsAnEntryThatDoesNotLoad) {
  hits();
  MockDevice& device = MockDevice::make("mock 1");
  device.loads_to_fail = 1;
  EXPECT_EQ(multiply(device, 2, 3), 6);
  EXPECT_EQ(device.compiled.size(), 1);
}

TEST_F(DiskCache, IsSharedByEightProcessesAtOnce) {
  hits();
  fs::resize_file(entries().at(0), 50);
  const auto run_all = [] {
    const MockDevice& device = MockDevice::make("mock 1");
    bool right = true;
    for (int offset = 0; offset < 50; ++offset) right = multiply(device, 2, 3, offset) == 6 + offset && right;
    return right;
  };
  EXPECT_TRUE(all_succeed(8, run_all));
  EXPECT_EQ(entries().size(), 50);
  const Counters counters;
  EXPECT_TRUE(run_all());
  EXPECT_EQ(counters.disk_hits(), 50);
}

TEST_F(DiskCache, NeedNotBeWritable) {
  // Not even root can make a folder inside a file.
  std::ofstream(folder.path() / "file").put('x');
  use(folder.path() / "file" / "cache");
  EXPECT_FALSE(hits());
  EXPECT_FALSE(hits());
}

TEST_F(DiskCache, DropsTheLeastRecentlyUsedToStayBounded) {
  const std::string binary(runtime::cache_folder_bytes / 5, 'x');
  for (std::uint64_t k = 0; k < 10; ++k) {
    runtime::write_cached({0, k}, binary);
    for (const fs::path& entry : entries())
      fs::last_write_time(entry, fs::last_write_time(entry) - std::chrono::minutes(1));
    EXPECT_TRUE(runtime::read_cached({0, 0}));
  }
  EXPECT_EQ(entries().size(), 4);
  EXPECT_FALSE(runtime::read_cached({0, 1}));
  EXPECT_TRUE(runtime::read_cached({0, 9}));
}

}  // namespace
}  // namespace weft::test

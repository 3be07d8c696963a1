// Real devices in processes that share a cache, choose a locale, or end.
#include <clocale>
#include <fstream>
#include <map>
#include <sstream>

#include "hazards/fresh_process.h"
#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// Runs one kernel, with fractions and long numbers in its text, and returns whether the disk had it.
bool was_cached(const fs::path& cache) {
  setenv("WEFT_CACHE_DIR", cache.c_str(), 1);
  const experimental::Counters counters;
  const Array x = vector_of({1.0, 3.0});
  EXPECT_THAT(values(round(expm1(x * 0) + linspace(0.5, 1.5, 2) * x + 1234567)),
              ElementsAre(1234568, 1234572));
  EXPECT_EQ(counters.compilations(), 1);
  return counters.disk_hits() == 1;
}

/// Each file's contents, by its name.
std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    files[fs::relative(entry, folder)] = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
  }
  return files;
}

bool on_cpu() { return std::string_view(std::getenv("WEFT_DEVICE")) == "cpu"; }

TEST(Cache, EightProcessesShareAColdOneAndRebuildATruncatedEntry) {
  const TemporaryFolder folder;
  const fs::path cache = folder.path() / "a \"'$(exit 1)`;{}%s\n*";
  in_fresh_process([&] { was_cached(cache); }, 8);
  const auto entries = files_in(cache);
  ASSERT_EQ(entries.size(), 1);
  in_fresh_process([&] { EXPECT_TRUE(was_cached(cache)); });

  fs::resize_file(cache / entries.begin()->first, entries.begin()->second.size() / 2);
  in_fresh_process([&] { EXPECT_FALSE(was_cached(cache)); });
  in_fresh_process([&] { EXPECT_TRUE(was_cached(cache)); });
  // Not even root can make a folder inside a file.
  in_fresh_process([&] { EXPECT_FALSE(was_cached(cache / entries.begin()->first)); });
}

TEST(Cache, DoesNotServeAnotherModelOfDevice) {
  const TemporaryFolder cache;
  in_fresh_process([&] { was_cached(cache.path()); });
  in_fresh_process([&] {
#ifdef __x86_64__
    setenv("WEFT_TEST_CPU", "x86-64", 1);  // With AVX-512, "wide" is the host itself.
#else
    setenv("WEFT_TEST_CPU", "wide", 1);
#endif
    setenv("POCL_MAX_WORK_GROUP_SIZE", "32", 1);
    EXPECT_FALSE(was_cached(cache.path()));
  });
}

TEST(Locale, DecimalCommasChangeNoKernelAndNoText) {
  const auto generate = [](const fs::path& folder, const char* locale) {
    in_fresh_process([&] {
      setenv("LOCPATH", WEFT_LOCALES, 1);
      setenv("WEFT_SOURCE_DIR", folder.c_str(), 1);
      std::locale::global(std::locale(locale));
      ASSERT_STREQ(std::localeconv()->decimal_point, locale == std::string("C") ? "." : ",");
      // A driver's binary may hold a path or a time, but the cpu's is Weft's own work.
      was_cached(on_cpu() ? folder : "/dev/null");
      EXPECT_THAT((std::ostringstream() << vector_of({1234.5})).str(), testing::HasSubstr(" 1234.5"));
      EXPECT_REFUSED(vector_of({1.0})(5000), out_of_bounds, "index 5000 is");
      EXPECT_GT(Device::current().available_memory(), 1 << 20);
    });
    return files_in(folder);
  };
  const auto plain = generate(TemporaryFolder().path(), "C");
  EXPECT_FALSE(plain.empty());
  EXPECT_TRUE(generate(TemporaryFolder().path(), "de_DE") == plain);
}

TEST(Exit, IsCleanWithGlobalArraysOfTwoDevices) {
  in_fresh_process([] {
    // Made before any device starts, so they are destroyed after whatever a device registers.
    static Array stored(0);
    static Array pending(0);
    static Array elsewhere(0);
    stored = eval(counting({100}) + 1);
    pending = stored * 2;
    const DeviceScope scope{Device("reference")};
    elsewhere = stored.to(Device::current()) + 1;
    std::exit(stored(3).item<int>() == 4 ? 0 : 1);
  });
}

TEST(Start, NoDeviceIsLoadedBeforeAnArrayNeedsIt) {
  in_fresh_process([] {
    const auto plugin_is_loaded = [] {
      return (std::ostringstream() << std::ifstream("/proc/self/maps").rdbuf()).str().find("libweft-") !=
             std::string::npos;
    };
    EXPECT_EQ((Array(2) + 3).item<int>(), 5);
    EXPECT_FALSE(plugin_is_loaded());
    eval(counting({2}));
    EXPECT_TRUE(plugin_is_loaded());
  });
}

}  // namespace
}  // namespace weft::test

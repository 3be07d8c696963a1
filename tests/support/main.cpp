#include <gtest/gtest.h>

#include <cstdlib>

#include "array/replay.h"
#include "passes/pipeline.h"
#include "support/environment.h"

int main(int argc, char** argv) {
  // The rest of these tests run elsewhere; see SIMULATED_EXCEPT in tests.cmake.
  const char* quick = std::getenv("WEFT_TEST_QUICK_FILTER");
  if (quick != nullptr && !weft::test::full_run()) GTEST_FLAG_SET(filter, quick);
  testing::InitGoogleTest(&argc, argv);
  // Tests neither read nor fill the user's cache, unless one is named.
  static const weft::test::TemporaryFolder cache;
  setenv("WEFT_CACHE_DIR", cache.path().c_str(), 0);
  weft::passes::verify_every_pass(true);
  weft::detail::verify_every_replay(true);
  return RUN_ALL_TESTS();
}

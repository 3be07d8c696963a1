#include <gtest/gtest.h>

#include <cstdlib>

#include "passes/pipeline.h"
#include "support/environment.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Tests neither read nor fill the user's cache, unless one is named.
  static const weft::test::TemporaryFolder cache;
  setenv("WEFT_CACHE_DIR", cache.path().c_str(), 0);
  weft::passes::verify_every_pass(true);
  return RUN_ALL_TESTS();
}

#pragma once
#include <gtest/gtest.h>

#include <cstdio>
#include <functional>

#include "runtime/processes.h"

namespace weft::test {

/// Runs `body` in `count` children at once, whose failures count as the test's. No test of the executable may
/// use a device outside one, so that each child starts its own.
inline void in_fresh_process(const std::function<void()>& body, int count = 1) {
  EXPECT_TRUE(all_succeed(count, [&] {
    try {
      body();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    return std::fflush(stdout) == 0 && !testing::Test::HasFailure();
  }));
}

}  // namespace weft::test

#pragma once
#include <gtest/gtest.h>

#include "gpu/draft.h"
#include "gpu/watched_device.h"

namespace weft::test {

/// The entry points that ran, once the results have been compared with the interpreter's.
inline std::set<std::string> entries_for(const Program& program,
                                         WatchedDevice& device = WatchedDevice::make()) {
  device.slices.clear();
  EXPECT_TRUE(agrees_with_reference(*device.context, program));
  return device.entries();
}

}  // namespace weft::test

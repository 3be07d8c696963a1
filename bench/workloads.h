// The benchmark's workloads, as a user of Weft would write them. native.cpp has the same as plain loops.
#pragma once
#include <weft/array.h>

#include <functional>
#include <span>
#include <string_view>

namespace weft::bench {

/// Builds the result, which may still be lazy.
using Job = std::function<Array()>;

struct Workload {
  std::string_view name;
  /// Puts the inputs on the current device.
  Job (*prepare)();
};

[[nodiscard]] std::span<const Workload> workloads();

}  // namespace weft::bench

// Locks that are safe across fork, and what a forked child may assume.
//
// A child has only the thread that called fork, so a lock that another thread held would never be released
// there. Fork therefore takes these locks first, and releases them in both processes.
#pragma once
#include <mutex>

namespace weft::platform {

/// Guards the pools, the memory caches and the counters. It is held briefly, and never around a back end.
[[nodiscard]] std::unique_lock<std::mutex> lock_state();
/// Guards the loading of plug-ins.
[[nodiscard]] std::unique_lock<std::mutex> lock_registry();

/// How many forks lie between this process and the one that first used Weft.
[[nodiscard]] int fork_depth();

/// Marks a compilation. A child that is forked during one inherits locks that nobody will release.
class Compiling {
 public:
  Compiling();
  Compiling(const Compiling&) = delete;
  Compiling& operator=(const Compiling&) = delete;
  ~Compiling();

  [[nodiscard]] static bool interrupted_by_fork();
};

}  // namespace weft::platform

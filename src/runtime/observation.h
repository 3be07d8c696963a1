// Launching a kernel, and recording what happened for `explain`.
#pragma once
#include <chrono>
#include <memory>
#include <optional>

#include "runtime/description.h"
#include "runtime/launch.h"

namespace weft::runtime {

struct Variant;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Observation {
  /// Null if the domain was empty, and nothing ran.
  std::shared_ptr<const Variant> variant;
  /// As it was looked up in the cache: with foreign buffers marked, and too many packed together.
  ir::Kernel kernel;
  std::size_t packed_buffers = 0;
  /// As the program got them.
  std::vector<std::int64_t> domain;
  std::vector<ir::Bits> scalars;
  Choice choice;

  /// It was not in the memory cache.
  bool compiled = false;
  double compile_seconds = 0;
  /// Until the device was done. They include those for the copies that the launch needed.
  double seconds = 0;
  double copy_seconds = 0;
  /// How often it outgrew its scratch memory and started again.
  int restarts = 0;
};

/// As `launch`, but it waits for the device before and after.
[[nodiscard]] std::optional<Failure> launch(Context& context, const ir::Kernel& kernel, const Inputs& inputs,
                                            Observation& seen);

}  // namespace weft::runtime

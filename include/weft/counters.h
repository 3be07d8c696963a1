#pragma once
#include <array>
#include <cstdint>

namespace weft::experimental {

/// Counts what the whole process has done since this object was made.
class Counters {
 public:
  Counters();

  [[nodiscard]] std::int64_t launches() const;
  /// Kernels that were not in the memory cache, whether generated or loaded from disk.
  [[nodiscard]] std::int64_t compilations() const;
  /// The compilations that the disk cache served.
  [[nodiscard]] std::int64_t disk_hits() const;
  /// Transposed copies of an input, and tables of work on one axis, that were made to speed up a launch. They
  /// count as temporary bytes, but not as launches or compilations.
  [[nodiscard]] std::int64_t repacks() const;
  /// Copies from a device to the host.
  [[nodiscard]] std::int64_t downloads() const;
  /// Bytes of the buffers that were made, whether or not the pool supplied them.
  [[nodiscard]] std::int64_t allocated_bytes() const;
  /// Bytes of the buffers that were made and are gone again.
  [[nodiscard]] std::int64_t temporary_bytes() const;

 private:
  std::array<std::int64_t, 8> start_{};
};

}  // namespace weft::experimental

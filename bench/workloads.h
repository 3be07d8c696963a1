// The benchmark's workloads, as a user of Weft would write them. The same are written as plain loops in
// native.cpp and as MATLAB in matlab/, and some for Numba and JAX in python/.
#pragma once
#include <weft/array.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace weft::bench {

/// Builds the result, which may still be lazy.
using Job = std::function<Array()>;

struct Workload {
  std::string_view name;
  /// Puts the inputs for a size on the current device.
  Job (*at_size)(std::int64_t n);
  std::int64_t size;
  /// The work grows as this power of the size.
  int dimensions;

  [[nodiscard]] Job prepare() const { return at_size(size); }
};

/// Those that the GPU benchmark runs too.
[[nodiscard]] std::span<const Workload> workloads();
/// Those whose time is spent in LAPACK, not in kernels.
[[nodiscard]] std::span<const Workload> library_workloads();
/// Workloads of other shapes.
[[nodiscard]] std::span<const Workload> further_workloads();
/// The further workloads in their other precision, which ends their names.
[[nodiscard]] std::span<const Workload> other_precisions();
/// Expressions that do little but move memory.
[[nodiscard]] std::span<const Workload> streaming_workloads();

/// Null if no table has the name.
[[nodiscard]] const Workload* find_workload(std::string_view name);

}  // namespace weft::bench

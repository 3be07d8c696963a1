// The pass that makes a kernel round differently. It serves every device.
#pragma once
#include <cstdint>
#include <vector>

#include "ir/kernel.h"

namespace weft::auditing {

enum class Method : std::uint8_t {
  none,
  /// Each inexact result of the chosen steps moves at random.
  perturb,
  /// The data and the constants that arithmetic reads move too. That models doing the arithmetic in another
  /// order.
  perturb_inputs,
  /// Doubles are rounded to single precision: all of them, or only those that are read.
  narrow,
  narrow_data,
  narrow_constants,
};

/// The instructions of one operation on one of a kernel's sites.
struct KernelStep {
  std::uint32_t site;
  ir::Op op;

  friend bool operator==(const KernelStep&, const KernelStep&) = default;
};

/// A kernel with these params after its own, so that one compilation serves all runs:
///
///   f64, f32   the gain (see noise.h)
///   f64        the one constant to narrow, or 0 for all
///   u64        a bit for each buffer that is to be narrowed, and the top bit for all other inputs
///   u64...     a bit for each of `steps`, which is left alone unless its bit is set
struct Rewritten {
  static constexpr std::uint64_t other_inputs = 63;

  ir::Kernel kernel;
  std::vector<KernelStep> steps;
};

/// Takes a specialised kernel. `exempt` has a flag for each site, and those that are set are left alone.
[[nodiscard]] Rewritten change_rounding(ir::Kernel kernel, Method method, const std::vector<bool>& exempt);

}  // namespace weft::auditing

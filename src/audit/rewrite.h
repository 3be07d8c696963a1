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
  /// So do the data and the constants that arithmetic reads, which is what another order of it amounts to.
  shake_inputs,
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

/// The kernel takes more params than it did: the gain of noise.h as an f64 and as an f32; the one constant to
/// narrow, or 0 for all; a u64 with a bit for each buffer, and the top bit for other inputs, which are
/// narrowed only if that is set; and then as many u64 as hold a bit for each step, which is left alone unless
/// that is set. So one compilation serves all runs.
struct Rewritten {
  static constexpr std::uint64_t other_inputs = 63;

  ir::Kernel kernel;
  std::vector<KernelStep> steps;
};

/// Takes a specialised kernel. `exempt` has a flag for each site, and those that are set are left alone.
[[nodiscard]] Rewritten change_rounding(ir::Kernel kernel, Method method, const std::vector<bool>& exempt);

}  // namespace weft::auditing

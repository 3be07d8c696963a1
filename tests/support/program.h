// A kernel with its inputs on the host, to be run on several devices and compared.
#pragma once
#include <gtest/gtest.h>

#include <vector>

#include "ir/kernel.h"
#include "runtime/context.h"

namespace weft::test {

struct Program {
  ir::Kernel kernel;
  std::vector<ir::Bits> scalars;
  /// The first contents of each buffer.
  std::vector<std::vector<ir::Bits>> buffers;
};

/// The same seed gives the same program everywhere. It ends, stays in bounds, and has one right answer.
/// Math functions differ between devices, so they appear only if asked for.
[[nodiscard]] Program random_program(std::uint64_t seed, bool math_functions = false);

/// Whether a device gives what `reference` does: the same failure, or else the same bits, all NaNs being
/// equal. If not, the message has the first difference and the kernel.
[[nodiscard]] testing::AssertionResult agrees_with_reference(runtime::Context& device,
                                                             const Program& program);

/// The interpreter behind passes::optimize, so that a difference from `reference` is a pass's fault.
[[nodiscard]] runtime::Context& optimised_interpreter();

}  // namespace weft::test

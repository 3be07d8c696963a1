// Chooses among the CPU's ways to run a kernel, and applies the passes that each needs.
#pragma once
#include "passes/prepared.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Runs the common passes, but keeps the reduces of a kernel that suits strip-mining.
[[nodiscard]] passes::Prepared prepare(ir::Kernel kernel, const Target& target);

struct Scheduled {
  ir::Kernel kernel;
  Plan plan;
};

enum class Rows : std::uint8_t { may_jam, separate };

/// Takes a prepared kernel. The result is verified, and WEFT_LOG=ir prints it.
[[nodiscard]] Scheduled schedule(const ir::Kernel& kernel, const Target& target, Rows rows = Rows::may_jam);

}  // namespace weft::cpu

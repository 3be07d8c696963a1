#pragma once
#include "backends/cpu/codegen/writer.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Writes a prepared kernel as the Entry of frame.h: loops over a tile, around one copy of the body.
void emit_kernel(Writer& out, const ir::Kernel& kernel, const Plan& plan, const Target& target);

}  // namespace weft::cpu

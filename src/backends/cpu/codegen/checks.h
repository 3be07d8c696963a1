// The ways that a kernel stops early. Each is a cheap test, and cold code that reports in the frame.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

/// `values` holds what the instructions before `check` computed. `compute_report` adds those that only
/// the report needs, in code that seldom runs.
void emit_check(Group& group, const ir::Kernel& kernel, const std::vector<Pack>& values,
                const ir::Inst& check, const std::function<void()>& compute_report);
void require_capacity(Group& group, const Pack& count);
void poll_cancellation(Writer& out);

/// Reads the member of the kernel's Frame at this offset, which must be one that the kernel never sets.
[[nodiscard]] Node read_frame(Writer& out, Type type, std::size_t offset);

}  // namespace weft::cpu

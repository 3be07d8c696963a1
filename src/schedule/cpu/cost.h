// The cost model: rough counts of the machine instructions that a planned kernel holds and executes.
#pragma once
#include <vector>

#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// Compile time grows with the vector instructions emitted; this many take about 100 ms.
inline constexpr double instruction_budget = 1600;
/// The instructions of a loop that is light enough to wait for memory.
inline constexpr ir::Value short_loop = 40;
/// A loop that ends within about a millisecond need not watch for cancellation.
inline constexpr double unwatched_work = 1 << 18;

/// The instructions of a math function that is written into the kernel, or 0 if it is left to the library.
[[nodiscard]] unsigned inline_size(const Target& target, ir::Op op);

/// Whether it is an access to a buffer or a local that has to go lane by lane.
[[nodiscard]] bool is_scattered(const ir::Inst& inst, const Plan& plan);

/// The machine instructions of one vector's copy of an instruction.
[[nodiscard]] double size_per_vector(const ir::Kernel& kernel, const Plan& plan, const Target& target,
                                     ir::Value v);

/// The loops that have no other inside them, but for rare ones.
[[nodiscard]] std::vector<ir::Value> innermost_loops(const ir::Kernel& kernel);

/// The most vectors that are computed and used within one run of straight-line code, and wait at the same
/// time.
[[nodiscard]] unsigned register_pressure(const ir::Kernel& kernel, const Plan& plan);

/// Sets the plan's work and its polls. `extra` is what each instruction costs beyond its size.
void measure_work(const ir::Kernel& kernel, const Target& target, Plan& plan, std::vector<double> extra = {});

}  // namespace weft::cpu

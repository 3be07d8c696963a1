// The one place that lists the passes.
#pragma once
#include <cstdint>
#include <functional>
#include <string_view>

#include "analysis/ranges.h"
#include "passes/prepared.h"

namespace weft::passes {

using analysis::Range;

/// Every pass, for a device that gives each element a lane, with neighbouring lanes along axis 0.
/// The result has no reduce and no snapshot, and its elements keep their numbers.
[[nodiscard]] Prepared optimize(ir::Kernel kernel);

/// Whether to leave a reduce as it is, given the range of its count.
using KeepReduce = std::function<bool(const ir::Kernel& kernel, ir::Value reduce, Range count)>;

// The three stages of `optimize`, for back ends that schedule long reduces themselves.

/// Simplifies, splits and unrolls. Leaves no snapshot, and only the reduces that may be long.
[[nodiscard]] ir::Kernel restructure(ir::Kernel kernel);
/// Lowers the remaining reduces, but for those kept, and hoists invariants.
[[nodiscard]] ir::Kernel finish(ir::Kernel kernel, const KeepReduce& keep = {});
/// Gives ranges to the subscripts that come from floats, for a back end that can then use narrower integers.
[[nodiscard]] ir::Kernel bound_subscripts(ir::Kernel kernel);
/// Repacks what lanes would stride through.
[[nodiscard]] Prepared repack(ir::Kernel kernel);

/// Takes the result of each pass, here and in the schedules. WEFT_LOG=passes prints it.
[[nodiscard]] ir::Kernel checked(std::string_view pass, ir::Kernel result);

/// Whether `checked` verifies the kernel. It does from the start in debug builds.
void verify_every_pass(bool on);

}  // namespace weft::passes

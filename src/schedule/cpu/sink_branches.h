#pragma once
#include "ir/kernel.h"

namespace weft::cpu {

/// Moves each outermost branch into the loops that it holds, so that they can be strip-mined.
///
///   if (c) { for k: f(k); g }   =>   for k: if (c) f(k);  if (c) g
[[nodiscard]] ir::Kernel sink_branches(const ir::Kernel& kernel);

}  // namespace weft::cpu

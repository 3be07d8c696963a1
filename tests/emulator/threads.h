#pragma once
#include "emulator/kernel.h"

namespace weft::emulator {

/// Runs every thread of a launch, on the calling thread. Throws a Violation if one faults.
void run_grid(const Kernel& kernel, const Word* arguments, unsigned blocks, unsigned block_size);

}  // namespace weft::emulator

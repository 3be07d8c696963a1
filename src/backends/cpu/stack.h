#pragma once
#include <cstddef>
#include <functional>

namespace weft::cpu {

/// Calls `work` on a thread with a stack of this size, waits, and passes on what it throws.
void run_on_stack(std::size_t bytes, const std::function<void()>& work);

}  // namespace weft::cpu

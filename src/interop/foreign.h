// Memory that other code has allocated.
#pragma once
#include <functional>

#include "array/node.h"

namespace weft::detail {

/// Whether host code can use the device's pointers. The interpreter's are such, though it hides that from the
/// runtime.
[[nodiscard]] bool is_on_host(const runtime::Context& device);

/// A shape from outside, checked.
[[nodiscard]] Extents foreign_extents(const Shape& shape);

/// Checks `count` elements at `memory`, which are not none, and waits for their producer. The buffer keeps
/// `owner` until the device has finished with it.
[[nodiscard]] runtime::BufferPtr foreign_buffer(runtime::Context& device, void* memory, bool writable,
                                                DType type, std::int64_t count, std::shared_ptr<void> owner);

/// Calls a function when it dies. That is set last, so that after a refusal the memory is still the caller's.
struct Release {
  Release() = default;
  Release(const Release&) = delete;
  Release& operator=(const Release&) = delete;
  ~Release() {
    if (function) function();
  }

  std::function<void()> function;
};

}  // namespace weft::detail

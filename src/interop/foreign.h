// Memory that other code has allocated.
#pragma once
#include <functional>

#include "array/node.h"

namespace weft::detail {

/// Whether host code can use the device's pointers. That is true of `reference` too, although it tells the
/// runtime that it does not share host memory.
[[nodiscard]] bool is_on_host(const runtime::Context& device);

/// A shape from outside, checked.
[[nodiscard]] Extents foreign_extents(const Shape& shape);

/// Wraps `count` elements at `memory`, after checking the address and waiting for the work that writes them.
/// `count` is positive. The buffer keeps `owner` until the device has finished with it.
[[nodiscard]] runtime::BufferPtr foreign_buffer(runtime::Context& device, void* memory, bool writable,
                                                DType type, std::int64_t count, std::shared_ptr<void> owner);

/// Calls the owner's deleter when it is destroyed. Set the deleter only after every check has passed, so that
/// after an error the memory still belongs to the caller.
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

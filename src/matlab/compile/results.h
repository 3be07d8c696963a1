// Getting the variables of a kernel that has one element back to the host.
#pragma once
#include <cstdint>
#include <functional>

#include "array/trace.h"
#include "matlab/interpreter/frames.h"

namespace weft::matlab {

/// Thrown by a reader whose array was larger than its room, and so was not stored.
struct OutOfRoom {
  std::int64_t needed;
};

/// Makes a value from what the kernel stored. It has no variants, and what was unset is undefined.
using Reader = std::function<Value()>;

/// Emits the code that stores a value, whose class and size may depend on the data. An array of unknown size
/// gets `room` elements.
[[nodiscard]] Reader store_result(detail::Trace& trace, const Value& value, std::int64_t room);
/// The same for one logical or integer.
[[nodiscard]] std::function<std::int64_t()> store_integer(detail::Trace& trace, const Array& number);

/// Refuses a value with a handle or a foreign value in it, unless that is unchanged from one of `inputs`. The
/// host can only be given its own objects back.
void require_returnable(const Value& value, const Values& inputs, std::span<const Global> globals);

}  // namespace weft::matlab

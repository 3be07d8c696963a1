#pragma once
#include "matlab/values/value.h"

namespace weft::matlab {

/// As `colon`, for a loop, which may count up to Inf. It stops at 2^48 elements, which no loop could reach in
/// practice.
[[nodiscard]] Value endless_colon(const Value& first, const Value& step, const Value& last);

}  // namespace weft::matlab

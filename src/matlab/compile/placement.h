// Moving a loop's variables to the device that will run it.
#pragma once
#include "matlab/values/value.h"
#include "weft/device.h"

namespace weft::matlab {

/// Where loops run in order: the CPU, unless the IR's interpreter is the current device.
[[nodiscard]] Device serial_device();

/// The same values, whose arrays the current device can read. A device that shares the host's memory reads
/// large host arrays where they lie.
[[nodiscard]] Values on_current_device(const Values& values);

[[nodiscard]] bool has_gpu_array(const Value& value);

}  // namespace weft::matlab

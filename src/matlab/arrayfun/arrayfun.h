// Running MATLAB functions over arrays, and keeping values on a device.
#pragma once
#include <span>

#include "matlab/values/value.h"

namespace weft::matlab {

/// Runs a handle on every element of its broadcast arguments as one kernel, on the device that they and
/// its captures share, and waits for its checks. Returns max(nargout, 1) arrays, or without `uniform`
/// cell arrays of arrays. The builtins "arrayfun" and "bsxfun" take the options as MATLAB writes them.
[[nodiscard]] Values arrayfun(const Value& function, std::span<const Value> args, int nargout,
                              bool uniform = true);

/// As arrayfun, for a function that must be element-wise.
[[nodiscard]] Value bsxfun(const Value& function, std::span<const Value> args);

/// Inside a kernel: calls a handle on the contents of each cell.
[[nodiscard]] Values cellfun(const Value& function, std::span<const Value> args, int nargout, bool uniform);

/// Calls a handle, or a builtin named by a string. Inside a kernel its code is traced in place; outside,
/// it runs on whole arrays. Returns at least `nargout` values.
[[nodiscard]] Values call(const Value& function, std::span<const Value> args, int nargout = 1);

/// What a gpuArray holds: the array, bound to the current device unless it has one. Host data is copied,
/// and a range stays symbolic. Keep the Value itself, which remembers what is learned of the elements.
[[nodiscard]] Value to_device(const Value& a);

}  // namespace weft::matlab

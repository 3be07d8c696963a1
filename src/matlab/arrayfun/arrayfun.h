// The way into MATLAB code from the host, and the functions that map it over arrays.
#pragma once
#include <span>

#include "matlab/builtins/builtin.h"
#include "matlab/builtins/evaluator.h"

namespace weft::matlab {

class Interpreter;

/// Implements arrayfun, bsxfun and cellfun for an interpreter.
Values run_mapper(Interpreter& interpreter, Mapper mapper, const Value& function, std::span<const Value> args,
                  int nargout, bool uniform);

/// Calls a builtin on whole arrays, with an interpreter for any of the user's code that it runs. For
/// `arrayfun` and `bsxfun`, that code becomes one kernel, on the device that the arguments and captures
/// share, and the call waits for the kernel's checks.
[[nodiscard]] Values call_from_host(const Builtin& builtin, std::span<const Value> args, int nargout);

}  // namespace weft::matlab

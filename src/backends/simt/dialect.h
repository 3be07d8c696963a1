// All that differs between the CUDA C and the OpenCL C form of a kernel.
#pragma once
#include <cstdint>
#include <string>

namespace weft::simt {

enum class Dialect : std::uint8_t { cuda, opencl };

/// Optional parts of the language that a kernel needs.
struct Features {
  bool doubles = false;
  bool wide_atomics = false;
};

/// Defines the types and macros in which kernels are written.
[[nodiscard]] std::string prelude(Dialect dialect, Features features);

}  // namespace weft::simt

// Launching hand-built kernels.
#pragma once
#include <vector>

#include "ir/builder.h"
#include "runtime/context.h"
#include "runtime/launch.h"

namespace weft::test {

/// A builder that also collects the launch's inputs.
class TestKernel : public ir::Builder {
 public:
  explicit TestKernel(runtime::Context& device = runtime::current_context()) : context(&device) {}

  runtime::Context* context;
  runtime::Inputs inputs;

  template <class T>
  ir::Value argument(T value, ir::Param declared = {}) {
    declared.type = dtype_of<T>;
    inputs.scalars.push_back(ir::to_bits(value));
    return param(declared);
  }

  template <class T>
  std::uint32_t input(const std::vector<T>& values, bool written = false) {
    inputs.buffers.push_back(std::make_shared<runtime::Buffer>(*context, values.size() * sizeof(T)));
    inputs.buffers.back()->upload(0, values.data(), values.size() * sizeof(T));
    return buffer(dtype_of<T>, written);
  }

  /// A written buffer that starts as zeros.
  template <class T>
  std::uint32_t output(std::size_t count) {
    return input(std::vector<T>(count), true);
  }

  std::optional<runtime::Failure> launch() { return runtime::launch(*context, kernel, inputs); }

  template <class T>
  [[nodiscard]] std::vector<T> contents(std::uint32_t number) const {
    std::vector<T> values(inputs.buffers[number]->bytes() / sizeof(T));
    inputs.buffers[number]->download(values.data(), 0, values.size() * sizeof(T));
    return values;
  }
};

}  // namespace weft::test

// The `cub` plug-in: sorts one long line on a CUDA device.
#include "backends/cuda_libraries/radix_sort.h"
#include "runtime/context.h"
#include "runtime/library.h"
#include "support/error.h"

namespace weft::cub {
namespace {

class CubSort final : public runtime::Sort {
 public:
  explicit CubSort(runtime::Context& device) : device_(&device) {}

  [[nodiscard]] bool takes(std::int64_t lines) const override { return lines == 1; }

  void sort(const runtime::KeySort& request) override {
    const auto count = static_cast<std::size_t>(request.length);
    auto* positions = static_cast<std::int64_t*>(request.positions);
    RadixSort job{request.keys,
                  request.scratch(count * request.key_bytes),
                  request.key_bytes,
                  positions,
                  positions != nullptr
                      ? static_cast<std::int64_t*>(request.scratch(count * sizeof *positions))
                      : nullptr,
                  request.length,
                  nullptr};
    std::size_t bytes = 0;
    const auto call = [&](void* workspace) {
      device_->backend().with_stream([&](void* stream) {
        job.stream = stream;
        if (const char* problem = run(job, workspace, bytes))
          fail(Code::device_failure, "CUB could not sort: {}", problem);
      });
    };
    call(nullptr);
    call(request.scratch(bytes));
  }

 private:
  runtime::Context* device_;
};

/// Even the query for a workspace loads the kernels, which fails if the driver is older than the nvcc that
/// built them, or if there are none for the GPU.
std::unique_ptr<runtime::Library> open(runtime::Context& device) {
  device.backend().with_stream([](void* stream) {
    std::size_t bytes = 0;
    if (const char* problem = run({nullptr, nullptr, 4, nullptr, nullptr, 1 << 20, stream}, nullptr, bytes)) {
      fail(Code::device_unavailable, "it cannot run here ({}); build Weft with an nvcc that suits the driver",
           problem);
    }
  });
  return std::make_unique<CubSort>(device);
}

}  // namespace
}  // namespace weft::cub

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::cub::open};

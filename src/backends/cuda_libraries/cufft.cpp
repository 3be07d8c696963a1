// The `cufft` plug-in: Fourier transforms on the stream of a cuda device.
#include <cufftXt.h>

#include <mutex>

#include "backends/cuda/components.h"
#include "backends/cuda/library.h"
#include "runtime/context.h"
#include "runtime/library.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::cufft {
namespace {

using runtime::Transform;
using Direction = Transform::Kind;

struct Api {
  void* const library;
  WEFT_IMPORT(create, cufftCreate);
  WEFT_IMPORT(destroy, cufftDestroy);
  WEFT_IMPORT(set_auto_allocation, cufftSetAutoAllocation);
  WEFT_IMPORT(make_plan, cufftMakePlanMany64);
  WEFT_IMPORT(set_stream, cufftSetStream);
  WEFT_IMPORT(set_work_area, cufftSetWorkArea);
  WEFT_IMPORT(execute, cufftXtExec);
};

void check(cufftResult status) {
  if (status == CUFFT_SUCCESS) return;
  fail(status == CUFFT_ALLOC_FAILED ? Code::out_of_memory : Code::device_failure,
       "cuFFT failed with status {}", static_cast<int>(status));
}

cufftType code_of(const Transform& transform) {
  const bool single = transform.type == c64;
  if (transform.kind == Direction::from_real) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (transform.kind == Direction::to_real) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

class Handle {
 public:
  Handle(const Api& api, runtime::Context& device) : api_(api), device_(device) {
    device_.backend().with_stream([&](void* /*stream*/) { check(api_.create(&handle_)); });
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  // Queued work may still read the plan's tables. A failure only leaks them.
  ~Handle() {
    try {
      device_.backend().wait();
      device_.backend().with_stream([&](void* /*stream*/) { check(api_.destroy(handle_)); });
    } catch (const std::exception& error) {
      log_line("cuda", error.what());
    }
  }

  [[nodiscard]] cufftHandle get() const { return handle_; }

 private:
  const Api& api_;
  runtime::Context& device_;
  cufftHandle handle_ = 0;
};

class Plan final : public runtime::FftPlan {
 public:
  Plan(const Api& api, runtime::Context& device, Transform transform)
      : api_(api), transform_(std::move(transform)), handle_(api, device) {
    std::vector<long long> lengths(transform_.lengths.rbegin(), transform_.lengths.rend());
    const std::int64_t stride = transform_.stride;
    const std::int64_t page = stride * transform_.points();
    // A plan repeats along one axis only, so it takes the longer of the two, and a loop the other.
    const bool over_pages = stride == 1 || transform_.batch > stride;
    const std::int64_t distance = over_pages ? page : 1;
    calls_ = over_pages ? stride : transform_.batch;
    call_step_ = (over_pages ? 1 : page) * static_cast<std::int64_t>(size_of(transform_.type));
    // Null stands for packed arrays, whatever the stride and the distance say.
    long long* layout = stride == 1 ? nullptr : lengths.data();
    device.backend().with_stream([&](void* stream) {
      check(api_.set_auto_allocation(handle_.get(), 0));
      check(api_.make_plan(handle_.get(), static_cast<int>(lengths.size()), lengths.data(), layout, stride,
                           distance, layout, stride, distance, code_of(transform_),
                           over_pages ? transform_.batch : stride, &work_bytes_));
      check(api_.set_stream(handle_.get(), static_cast<cudaStream_t>(stream)));
    });
  }

  runtime::BufferPtr run(const runtime::BufferPtr& input) override {
    runtime::Context& device = input->context();
    runtime::BufferPtr result = transform_.allocate_result(device);
    // From the pool, so that a cached plan holds only its tables.
    const runtime::Buffer work(device, work_bytes_);
    const bool forward = transform_.kind == Direction::forward || transform_.kind == Direction::from_real;
    const std::scoped_lock lock(mutex_);
    device.backend().with_stream([&](void* /*stream*/) {
      check(api_.set_work_area(handle_.get(), work.memory()));
      for (std::int64_t k = 0; k < calls_; ++k) {
        check(api_.execute(handle_.get(), static_cast<std::byte*>(input->memory()) + k * call_step_,
                           static_cast<std::byte*>(result->memory()) + k * call_step_,
                           forward ? CUFFT_FORWARD : CUFFT_INVERSE));
      }
    });
    return result;
  }

 private:
  const Api& api_;
  Transform transform_;
  Handle handle_;
  std::mutex mutex_;
  std::int64_t calls_ = 1;
  std::int64_t call_step_ = 0;
  std::size_t work_bytes_ = 0;
};

class Cufft final : public runtime::Fft {
 public:
  Cufft(void* library, runtime::Context& device) : api_{library}, device_(device) {}

  std::unique_ptr<runtime::FftPlan> plan(const Transform& transform) override {
    return std::make_unique<Plan>(api_, device_, transform);
  }

 private:
  Api api_;
  runtime::Context& device_;
};

std::unique_ptr<runtime::Library> open(runtime::Context& device) {
  using enum cuda::Component;
  const cuda::Platform platform = cuda::platform_of(device.backend().ordinal());
  return std::make_unique<Cufft>(cuda::open_components(platform, {cufft}, {nvjitlink})[0], device);
}

}  // namespace
}  // namespace weft::cufft

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::cufft::open};

// The `fftw` plug-in: Fourier transforms on host memory.
//
// No plan is measured, so a first call is quick and a transform gives the same bits every time. FFTW's
// estimated plans are good for contiguous lines that fit in the cache, and tiled.h reduces the rest to those.
#include <algorithm>

#include "backends/fftw/direct.h"
#include "backends/fftw/tiled.h"
#include "backends/threads/threads.h"
#include "platform/standard_arithmetic.h"
#include "runtime/pool.h"

namespace weft::fftw {
namespace {

using Direction = Transform::Kind;

/// Whether a transform with strided axes is better done one axis at a time, through tiles.
bool suits_tiles(const Transform& transform) {
  constexpr std::int64_t cached_points = 4096;
  constexpr std::int64_t close_stride = 4;
  constexpr std::int64_t longest_tiled = 1 << 18;
  const auto strided = std::span(transform.lengths).subspan(transform.stride == 1 ? 1 : 0);
  const std::int64_t points = transform.stride * transform.points();
  return !strided.empty() && points > cached_points && points / strided.back() > close_stride &&
         std::ranges::max(strided) <= longest_tiled;
}

class Plan final : public runtime::FftPlan {
 public:
  Plan(runtime::Context& device, const Transform& transform)
      : transform_(transform), working_bytes_(working_bytes(transform)) {
    runtime::require_host_room(device, working_bytes_, "FFTW");
    const platform::StandardArithmetic arithmetic;
    if (suits_tiles(transform)) {
      add_pass_for_each_axis(device);
    } else {
      add_whole_pass(device, transform);
    }
  }

  runtime::BufferPtr run(const runtime::BufferPtr& input) override {
    runtime::BufferPtr result = transform_.allocate_result(input->context());
    runtime::require_host_room(input->context(), working_bytes_, "FFTW");
    const platform::StandardArithmetic arithmetic;
    // One pass goes from the input to the result, and the others work in place on whichever is complex.
    if (transform_.kind == Direction::to_real) {
      for (const PassPtr& pass : std::span(passes_).subspan(1)) pass->run(input->memory(), input->memory());
      passes_[0]->run(input->memory(), result->memory());
    } else {
      passes_[0]->run(input->memory(), result->memory());
      for (const PassPtr& pass : std::span(passes_).subspan(1)) pass->run(result->memory(), result->memory());
    }
    return result;
  }

 private:
  void add_whole_pass(runtime::Context& device, const Transform& transform) {
    const bool split = transform.stride == 1 && transform.lengths.size() == 1 && suits_four_steps(transform);
    passes_.push_back(split ? four_step_pass(device, transform)
                            : direct_pass(transform, threads_for(transform)));
  }

  void add_pass_for_each_axis(runtime::Context& device) {
    Transform axis = transform_;
    axis.batch *= transform_.points();
    for (const std::int64_t length : transform_.lengths) {
      axis.lengths = {length};
      axis.batch /= length;
      axis.stride == 1 ? add_whole_pass(device, axis) : passes_.push_back(tiled_pass(device, axis));
      const bool halved = axis.kind == Direction::from_real || axis.kind == Direction::to_real;
      axis.stride *= halved ? length / 2 + 1 : length;
      if (halved) axis.kind = axis.kind == Direction::from_real ? Direction::forward : Direction::inverse;
    }
  }

  Transform transform_;
  std::size_t working_bytes_;
  std::vector<PassPtr> passes_;
};

class Fftw final : public runtime::Fft {
 public:
  explicit Fftw(runtime::Context& device) : device_(&device) {}

  std::unique_ptr<runtime::FftPlan> plan(const Transform& transform) override {
    return std::make_unique<Plan>(*device_, transform);
  }

 private:
  runtime::Context* device_;
};

std::unique_ptr<runtime::Library> open(runtime::Context& device) {
  start();
  return std::make_unique<Fftw>(device);
}

}  // namespace
}  // namespace weft::fftw

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::fftw::open};

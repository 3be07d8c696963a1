#include "backends/fftw/direct.h"

#include <fftw3.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "backends/threads/threads.h"
#include "platform/standard_arithmetic.h"
#include "support/error.h"

namespace weft::fftw {
namespace {

using Direction = Transform::Kind;

/// The function for Real.
#define WEFT_FFTW(name) runtime::form_for<Real>(fftwf_##name, fftw_##name, nullptr, nullptr)

/// Only running a plan is thread-safe.
constinit std::mutex planner;

/// Runs FFTW's jobs on the threads that run kernels. Its own would be missing in a forked child.
void share_out(void* (*job)(char*), char* jobs, std::size_t size, int count, void* /*unused*/) {
  std::atomic<int> next = 0;
  cpu::run_on_threads(std::min(count, cpu::thread_count()), [&] {
    const platform::StandardArithmetic arithmetic;
    for (int k = next++; k < count; k = next++) job(jobs + size * static_cast<std::size_t>(k));
  });
}

struct Layout {
  /// The slowest first, as FFTW wants them.
  std::vector<fftw_iodim64> axes;
  std::array<fftw_iodim64, 2> repeats{};

  Layout(const Transform& transform, std::int64_t padding) {
    std::int64_t in = transform.stride;
    std::int64_t out = transform.stride;
    for (const std::int64_t length : transform.lengths) {
      const std::int64_t spectrum = axes.empty() ? length / 2 + 1 : length;
      axes.insert(axes.begin(), {length, in, out});
      in *= transform.kind == Direction::to_real ? spectrum : length;
      out *= transform.kind == Direction::from_real ? spectrum : length;
    }
    repeats = {{{transform.batch, in + padding, out + padding}, {transform.stride, 1, 1}}};
  }
};

template <class Real>
class DirectPass final : public Pass {
 public:
  DirectPass(const Transform& transform, int threads, std::int64_t padding) : kind_(transform.kind) {
    const Layout layout(transform, padding);
    // An estimated plan reads no data, and is the same in every run. It only notes the arrays' alignment.
    alignas(64) std::array<Real, 16> in{};
    alignas(64) std::array<Real, 16> out{};
    const auto make = [&](auto planning, auto... rest) {
      return planning(static_cast<int>(layout.axes.size()), layout.axes.data(), 2, layout.repeats.data(),
                      rest..., FFTW_ESTIMATE);
    };
    const std::scoped_lock lock(planner);
    WEFT_FFTW(plan_with_nthreads)(threads);
    if (kind_ == Direction::from_real) {
      plan_ = make(WEFT_FFTW(plan_guru64_dft_r2c), in.data(), pairs(out.data()));
    } else if (kind_ == Direction::to_real) {
      plan_ = make(WEFT_FFTW(plan_guru64_dft_c2r), pairs(in.data()), out.data());
    } else {
      plan_ = make(WEFT_FFTW(plan_guru64_dft), pairs(in.data()), pairs(out.data()),
                   kind_ == Direction::forward ? FFTW_FORWARD : FFTW_BACKWARD);
    }
    // FFTW would remember every problem that it has ever planned.
    WEFT_FFTW(forget_wisdom)();
    ensure(plan_ != nullptr, "FFTW found no plan");
  }
  DirectPass(const DirectPass&) = delete;
  DirectPass& operator=(const DirectPass&) = delete;

  ~DirectPass() override {
    const std::scoped_lock lock(planner);
    WEFT_FFTW(destroy_plan)(plan_);
  }

  void run(void* input, void* output) const override {
    auto* in = static_cast<Real*>(input);
    auto* out = static_cast<Real*>(output);
    ensure(WEFT_FFTW(alignment_of)(in) == 0 && WEFT_FFTW(alignment_of)(out) == 0,
           "a buffer is not aligned for FFTW");
    if (kind_ == Direction::from_real) {
      WEFT_FFTW(execute_dft_r2c)(plan_, in, pairs(out));
    } else if (kind_ == Direction::to_real) {
      WEFT_FFTW(execute_dft_c2r)(plan_, pairs(in), out);
    } else {
      WEFT_FFTW(execute_dft)(plan_, pairs(in), pairs(out));
    }
  }

 private:
  static constexpr bool single = std::same_as<Real, float>;
  static auto* pairs(Real* parts) {
    return reinterpret_cast<std::conditional_t<single, fftwf_complex, fftw_complex>*>(parts);
  }

  Direction kind_;
  std::conditional_t<single, fftwf_plan, fftw_plan> plan_ = nullptr;
};

}  // namespace

void start() {
  static std::once_flag started;
  std::call_once(started, [] {
    ensure(fftw_init_threads() != 0 && fftwf_init_threads() != 0, "FFTW did not start");
    fftw_threads_set_callback(share_out, nullptr);
    fftwf_threads_set_callback(share_out, nullptr);
    const auto unlock = [] { planner.unlock(); };
    pthread_atfork([] { planner.lock(); }, unlock, unlock);
  });
}

int threads_for(const Transform& transform) {
  constexpr std::int64_t points_per_thread = 1 << 14;
  const std::int64_t points = transform.stride * transform.points() * transform.batch;
  return static_cast<int>(std::clamp<std::int64_t>(points / points_per_thread, 1, cpu::thread_count()));
}

std::size_t working_bytes(const Transform& transform) {
  std::int64_t values = 0;
  for (const std::int64_t length : transform.lengths) {
    std::int64_t largest_prime = length;
    for (std::int64_t factor = 2; factor * factor <= largest_prime;) {
      if (largest_prime % factor == 0) {
        largest_prime /= factor;
      } else {
        ++factor;
      }
    }
    // A large prime factor becomes a convolution of twice its length, with several tables of that size.
    values += length + 8 * largest_prime;
  }
  return static_cast<std::size_t>(values) * size_of(transform.type);
}

PassPtr direct_pass(const Transform& transform, int threads, std::int64_t padding) {
  if (transform.type == c64) return std::make_unique<DirectPass<float>>(transform, threads, padding);
  return std::make_unique<DirectPass<double>>(transform, threads, padding);
}

}  // namespace weft::fftw

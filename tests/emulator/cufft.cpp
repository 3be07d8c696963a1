// A stand-in for cuFFT. Every kind of transform is gathered into a whole complex array of doubles for FFTW.
#include <cufftXt.h>
#include <fftw3.h>

#include <limits>
#include <numeric>

#include "emulator/library.h"

namespace weft::emulator {
namespace {

constexpr auto fft_call = library_call<CUFFT_SUCCESS, CUFFT_ALLOC_FAILED, CUFFT_INVALID_VALUE>;

using Points = std::vector<std::complex<double>>;

/// Where the points of the input or of the output lie.
struct Layout {
  /// How many of each line are stored: about half, in the spectrum of real values.
  std::int64_t kept = 0;
  std::int64_t stride = 1;
  std::int64_t distance = 0;
};

struct Plan : Handle {
  /// The last is that of a line.
  std::vector<int> lengths;
  cufftType type = CUFFT_C2C;
  std::int64_t batch = 0;
  Layout in;
  Layout out;
  bool allocates = true;
  void* work = nullptr;

  [[nodiscard]] std::int64_t points() const {
    return std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies());
  }
  [[nodiscard]] std::int64_t lines() const { return points() / lengths.back(); }
  /// Arbitrary.
  [[nodiscard]] std::int64_t work_bytes() const { return 8 * points(); }
  [[nodiscard]] std::int64_t span(const Layout& layout) const {
    return (batch - 1) * layout.distance + (lines() * layout.kept - 1) * layout.stride + 1;
  }

  /// Calls `visit(point, offset)` for each stored point of one transform.
  void for_stored(const Layout& layout, std::int64_t page, const auto& visit) const {
    for (std::int64_t line = 0, count = lines(); line < count; ++line) {
      for (std::int64_t k = 0; k < layout.kept; ++k)
        visit(line * lengths.back() + k, page * layout.distance + (line * layout.kept + k) * layout.stride);
    }
  }

  /// The point of the opposite frequency.
  [[nodiscard]] std::int64_t opposite(std::int64_t point) const {
    std::int64_t result = 0;
    std::int64_t step = 1;
    for (auto length = lengths.rbegin(); length != lengths.rend(); step *= *length++)
      result += (*length - point / step % *length) % *length * step;
    return result;
  }
};

std::map<cufftHandle, std::shared_ptr<Plan>>& plans() {
  static auto* const instance = new std::map<cufftHandle, std::shared_ptr<Plan>>;
  return *instance;
}

Plan& plan_of(cufftHandle handle) {
  require(plans().contains(handle), "not a plan");
  plans().at(handle)->check();
  return *plans().at(handle);
}

/// Fills in the half of a spectrum that is not stored. Where both of two opposite points are, cuFFT's result
/// is undefined unless they are conjugates.
void mirror(const Plan& plan, Points& points, double epsilon) {
  double largest = 0;
  for (const std::complex<double> z : points) largest = std::max(largest, std::abs(z));
  const auto is_stored = [&](std::int64_t point) { return point % plan.lengths.back() < plan.in.kept; };
  for (std::int64_t point = 0; point < std::ssize(points); ++point) {
    const std::int64_t other = plan.opposite(point);
    if (!is_stored(point)) {
      points[point] = std::conj(points[other]);
    } else if (is_stored(other)) {
      require(!(std::abs(points[point] - std::conj(points[other])) > 64 * epsilon * largest),
              "the input of cuFFT's transform to real values is not Hermitian");
    }
  }
}

template <class In, class Out>
void transform(const Plan& plan, In* input, Out* output, int direction) {
  Points points(plan.points());
  auto* const data = reinterpret_cast<fftw_complex*>(points.data());
  const std::shared_ptr<fftw_plan_s> host_plan(
      fftw_plan_dft(static_cast<int>(plan.lengths.size()), plan.lengths.data(), data, data,
                    direction == CUFFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE),
      fftw_destroy_plan);
  for (std::int64_t page = 0; page < plan.batch; ++page) {
    std::ranges::fill(points, 0);
    plan.for_stored(plan.in, page, [&](std::int64_t point, std::int64_t at) {
      points[point] = input[at];
      // A transform to real values overwrites its input.
      if (!is_complex<Out>) std::memset(static_cast<void*>(input + at), junk, sizeof(In));
    });
    if (!is_complex<Out>) mirror(plan, points, std::numeric_limits<Real<In>>::epsilon());
    fftw_execute(host_plan.get());
    plan.for_stored(plan.out, page, [&](std::int64_t point, std::int64_t at) {
      if constexpr (is_complex<Out>) {
        output[at] = Out(points[point]);
      } else {
        output[at] = Out(points[point].real());
      }
    });
  }
}

template <class In, class Out>
void execute(const std::shared_ptr<Plan>& plan, void* input, void* output, int direction) {
  require(input != output, "the stand-in transforms nothing in place");
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, "no such direction");
  for (const void* pointer : {input, output}) {
    require(std::bit_cast<std::uintptr_t>(pointer) % (2 * sizeof(Real<In>)) == 0,
            "even real values need a complex number's alignment");
  }
  const std::int64_t work_bytes = plan->allocates ? 0 : plan->work_bytes();
  plan->enqueue([=, from = device_array<In>(input, plan->span(plan->in)),
                 to = device_array<Out>(output, plan->span(plan->out)),
                 work = device_array<char>(plan->work, work_bytes)] {
    std::fill_n(work.get(), work_bytes, junk);
    transform(*plan, from.get(), to.get(), direction);
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cufftResult cufftCreate(cufftHandle* handle) {
  return fft_call(__func__, [&] {
    static cufftHandle last = 0;
    *handle = ++last;
    plans()[*handle] = std::make_shared<Plan>();
  });
}

cufftResult cufftDestroy(cufftHandle handle) {
  return fft_call(__func__, [&] {
    plan_of(handle);
    require(plans().at(handle).use_count() == 1, "queued work still uses the plan");
    plans().erase(handle);
  });
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
  return fft_call(__func__, [&] {
    require(plan_of(handle).lengths.empty(), "the plan has been made already");
    plan_of(handle).allocates = allocates != 0;
  });
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  return fft_call(__func__, [&] { plan_of(handle).set_stream(stream); });
}

cufftResult cufftSetWorkArea(cufftHandle handle, void* work) {
  return fft_call(__func__, [&] { plan_of(handle).work = work; });
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long* lengths, long long* in_embed,
                                long long in_stride, long long in_distance, long long* out_embed,
                                long long out_stride, long long out_distance, cufftType type, long long batch,
                                size_t* work_bytes) {
  return fft_call(__func__, [&] {
    Plan& plan = plan_of(handle);
    require(plan.lengths.empty(), "the plan has been made already");
    require(rank >= 1 && rank <= 3, "the rank must be 1, 2 or 3");
    require(batch >= 1 && *std::min_element(lengths, lengths + rank) >= 1, "a size is not positive");
    require(*std::max_element(lengths, lengths + rank) <= INT_MAX,
            "the stand-in takes no length beyond an int");
    plan.lengths.assign(lengths, lengths + rank);
    plan.type = type;
    plan.batch = batch;
    const auto layout = [&](bool halved, const long long* embed, long long stride, long long distance) {
      const std::int64_t kept = halved ? lengths[rank - 1] / 2 + 1 : lengths[rank - 1];
      // Null means packed, whatever the stride and the distance say.
      if (embed == nullptr) return Layout{kept, 1, plan.lines() * kept};
      require(stride >= 1 && distance >= 1, "a stride or a distance is not positive");
      for (int axis = 1; axis < rank; ++axis)
        require(embed[axis] == (axis == rank - 1 ? kept : lengths[axis]), "the stand-in takes no padding");
      return Layout{kept, stride, distance};
    };
    plan.in = layout(type == CUFFT_C2R || type == CUFFT_Z2D, in_embed, in_stride, in_distance);
    plan.out = layout(type == CUFFT_R2C || type == CUFFT_D2Z, out_embed, out_stride, out_distance);
    *work_bytes = plan.work_bytes();
  });
}

cufftResult cufftXtExec(cufftHandle handle, void* input, void* output, int direction) {
  return fft_call(__func__, [&] {
    using Single = std::complex<float>;
    using Double = std::complex<double>;
    require(!plan_of(handle).lengths.empty(), "the plan has not been made");
    const std::shared_ptr<Plan>& plan = plans().at(handle);
    switch (plan->type) {
      case CUFFT_C2C: return execute<Single, Single>(plan, input, output, direction);
      case CUFFT_Z2Z: return execute<Double, Double>(plan, input, output, direction);
      case CUFFT_R2C: return execute<float, Single>(plan, input, output, CUFFT_FORWARD);
      case CUFFT_D2Z: return execute<double, Double>(plan, input, output, CUFFT_FORWARD);
      case CUFFT_C2R: return execute<Single, float>(plan, input, output, CUFFT_INVERSE);
      case CUFFT_Z2D: return execute<Double, double>(plan, input, output, CUFFT_INVERSE);
    }
  });
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace weft::emulator

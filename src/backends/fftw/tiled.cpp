#include "backends/fftw/tiled.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "backends/threads/threads.h"
#include "platform/standard_arithmetic.h"

namespace weft::fftw {
namespace {

using Direction = Transform::Kind;
using std::int64_t;

constexpr int64_t cache_line_bytes = 64;

int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// Calls `job(thread, k)` for each k below `count`. A thread takes runs of them, so that two seldom write to
/// one cache line.
void share_jobs(int threads, int64_t count, const std::function<void(int64_t, int64_t)>& job) {
  const int64_t run = divide_up(count, int64_t{8} * threads);
  std::atomic<int64_t> next = 0;
  std::atomic<int64_t> started = 0;
  const auto work = [&] {
    const platform::StandardArithmetic arithmetic;
    const int64_t thread = started++;
    for (int64_t first = 0; (first = next.fetch_add(run)) < count;) {
      for (int64_t k = first; k < std::min(first + run, count); ++k) job(thread, k);
    }
  };
  threads == 1 ? work() : cpu::run_on_threads(threads, work);
}

/// Without std::complex's repair of infinities, which is a call.
template <class Z>
Z times(const Z& a, const Z& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(2 pi i k / n), for 0 <= k < n. Whole quarter turns are exact, and leave a small angle to round.
std::complex<double> root_of_unity(int64_t k, int64_t n) {
  const int64_t quarters = (4 * k + n / 2) / n;
  const double angle =
      std::numbers::pi / 2 * static_cast<double>(4 * k - quarters * n) / static_cast<double>(n);
  std::complex<double> z = std::polar(1.0, angle);
  for (int64_t turn = 0; turn < quarters; ++turn) z = {-z.imag(), z.real()};
  return z;
}

/// The first `count` powers of a root of unity. Each is a product from two short tables, and so has the same
/// small error wherever it stands.
template <class Z>
class Powers {
 public:
  /// Of exp(2 pi i step / n), or for a forward transform of its conjugate.
  Powers(int64_t step, int64_t n, int64_t count, Direction kind) : count_(count) {
    const auto power = [&](int64_t k) {
      const std::complex<double> z = root_of_unity(k * step % n, n);
      return Z(kind == Direction::inverse ? z : std::conj(z));
    };
    for (int64_t k = 0; k < block; ++k) fine_[k] = power(k);
    for (int64_t k = 0; k < count; k += block) coarse_.push_back(power(k));
  }

  [[nodiscard]] Z operator[](int64_t k) const { return times(coarse_[k / block], fine_[k % block]); }

  /// Multiplies each element of a line by the power of its position.
  void multiply(const Z* __restrict from, Z* __restrict to) const {
    int64_t first = 0;
    for (; first + block <= count_; first += block) {
      const Z coarse = coarse_[first / block];
      for (int64_t k = 0; k < block; ++k) to[first + k] = times(from[first + k], times(coarse, fine_[k]));
    }
    for (int64_t k = first; k < count_; ++k) to[k] = times(from[k], (*this)[k]);
  }

 private:
  static constexpr int64_t block = 32;
  int64_t count_;
  std::array<Z, block> fine_;
  std::vector<Z> coarse_;
};

/// Cuts the lines of a strided axis into tiles of neighbours, and transforms each tile in scratch memory.
template <class Z>
class Tiles {
 public:
  /// With `interleaved`, a tile keeps the array's order, and otherwise each of its lines is contiguous.
  Tiles(runtime::Context& device, const Transform& transform, bool interleaved)
      : device_(&device),
        transform_(transform),
        length_(transform.lengths[0]),
        interleaved_(interleaved),
        // An odd number of cache lines, so that the lines of a tile start in different sets.
        pitch_((divide_up(length_, per_cache_line) | 1) * per_cache_line),
        width_(std::min(transform.stride, best_width(length_))),
        full_(plan_for(width_)),
        last_(transform.stride % width_ == 0 ? nullptr : plan_for(transform.stride % width_)) {}

  /// The transforms of `width` lines, from line `first` of member `member` of the batch.
  struct Tile {
    const Z* values;
    int64_t member;
    int64_t first;
    int64_t width;
  };

  /// Passes each transformed tile to `keep`. The members of the batch start `member_step` apart.
  void transform(const Z* in, int64_t member_step, const std::function<void(const Tile&)>& keep) const {
    const int64_t across = divide_up(transform_.stride, width_);
    const auto threads =
        static_cast<int>(std::min<int64_t>(threads_for(transform_), across * transform_.batch));
    const int64_t size = pitch_ * width_;
    const runtime::Matrix scratch(*device_, transform_.type, 2 * size, threads);
    share_jobs(threads, across * transform_.batch, [&](int64_t thread, int64_t k) {
      Z* const given = scratch.data<Z>() + 2 * size * thread;
      const int64_t first = k % across * width_;
      const Tile tile{given + size, k / across, first, std::min(width_, transform_.stride - first)};
      const Z* const from = in + tile.member * member_step + first;
      each_element(tile.width, [=](int64_t in_array, int64_t in_tile) { given[in_tile] = from[in_array]; });
      (tile.width == width_ ? full_ : last_)->run(given, given + size);
      keep(tile);
    });
  }

  /// Leaves each result at the place in `out` that its input has in `in`.
  void transform(const Z* in, Z* out, int64_t member_step) const {
    transform(in, member_step, [&](const Tile& tile) {
      Z* const to = out + tile.member * member_step + tile.first;
      each_element(tile.width, [to, from = tile.values](int64_t in_array, int64_t in_tile) {
        to[in_array] = from[in_tile];
      });
    });
  }

  /// Of a tile that is not interleaved.
  [[nodiscard]] const Z* line(const Tile& tile, int64_t k) const { return tile.values + k * pitch_; }

 private:
  static constexpr int64_t per_cache_line = cache_line_bytes / sizeof(Z);

  /// Two cache lines, which processors fetch together. Short lines take more, to spread the cost of a call,
  /// and long ones less, to stay in the second-level cache.
  static int64_t best_width(int64_t length) {
    return per_cache_line * (length > 2048 ? 1 : std::max<int64_t>(2, 256 / length));
  }

  [[nodiscard]] PassPtr plan_for(int64_t width) const {
    Transform tile = transform_;
    tile.stride = interleaved_ ? width : 1;
    tile.batch = interleaved_ ? 1 : width;
    return direct_pass(tile, 1, interleaved_ ? 0 : pitch_ - length_);
  }

  /// Calls `copy` with the two places of each element of a tile, in the array's order.
  void each_element(int64_t width, const auto& copy) const {
    const auto visit = [&, length = length_, stride = transform_.stride](int64_t line_step, int64_t step) {
      const int64_t whole = width / per_cache_line * per_cache_line;
      for (int64_t j = 0; j < length; ++j) {
        for (int64_t first = 0; first < whole; first += per_cache_line) {
#pragma GCC unroll 8
          for (int64_t k = 0; k < per_cache_line; ++k)
            copy(j * stride + first + k, j * step + (first + k) * line_step);
        }
        for (int64_t k = whole; k < width; ++k) copy(j * stride + k, j * step + k * line_step);
      }
    };
    interleaved_ ? visit(1, width) : visit(pitch_, 1);
  }

  runtime::Context* device_;
  Transform transform_;
  int64_t length_;
  bool interleaved_;
  int64_t pitch_;
  int64_t width_;
  PassPtr full_;
  PassPtr last_;
};

/// FFTW has straight-line code for lines up to this long, which works on several neighbours at once.
bool is_short(int64_t length) { return length <= 128; }

template <class Z>
class TiledPass final : public Pass {
 public:
  TiledPass(runtime::Context& device, const Transform& transform)
      : tiles_(device, transform, is_short(transform.lengths[0])),
        member_step_(transform.stride * transform.lengths[0]) {}

  void run(void* in, void* out) const override {
    tiles_.transform(static_cast<const Z*>(in), static_cast<Z*>(out), member_step_);
  }

 private:
  Tiles<Z> tiles_;
  int64_t member_step_;
};

/// The largest factor of n that is at most its square root.
int64_t middle_factor(int64_t n) {
  auto factor = static_cast<int64_t>(std::sqrt(static_cast<double>(n)));
  while (n % factor != 0) --factor;
  return factor;
}

/// A real line is transformed as half as many complex numbers.
int64_t complex_length(const Transform& transform) {
  return transform.lengths[0] / (transform.kind == Direction::from_real ? 2 : 1);
}

template <class Z>
class FourStepPass final : public Pass {
 public:
  FourStepPass(runtime::Context& device, const Transform& transform)
      : transform_(transform),
        n_(complex_length(transform)),
        rows_(middle_factor(n_)),
        first_(device, along_rows(rows_, n_ / rows_), false),
        second_(device, along_rows(n_ / rows_, rows_), is_short(rows_)),
        untangling_(1, 2 * n_, is_real() ? n_ / 2 + 1 : 0, Direction::forward) {
    twiddles_.reserve(rows_);
    for (int64_t row = 0; row < rows_; ++row) twiddles_.emplace_back(row, n_, n_ / rows_, transform.kind);
  }

  void run(void* in, void* output) const override {
    auto* const out = static_cast<Z*>(output);
    const int64_t member_step = n_ + (is_real() ? 1 : 0);
    // The rows are written as columns, so the result needs no transpose of its own.
    first_.transform(static_cast<const Z*>(in), n_, [&](const auto& tile) {
      for (int64_t k = 0; k < tile.width; ++k) {
        const int64_t row = tile.first + k;
        twiddles_[row].multiply(first_.line(tile, k), out + tile.member * member_step + row * (n_ / rows_));
      }
    });
    second_.transform(out, out, member_step);
    if (!is_real()) return;
    constexpr int64_t share = 1024;
    const int64_t pairs = n_ / 2 + 1;
    const int64_t shares = divide_up(pairs, share);
    share_jobs(threads_for(transform_), shares * transform_.batch, [&](int64_t /*thread*/, int64_t k) {
      const int64_t first = k % shares * share;
      untangle(out + k / shares * member_step, first, std::min(first + share, pairs));
    });
  }

 private:
  [[nodiscard]] bool is_real() const { return transform_.kind == Direction::from_real; }

  [[nodiscard]] Transform along_rows(int64_t rows, int64_t columns) const {
    return {
        is_real() ? Direction::forward : transform_.kind, transform_.type, rows, {columns}, transform_.batch};
  }

  /// The even samples were the real parts, and the odd ones the imaginary parts. Frequencies k and n - k
  /// together give the spectrum of each, and those combine as in any step of radix 2.
  void untangle(Z* z, int64_t first, int64_t last) const {
    constexpr typename Z::value_type half = 0.5;
    for (int64_t k = first; k < last; ++k) {
      const Z a = z[k] * half;
      const Z b = std::conj(z[k == 0 ? 0 : n_ - k]) * half;
      const Z odd = times(untangling_[k], Z{a.imag() - b.imag(), b.real() - a.real()});
      z[k] = a + b + odd;
      z[n_ - k] = std::conj(a + b) - std::conj(odd);
    }
  }

  Transform transform_;
  int64_t n_;
  int64_t rows_;
  Tiles<Z> first_;
  Tiles<Z> second_;
  Powers<Z> untangling_;
  std::vector<Powers<Z>> twiddles_;
};

template <template <class> class Kind>
PassPtr make_pass(runtime::Context& device, const Transform& transform) {
  if (transform.type == c64) return std::make_unique<Kind<std::complex<float>>>(device, transform);
  return std::make_unique<Kind<std::complex<double>>>(device, transform);
}

}  // namespace

PassPtr tiled_pass(runtime::Context& device, const Transform& transform) {
  return make_pass<TiledPass>(device, transform);
}

bool suits_four_steps(const Transform& transform) {
  if (transform.kind == Direction::to_real) return false;
  if (transform.kind == Direction::from_real && transform.lengths[0] % 2 != 0) return false;
  // FFTW's own plans do well while a line is in the second-level cache, and a little longer if its strides
  // are not large powers of two.
  const int64_t n = complex_length(transform);
  const int64_t bytes = n * static_cast<int64_t>(size_of(transform.type));
  const int least = n % 4096 != 0 ? 1 << 23 : transform.kind == Direction::from_real ? 1 << 21 : 1 << 20;
  if (bytes < least) return false;
  // A tile must stay small, so neither factor may be much the longer.
  const int64_t rows = middle_factor(n);
  return n / rows <= 64 * rows;
}

PassPtr four_step_pass(runtime::Context& device, const Transform& transform) {
  return make_pass<FourStepPass>(device, transform);
}

}  // namespace weft::fftw

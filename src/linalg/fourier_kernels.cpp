// Fourier transforms for a device without a library. Every size is an argument, so three kernels for each
// precision serve all lengths.
#include <bit>
#include <cmath>

#include "linalg/fourier_factors.h"
#include "linalg/fourier_plans.h"

namespace weft::linalg {
namespace {

using namespace detail;
using runtime::BufferPtr;
using runtime::Transform;

/// A kernel that reads a buffer and a table, and writes a new buffer.
class Step {
 public:
  Step(const BufferPtr& input, const Matrix& table, std::int64_t threads, std::int64_t results)
      : out_(input->context()),
        result_(input->context(), table.type, results, 1),
        thread(out_, out_.axis(out_.runtime_size(threads))),
        from(out_, out_.bind(input, table.type, false)),
        factors(out_, out_.bind(table.buffer, table.type, false)),
        to(out_, out_.bind(result_.buffer, table.type, true)) {}

  [[nodiscard]] Term argument(std::int64_t value) { return {out_, out_.runtime_size(value)}; }
  [[nodiscard]] BufferPtr run() {
    out_.run();
    return result_.buffer;
  }

 private:
  Lowering out_;
  Matrix result_;

 public:
  const Term thread;
  const Memory from;
  const Memory factors;
  const Memory to;
};

/// Stockham's passes, which need no reordering. Each merges `radix` transforms of length `done` into one.
class Passes {
 public:
  Passes(runtime::Context& device, DType type, std::int64_t length)
      : roots_(upload(device, type, roots_of_unity(length))) {}

  [[nodiscard]] BufferPtr run(BufferPtr values, std::int64_t stride, std::int64_t batch, bool inverse) const {
    std::int64_t done = 1;
    for (const std::int64_t radix : radices_of(roots_.rows)) {
      values = pass(values, stride, stride * roots_.rows * batch, done, radix, inverse);
      done *= radix;
    }
    return values;
  }

 private:
  /// A thread makes all four results of a butterfly, or for another radix one result.
  [[nodiscard]] BufferPtr pass(const BufferPtr& input, std::int64_t lanes, std::int64_t count,
                               std::int64_t length, std::int64_t radix, bool inverse) const {
    const bool butterfly = radix == 4;
    Step step(input, roots_, butterfly ? count / 4 : count, count);
    const Term stride = step.argument(lanes);
    const Term n = step.argument(roots_.rows);
    const Term done = step.argument(length);
    const Term span = step.argument(butterfly ? length : length * radix);
    const Term groups = step.argument(roots_.rows / (length * radix));
    const Term apart = step.argument(lanes * (roots_.rows / radix));
    const Term backward = step.argument(inverse ? 1 : 0) != 0;

    const Term lane = step.thread % stride;
    const Term frequency = step.thread / stride % span;
    const Term merged = step.thread / stride / span;
    const Term within = butterfly ? frequency : frequency % done;
    const Term first = lane + stride * (within + done * (merged % groups) + n * (merged / groups));
    const Term turn = frequency * groups;
    const auto turned = [&](const Term& q, const Term& angle) {
      const Term root = step.factors[angle];
      return step.from[first + q * apart] * select(backward, root.conj(), root);
    };

    if (butterfly) {
      const Term a = step.from[first];
      const Term b = turned(1, turn);
      const Term c = turned(2, 2 * turn);
      const Term d = turned(3, 3 * turn);
      const Term gap = select(backward, d - b, b - d);
      const Term quarter(gap.out(), Scalar{gap.imag().value(), (-gap.real()).value()});
      const std::array results{a + c + (b + d), a - c + quarter, a + c - (b + d), a - c - quarter};
      for (int p = 0; p < 4; ++p)
        step.to.set(lane + stride * (frequency + done * (4 * merged + p)), results.at(p));
    } else {
      const Mutable total(step.from[first]);
      repeat(n.like(1), step.argument(radix),
             [&](const Term& q) { total.set(total.get() + turned(q, q * turn % n)); });
      step.to.set(step.thread, total.get());
    }
    return step.run();
  }

  Matrix roots_;
};

class DirectPlan final : public runtime::FftPlan {
 public:
  DirectPlan(runtime::Context& device, const Transform& transform)
      : transform_(transform), passes_(device, transform.type, transform.points()) {}

  BufferPtr run(const BufferPtr& input) override {
    return passes_.run(input, transform_.stride, transform_.batch,
                       transform_.kind == Transform::Kind::inverse);
  }

 private:
  Transform transform_;
  Passes passes_;
};

/// Bluestein's method: any transform is a convolution with a chirp, done at a longer power of two.
class ChirpPlan final : public runtime::FftPlan {
 public:
  ChirpPlan(runtime::Context& device, const Transform& transform)
      : ChirpPlan(device, transform, chirp_for(transform)) {}

  BufferPtr run(const BufferPtr& input) override {
    const auto convert = [&](const BufferPtr& values, bool inverse) {
      return passes_.run(values, transform_.stride, transform_.batch, inverse);
    };
    const BufferPtr spectrum = convert(weighted(input, chirp_.rows, chirp_, padded_), false);
    return weighted(convert(weighted(spectrum, padded_, filter_, padded_), true), padded_, chirp_,
                    chirp_.rows);
  }

 private:
  ChirpPlan(runtime::Context& device, const Transform& transform, const Numbers& chirp)
      : transform_(transform),
        padded_(static_cast<std::int64_t>(std::bit_ceil(2 * chirp.size() - 1))),
        passes_(device, transform.type, padded_),
        chirp_(upload(device, transform.type, chirp)),
        filter_(passes_.run(upload(device, transform.type, wrapped(chirp)).buffer, 1, 1, false),
                transform.type, padded_, 1) {}

  /// exp(-pi i k^2 / n), with the square reduced in integers.
  static Numbers chirp_for(const Transform& transform) {
    const std::int64_t n = transform.points();
    Numbers chirp(n);
    for (std::int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), ++k) {
      const std::complex<double> z = root_of_unity(square, 2 * n);
      chirp[k] = transform.kind == Transform::Kind::inverse ? std::conj(z) : z;
    }
    return chirp;
  }

  [[nodiscard]] Numbers wrapped(const Numbers& chirp) const {
    Numbers filter(padded_);
    for (std::int64_t k = 0; k < std::ssize(chirp); ++k) {
      filter[k] = filter[(padded_ - k) % padded_] = std::conj(chirp[k]) / static_cast<double>(padded_);
    }
    return filter;
  }

  /// Multiplies lines of one length by a table, and cuts them short or pads them with zeros to another.
  [[nodiscard]] BufferPtr weighted(const BufferPtr& input, std::int64_t from_length, const Matrix& weights,
                                   std::int64_t to_length) const {
    const std::int64_t count = transform_.stride * to_length * transform_.batch;
    Step step(input, weights, count, count);
    const Term stride = step.argument(transform_.stride);
    const Term length = step.argument(to_length);
    const Term k = step.thread / stride % length;
    const Term used = minimum(k, step.argument(weights.rows - 1));
    const Term line = step.argument(from_length) * (step.thread / stride / length);
    const Term product = step.from[step.thread % stride + stride * (used + line)] * step.factors[used];
    step.to.set(step.thread, select(k == used, product, 0));
    return step.run();
  }

  Transform transform_;
  std::int64_t padded_;
  Passes passes_;
  Matrix chirp_;
  Matrix filter_;
};

}  // namespace

std::unique_ptr<runtime::FftPlan> plan_with_kernels(runtime::Context& device, const Transform& transform) {
  if (radices_of(transform.points()).empty()) return std::make_unique<ChirpPlan>(device, transform);
  return std::make_unique<DirectPlan>(device, transform);
}

}  // namespace weft::linalg

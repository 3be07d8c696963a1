#include "linalg/fourier_in_kernel.h"

#include <algorithm>
#include <bit>

#include "array/evaluate.h"
#include "array/trace.h"
#include "linalg/fourier_factors.h"
#include "ops/generate.h"

namespace weft::linalg {
namespace {

using namespace detail;

/// The table of roots is made for each trace.
constexpr std::int64_t max_length = std::int64_t{1} << 16;

Term complex_of(const Term& re, const Term& im) { return {re.out(), Scalar{re.value(), im.value()}}; }

/// Stockham's passes over one line, which goes back and forth between two local arrays.
class LineTransform {
 public:
  LineTransform(Trace& trace, DType type, std::int64_t length, bool inverse)
      : trace_(trace),
        length_(length),
        inverse_(inverse),
        roots_(trace, trace.bind(upload(trace.device(), type, roots_of_unity(length)).buffer, type, false)),
        from_(type, number(length)),
        to_(type, number(length)) {}

  /// `read` and `write` take a position in the line.
  void run(const std::function<Term(const Term&)>& read, bool is_real,
           const std::function<void(const Term&, const Term&)>& write) {
    const Term n = number(length_);
    const auto opposite = [&](const Term& k) { return select(k == 0, k, n - k); };
    repeat(n, [&](const Term& k) { from_.set(k, read(k)); });
    const Mutable is_hermitian(Term(trace_, trace_.truth(true)));
    repeat(number(length_ / 2 + 1), [&](const Term& k) {
      const Term a = from_[k];
      const Term b = from_[opposite(k)];
      is_hermitian.set(is_hermitian.get() && a.real() == b.real() && a.imag() == -b.imag());
    });
    for (std::int64_t done = 1; const std::int64_t radix : radices_of(length_)) {
      radix == 2 || radix == 4 ? butterflies(done, radix) : sums(done, radix);
      std::swap(from_, to_);
      done *= radix;
    }
    repeat(n, [&](const Term& k) {
      const Term is_mirrored = is_real ? 2 * k > n : Term(trace_, trace_.truth(false));
      const Term z = from_[select(is_mirrored, n - k, k)];
      const Term is_own_opposite = is_real ? k == opposite(k) : is_mirrored;
      const Term im =
          select(is_hermitian.get() || is_own_opposite, 0, select(is_mirrored, -z.imag(), z.imag()));
      write(k, complex_of(z.real(), im));
    });
  }

 private:
  [[nodiscard]] Term number(std::int64_t value) const { return {trace_, trace_.integer(value)}; }
  [[nodiscard]] Term root(const Term& k) const { return inverse_ ? roots_[k].conj() : roots_[k]; }

  /// Merges `radix` transforms of length `done` into one.
  void butterflies(std::int64_t done, std::int64_t radix) const {
    const Term groups = number(length_ / (done * radix));
    repeat(number(done), [&](const Term& frequency) {
      std::vector<Term> factors;
      for (std::int64_t q = 1; q < radix; ++q) factors.push_back(root(number(q) * frequency * groups));
      repeat(groups, [&](const Term& group) {
        std::vector<Term> x;
        for (std::int64_t q = 0; q < radix; ++q) {
          const Term value = from_[frequency + number(done) * group + number(q * length_ / radix)];
          x.push_back(q == 0 || done == 1 ? value : value * factors[static_cast<std::size_t>(q - 1)]);
        }
        std::int64_t p = 0;
        for (const Term& y : radix == 2 ? std::vector{x[0] + x[1], x[0] - x[1]} : four_points(x))
          to_.set(frequency + number(done * radix) * group + number(done * p++), y);
      });
    });
  }

  [[nodiscard]] std::vector<Term> four_points(const std::vector<Term>& x) const {
    const Term gap = inverse_ ? x[3] - x[1] : x[1] - x[3];
    const Term quarter = complex_of(gap.imag(), -gap.real());
    return {x[0] + x[2] + (x[1] + x[3]), x[0] - x[2] + quarter, x[0] + x[2] - (x[1] + x[3]),
            x[0] - x[2] - quarter};
  }

  /// The same for any radix, with a sum for each result.
  void sums(std::int64_t done, std::int64_t radix) const {
    const Term groups = number(length_ / (done * radix));
    const Term n = number(length_);
    repeat(number(done * radix), [&](const Term& frequency) {
      const Term within = frequency % number(done);
      repeat(groups, [&](const Term& group) {
        const Term first = within + number(done) * group;
        const Mutable total(from_[first]);
        const Mutable angle(number(0));
        repeat(number(1), number(radix), [&](const Term& q) {
          const Term next = angle.get() + frequency * groups;
          angle.set(select(next < n, next, next - n));
          total.set(total.get() + from_[first + q * number(length_ / radix)] * root(angle.get()));
        });
        to_.set(frequency + number(done * radix) * group, total.get());
      });
    });
  }

  Trace& trace_;
  std::int64_t length_;
  bool inverse_;
  Memory roots_;
  Memory from_;
  Memory to_;
};

Array along_axis(const Array& a, std::size_t axis, bool inverse) {
  const DType type = complex_type(a.dtype());
  const Extents shape = extents_of(a);
  const std::int64_t length = shape[axis].known();
  const NodePtr source = stage(a.node());
  Trace& trace = Trace::active();
  const auto number = [&](std::int64_t value) { return Term(trace, trace.integer(value)); };
  const std::int64_t count = count_of(shape).known();
  const std::int64_t stride = count_of(Extents(shape.begin(), shape.begin() + axis)).known();
  const Storage storage = trace.make_local(type, trace.integer(count));
  const Memory result(trace, storage);
  const Input input(trace, source);
  LineTransform transform(trace, type, length, inverse);
  const auto points = static_cast<double>(length);
  const auto scaled = [&](const Term& x) {
    // Multiplying is quicker, and exact for a power of two.
    return !inverse                                                  ? x
           : std::has_single_bit(static_cast<std::uint64_t>(length)) ? x * (1 / points)
                                                                     : x / points;
  };
  repeat(number(count / length), [&](const Term& line) {
    const Term first = line % number(stride) + line / number(stride) * number(stride * length);
    transform.run([&](const Term& k) { return input[first + k * number(stride)].to(type); },
                  !is_complex(a.dtype()),
                  [&](const Term& k, const Term& z) {
                    result.set(first + k * number(stride), complex_of(scaled(z.real()), scaled(z.imag())));
                  });
  });
  return local_array(storage, shape);
}

}  // namespace

bool can_transform_in_kernel(const Extents& shape, const AxisList& axes) {
  return is_known(shape) && count_of(shape).known() > 0 && std::ranges::all_of(axes, [&](std::size_t axis) {
           const std::int64_t length = extent_of(shape, axis).known();
           return length == 1 || (length <= max_length && !radices_of(length).empty());
         });
}

Array fourier_in_kernel(const Array& a, const AxisList& axes, bool inverse) {
  NodePtr result = a.node();
  for (const std::size_t axis : axes) {
    if (!length_of(a, axis).is(1)) result = along_axis(Array(result), axis, inverse).node();
  }
  return Array(result);
}

}  // namespace weft::linalg

#include "ops/linear_algebra.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/rearrange.h"
#include "ops/reorder.h"
#include "ops/sort.h"
#include "ops/special.h"
#include "weft/elementwise.h"
#include "weft/shape.h"

namespace weft::detail {
namespace {

/// About a millisecond of one core.
constexpr double most_serial_steps = 1 << 20;

/// A matrix in a local.
class Matrix {
 public:
  Matrix(DType type, const Term& rows, const Term& columns,
         const std::function<Term(const Term&, const Term&)>& element)
      : rows_(rows), columns_(columns), memory_(type, rows * columns) {
    repeat(columns, [&](const Term& j) { repeat(rows, [&](const Term& i) { set(i, j, element(i, j)); }); });
  }
  Matrix(DType type, const Input& a)
      : Matrix(type, a.extent(0), a.extent(1), [&](const Term& i, const Term& j) { return a.at({i, j}); }) {}

  [[nodiscard]] const Term& rows() const { return rows_; }
  [[nodiscard]] const Term& columns() const { return columns_; }
  [[nodiscard]] Term operator()(const Term& i, const Term& j) const { return memory_[i + rows_ * j]; }
  void set(const Term& i, const Term& j, const Term& value) const { memory_.set(i + rows_ * j, value); }
  /// Writes the first `count` rows.
  void copy_to(const Memory& target, const Term& count) const {
    repeat(columns_, [&](const Term& j) {
      repeat(count, [&](const Term& i) { target.set(i + count * j, (*this)(i, j)); });
    });
  }

 private:
  Term rows_;
  Term columns_;
  Memory memory_;
};

std::vector<Array> factorise(const std::vector<Array>& inputs, const std::vector<Result>& results,
                             const std::function<void(const Inputs&, const Outputs&)>& body) {
  if (std::ranges::none_of(inputs, is_traced)) {
    const std::int64_t rows = length_of(inputs[0], 0).known();
    const std::int64_t columns = length_of(inputs[0], 1).known();
    double elements = 0;
    for (const Array& input : inputs) elements += static_cast<double>(input.numel());
    if (elements * static_cast<double>(std::min(rows, columns)) > most_serial_steps) {
      reject(Code::unsupported, "a system with a {} x {} matrix is too large to factorise on the device",
             rows, columns);
    }
  }
  return run_tasks(Extent::fixed(1), inputs, results,
                   [&](const Term& /*task*/, const Inputs& in, const Outputs& out) { body(in, out); });
}

Term sum_over(const Term& first, const Term& last, const std::function<Term(const Term&)>& term) {
  return fold_terms(ir::Op::add, last - first, [&](const Term& k) { return term(first + k); });
}

/// The magnitude by which BLAS chooses pivots, which needs no square root.
Term pivot_size(const Term& x) { return is_complex(x.type()) ? abs(x.real()) + abs(x.imag()) : abs(x); }

/// Makes `a` upper triangular, applies the same steps to `b`, and returns the determinant's sign.
/// Rows are exchanged by selection, so positions never depend on the data and small matrices stay in
/// registers.
Term eliminate(const Matrix& a, const Matrix* b, DType type) {
  const Term& n = a.rows();
  const Mutable sign(Term(1).in(n.out(), part_type(type)));
  const auto each_column = [&](const Term& first,
                               const std::function<void(const Matrix&, const Term&)>& step) {
    repeat(first, n, [&](const Term& j) { step(a, j); });
    if (b != nullptr) repeat(b->columns(), [&](const Term& j) { step(*b, j); });
  };
  repeat(n, [&](const Term& k) {
    repeat(k + 1, n, [&](const Term& i) {
      const Term exchange = pivot_size(a(i, k)) > pivot_size(a(k, k));
      sign.set(select(exchange, -sign.get(), sign.get()));
      each_column(k, [&](const Matrix& m, const Term& j) {
        const Term upper = m(k, j);
        const Term lower = m(i, j);
        m.set(k, j, select(exchange, lower, upper));
        m.set(i, j, select(exchange, upper, lower));
      });
    });
    repeat(k + 1, n, [&](const Term& i) {
      const Term factor = select(a(k, k) == 0, 0, a(i, k) / a(k, k));
      each_column(k + 1, [&](const Matrix& m, const Term& j) { m.set(i, j, m(i, j) - factor * m(k, j)); });
    });
  });
  return sign.get();
}

/// Overwrites the first rows of `b` with the solution of r x = b, for the upper triangle of `r`.
void substitute_back(const Matrix& r, const Matrix& b) {
  const Term& n = r.columns();
  repeat(b.columns(), [&](const Term& j) {
    repeat(n, [&](const Term& step) {
      const Term i = n - 1 - step;
      b.set(i, j, (b(i, j) - sum_over(i + 1, n, [&](const Term& k) { return r(i, k) * b(k, j); })) / r(i, i));
    });
  });
}

/// Estimates the reciprocal condition number of the upper triangle of `r`. The ratio of the pivots is not
/// enough: the last pivot of a singular matrix may be a rounding error that earlier steps magnified. So this
/// solves r z = d, choosing the sign of each d to make z grow (Cline, Moler, Stewart and Wilkinson, 1979).
Term estimate_rcond(const Matrix& r, DType type) {
  const Term& n = r.columns();
  const auto pivot = [&](const Term& k) { return abs(r(k, k)); };
  const Term least = fold_terms(ir::Op::min, n, pivot);
  const Term most = fold_terms(ir::Op::max, n, pivot);
  const Memory z(type, n);
  const Mutable peak(most.like(0));
  repeat(n, [&](const Term& step) {
    const Term i = n - 1 - step;
    const Term known = sum_over(i + 1, n, [&](const Term& k) { return r(i, k) * z[k]; });
    z.set(i, (known + copysign(most, known.real())) / -r(i, i));
    peak.set(maximum(peak.get(), abs(z[i])));
  });
  return select(least == 0, 0, maximum(1 / peak.get(), std::numeric_limits<float>::min()));
}

/// The product of the diagonal, with the exponent kept apart so that no partial product leaves the range.
Term scaled_product(const Matrix& u, const Term& sign) {
  const Mutable product(sign);
  const Mutable exponent(u.rows().like(0));
  const auto fraction = [&](const Term& x) {
    const Term size = abs(x);
    const auto [part, power] = frexp(size);
    exponent.set(exponent.get() + power.to(i64));
    return select(size > 0 && size < std::numeric_limits<double>::infinity(), x / size * part, x);
  };
  repeat(u.rows(), [&](const Term& k) { product.set(fraction(product.get() * fraction(u(k, k)))); });
  repeat_while(
      sign.out(), [&] { return exponent.get() != 0; },
      [&] {
        const Term step = maximum(minimum(exponent.get(), 60), -60);
        const Term power = (1 << abs(step)).to(sign.real().type());
        product.set(product.get() * select(step < 0, 1 / power, power));
        exponent.set(exponent.get() - step);
      });
  return product.get();
}

/// The QR factorisation of a tall matrix, in place. Reflection k is I - scale v v', where v is 1 followed by
/// what column k holds below the diagonal.
class Reflections {
 public:
  Reflections(const Matrix& a, DType type) : a_(a), scales_(part_type(type), a.columns()) {
    repeat(a.columns(), [&](const Term& k) {
      // Scaled, so that squares neither overflow nor vanish.
      const Term peak =
          fold_terms(ir::Op::max, a.rows() - k, [&](const Term& i) { return abs(a(k + i, k)); });
      const Term unit = select(peak == 0, 1, peak);
      const Term length =
          unit * sqrt(sum_over(k, a.rows(), [&](const Term& i) { return (a(i, k) / unit).norm(); }));
      const Term top = abs(a(k, k));
      const Term phase = select(top == 0, 1, a(k, k) / top);
      const Term head = select(length == 0, 1, phase * (top + length));
      repeat(k + 1, a.rows(), [&](const Term& i) { a.set(i, k, a(i, k) / head); });
      a.set(k, k, -phase * length);
      scales_.set(k, select(length == 0, 0, 1 + top / length));
      reflect(k, a, k + 1);
    });
  }

  /// Applies reflection k to the columns of `b` from `first` on.
  void reflect(const Term& k, const Matrix& b, const Term& first) const {
    repeat(first, b.columns(), [&](const Term& j) {
      const Term below = sum_over(k + 1, a_.rows(), [&](const Term& i) { return a_(i, k).conj() * b(i, j); });
      const Term amount = scales_[k] * (b(k, j) + below);
      b.set(k, j, b(k, j) - amount);
      repeat(k + 1, a_.rows(), [&](const Term& i) { b.set(i, j, b(i, j) - amount * a_(i, k)); });
    });
  }

 private:
  Matrix a_;
  Memory scales_;
};

void solve_tall(DType type, const Inputs& in, const Outputs& out) {
  const Matrix a(type, in[0]);
  const Matrix b(type, in[1]);
  const Reflections q(a, type);
  repeat(a.columns(), [&](const Term& k) { q.reflect(k, b, 0); });
  substitute_back(a, b);
  b.copy_to(out[0], a.columns());
  out[1].set(0, estimate_rcond(a, type));
}

/// With a' = q r, the shortest solution is q y, where r' y = b.
void solve_wide(DType type, const Inputs& in, const Outputs& out) {
  const Term m = in[0].extent(0);
  const Term n = in[0].extent(1);
  const Matrix r(type, n, m, [&](const Term& i, const Term& j) { return in[0].at({j, i}).conj(); });
  const Matrix x(type, n, in[1].extent(1), [](const Term& /*i*/, const Term& /*j*/) { return Term(); });
  const Reflections q(r, type);
  repeat(x.columns(), [&](const Term& j) {
    repeat(m, [&](const Term& i) {
      const Term known = sum_over(0, i, [&](const Term& k) { return r(k, i).conj() * x(k, j); });
      x.set(i, j, (in[1].at({i, j}) - known) / r(i, i).conj());
    });
  });
  repeat(m, [&](const Term& k) { q.reflect(m - 1 - k, x, 0); });
  x.copy_to(out[0], n);
  out[1].set(0, estimate_rcond(r, type));
}

Solution solution_of(const Array& a, const Array& b,
                     const std::function<void(const Inputs&, const Outputs&)>& body) {
  const std::vector<Array> results =
      factorise({a, b}, {{a.dtype(), {length_of(a, 1), length_of(b, 1)}}, {part_type(a.dtype()), {}}}, body);
  return {results[0], results[1]};
}

/// Makes two columns orthogonal, and returns whether they were not.
Term rotate_columns(const Matrix& a, const Term& p, const Term& q, DType type) {
  const auto product = [&](const Term& x, const Term& y) {
    return sum_over(0, a.rows(), [&](const Term& i) { return a(i, x).conj() * a(i, y); });
  };
  const Term alpha = product(p, p).real();
  const Term beta = product(q, q).real();
  const Term gamma = product(p, q);
  const Term skewed = abs(gamma) > epsilon_of(type) * sqrt(alpha) * sqrt(beta);
  only_if(skewed, [&] {
    const Term zeta = (beta - alpha) / (2 * abs(gamma));
    const Term t = copysign(1, zeta) / (abs(zeta) + Term::apply(ir::Op::hypot, {1, zeta}));
    const Term c = 1 / sqrt(1 + t * t);
    const Term phase = gamma.conj() / abs(gamma);
    repeat(a.rows(), [&](const Term& i) {
      const Term x = a(i, p);
      const Term y = a(i, q) * phase;
      a.set(i, p, c * (x - t * y));
      a.set(i, q, c * (t * x + y));
    });
  });
  return skewed;
}

}  // namespace

Array matmul(const Array& a, const Array& b) {
  const Extent m = length_of(a, 0);
  const Extent k = length_of(a, 1);
  const Extent n = length_of(b, 1);
  const Array products =
      map_terms(is_complex(a.dtype()) ? a.dtype() : b.dtype(), arithmetic_work, std::multiplies<Term>(),
                with_shape(a, {m, k}), with_shape(b, {Extent::fixed(1), k, n}));
  return with_shape(fold(ir::Op::add, products, Folding(extents_of(products), 1)), {m, n});
}

Solution solve(const Array& a, const Array& b) {
  return solution_of(a, b, [type = a.dtype()](const Inputs& in, const Outputs& out) {
    const Matrix u(type, in[0]);
    const Matrix x(type, in[1]);
    eliminate(u, &x, type);
    substitute_back(u, x);
    x.copy_to(out[0], x.rows());
    out[1].set(0, estimate_rcond(u, type));
  });
}

Solution least_squares(const Array& a, const Array& b) {
  const Extent excess = length_of(a, 0) - length_of(a, 1);
  return solution_of(a, b, [&, type = a.dtype()](const Inputs& in, const Outputs& out) {
    if (excess.is_known()) return (excess.known() >= 0 ? solve_tall : solve_wide)(type, in, out);
    const Term tall = in[0].extent(0) >= in[0].extent(1);
    only_if(tall, [&] { solve_tall(type, in, out); });
    only_if(!tall, [&] { solve_wide(type, in, out); });
  });
}

Array inverse_growth(const Array& a, const Array& inverse) {
  const auto weight = [](const Term& x, const Term& y) { return pivot_size(x) * pivot_size(y); };
  return fold_all(ir::Op::add,
                  map_terms(part_type(a.dtype()), arithmetic_work, weight, transpose(inverse), a));
}

Array determinant(const Array& a) {
  return factorise({a}, {{a.dtype(), {}}}, [type = a.dtype()](const Inputs& in, const Outputs& out) {
    const Matrix u(type, in[0]);
    const Term whole = fold_terms(ir::Op::bit_and, in[0].count(), [&](const Term& k) {
      const Term x = in[0][k];
      return x == floor(x.real());
    });
    const Term sign = eliminate(u, nullptr, type).to(type);
    const Mutable product(sign);
    const Mutable in_range(whole.like(1));
    const double least = least_of(type);
    repeat(u.rows(), [&](const Term& k) {
      product.set(product.get() * u(k, k));
      const Term size = abs(product.get());
      in_range.set(in_range.get() && size >= least && size <= 1 / least);
    });
    only_if(!in_range.get(), [&] { product.set(scaled_product(u, sign)); });
    // Adding 0 turns -0 into 0.
    out[0].set(0, select(whole, round(product.get().real()), product.get()) + 0);
  })[0];
}

Cholesky cholesky(const Array& a) {
  const DType type = a.dtype();
  const auto body = [type](const Inputs& in, const Outputs& out) {
    const Matrix r(type, in[0]);
    const Mutable valid(r.rows());
    repeat(r.rows(), [&](const Term& j) {
      const auto reduced = [&](const Term& i) {
        return r(i, j) - sum_over(0, i, [&](const Term& k) { return r(k, i).conj() * r(k, j); });
      };
      repeat(j, [&](const Term& i) { r.set(i, j, reduced(i) / r(i, i).real()); });
      const Term square = reduced(j).real();
      valid.set(select(square > 0, valid.get(), minimum(valid.get(), j)));
      r.set(j, j, sqrt(square));
    });
    r.copy_to(out[0], r.rows());
    out[1].set(0, valid.get());
  };
  const std::vector<Array> results = factorise({a}, {{type, extents_of(a)}, {i64, {}}}, body);
  return {triangle(results[0], Extent::fixed(0), true), results[1]};
}

Array singular_values(const Array& a) {
  constexpr int most_sweeps = 60;
  const DType type = a.dtype();
  const auto body = [type](const Inputs& in, const Outputs& out) {
    const Term wide = in[0].extent(0) < in[0].extent(1);
    const Term rows = maximum(in[0].extent(0), in[0].extent(1));
    const Term n = minimum(in[0].extent(0), in[0].extent(1));
    const Term peak = fold_terms(ir::Op::max, in[0].count(), [&](const Term& k) { return abs(in[0][k]); });
    const Term unit = select(peak > 0, peak, 1);
    const Matrix u(type, rows, n, [&](const Term& i, const Term& j) {
      return in[0].at({select(wide, j, i), select(wide, i, j)}) / unit;
    });
    const Mutable sweeps_left(n.like(most_sweeps));
    const auto sweep = [&] {
      const Mutable changed(wide.like(0));
      repeat(n, [&](const Term& q) {
        repeat(q, [&](const Term& p) { changed.set(rotate_columns(u, p, q, type) || changed.get()); });
      });
      sweeps_left.set(select(changed.get(), sweeps_left.get() - 1, 0));
    };
    repeat_while(n.out(), [&] { return sweeps_left.get() > 0; }, sweep);
    repeat(n, [&](const Term& j) {
      out[0].set(j, unit * sqrt(sum_over(0, rows, [&](const Term& i) { return u(i, j).norm(); })));
    });
  };
  const Extent count = smaller(length_of(a, 0), length_of(a, 1));
  return sort(factorise({a}, {{part_type(type), {count}}}, body)[0], 0, true, false).values;
}

}  // namespace weft::detail

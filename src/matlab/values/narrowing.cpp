#include "matlab/values/narrowing.h"

#include "array/evaluate.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "ops/arithmetic.h"
#include "ops/generate.h"

namespace weft::matlab {
namespace {

using detail::Term;

Term from_parts(const Term& re, const Term& im) { return {re.out(), detail::Scalar{re.value(), im.value()}}; }

bool is_scalar(const Array& a) { return detail::is_single(a.node()->shape); }

/// Whether an operand should be treated as real. For an array, finding that out would take a pass over it. So
/// its element is treated as real only where complex arithmetic gives NaN. That matches Octave if the array
/// is real, and is more accurate if it is not.
Term acts_as_real(const Term& z, bool scalar, const Term& result) {
  const Term on_axis = z.imag() == 0;
  return scalar ? on_axis : on_axis && (isnan(result.real()) || isnan(result.imag()));
}

/// Whether one element shows that a large gpuArray is complex, which spares a pass over it.
bool has_imaginary_sample(const Value& a) {
  constexpr std::int64_t large = 1 << 16;
  if (in_kernel() || a.count().known() < large) return false;
  const ir::Bits part = detail::peek(a.array().node(), a.count().known() * 5 / 13).im;
  return ir::from_bits<double>(ir::convert(part, part_type(a.type()), f64)) != 0;
}

Array product(const Array& a, const Array& b) {
  const auto formula = [a_scalar = is_scalar(a), b_scalar = is_scalar(b), is_square = a.node() == b.node()](
                           const Term& z, const Term& w) {
    const Term full = z * w;
    const Term z_real = acts_as_real(z, a_scalar, full);
    if (is_square || !is_complex(w.type()))
      return from_parts(full.real(), select(z_real, z.imag(), full.imag()));
    const Term w_real = acts_as_real(w, b_scalar, full);
    return from_parts(select(z_real || w_real, z.real() * w.real(), full.real()),
                      select(z_real, select(w_real, w.imag(), z.real() * w.imag()),
                             select(w_real, z.imag() * w.real(), full.imag())));
  };
  return detail::map_terms(a.dtype(), detail::arithmetic_work, formula, a, b);
}

Array quotient(const Array& a, const Array& b) {
  const auto formula = [a_scalar = is_scalar(a), b_scalar = is_scalar(b)](const Term& z, const Term& w) {
    const auto over_real = [&](const Term& x) {
      if (!is_complex(z.type())) return from_parts(z / x, z.like(0));
      const Term parts = z / x;
      return from_parts(parts.real(), select(acts_as_real(z, a_scalar, parts), z.imag(), parts.imag()));
    };
    if (!is_complex(w.type())) return over_real(w);
    // Division is too costly to do both ways for every element.
    const Term full = z / w;
    const detail::Mutable result(full);
    only_if(acts_as_real(w, b_scalar, full), [&] { result.set(over_real(w.real())); });
    return result.get();
  };
  return detail::map_terms(complex_type(a.dtype()), detail::arithmetic_work, formula, a, b);
}

}  // namespace

Array stays_complex(const Value& a) {
  const NodePtr& flag = a.numeric().stays_complex;
  return flag ? Array(flag) : fixed_truth(false);
}

Value complex_where(const Array& condition, const Value& a) {
  if (!a.is_array() || !is_complex(a.type())) return a;
  Numeric numeric = a.numeric();
  numeric.stays_complex = literal_truth(condition) == false ? nullptr : condition.node();
  return Value(std::move(numeric));
}

Value as_result(const Value& a) {
  return a.is_array() && a.numeric().stays_complex ? complex_where(fixed_truth(false), a) : a;
}

Array is_real(const Value& a) {
  if (!is_complex(a.type())) return fixed_truth(true);
  const Array narrows = negation(stays_complex(a));
  if (literal_truth(narrows) == false || has_imaginary_sample(a)) return fixed_truth(false);
  return both(narrows, is_real_valued(operand(a)));
}

Array with_plain_zeros(const Array& z, const Array& is_real) {
  if (!is_complex(z.dtype()) || literal_truth(is_real) == false) return z;
  const auto formula = [](const Term& t, const Term& real) {
    return from_parts(t.real(), select(real, 0, t.imag()));
  };
  return detail::map_terms(z.dtype(), detail::arithmetic_work, formula, z, is_real);
}

Value as_element(const Value& a) {
  if (!a.is_array() || !is_complex(a.type()) || !a.is_scalar()) return a;
  return with_plain_zeros(operand(a), is_real(a));
}

Array narrowing_arithmetic(Op op, const Array& a, const Array& b) {
  if (is_complex(a.dtype()) || is_complex(b.dtype())) {
    if (op == Op::mul) return is_complex(a.dtype()) ? product(a, b) : product(b, a);
    if (op == Op::div) return quotient(a, b);
  }
  return detail::operate(op, {a, b});
}

}  // namespace weft::matlab

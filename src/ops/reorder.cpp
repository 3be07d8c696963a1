#include "ops/reorder.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/evaluate.h"
#include "ir/rare.h"
#include "ops/complex.h"
#include "ops/fold.h"
#include "ops/generate.h"

namespace weft::detail {
namespace {

using ir::Op;

Term by_parts(const Term& x, Term (*f)(const Term&)) {
  if (!is_complex(x.type())) return f(x);
  return {x.out(), Scalar{f(x.real()).value(), f(x.imag()).value()}};
}

}  // namespace

Term Arithmetic::operator()(const Term& a, const Term& b) const {
  return op == Op::add ? a + b : times(a, b);
}

Term Arithmetic::absorbs(const Term& total) const {
  if (!is_complex(total.type())) return op == Op::add ? !is_finite(total) : !is_finite(total) || total == 0;
  if (op == Op::add) return !is_finite(total.real()) && !is_finite(total.imag());
  return total == 0 || (isnan(total.real()) && isnan(total.imag()));
}

Term Arithmetic::special_part(const Term& x) const {
  if (op == Op::add) return by_parts(x, [](const Term& part) { return select(is_finite(part), 0, part); });
  if (is_complex(x.type())) return select(is_finite(x), 1, x);
  return select(absorbs(x), x, copysign(1, x));
}

Term Arithmetic::stays_in_range(const Term& carry, const Term& least, const Term& most) const {
  const double ceiling = greatest_of(carry.type()) / 4;
  if (op == Op::add) {
    return max_norm(by_parts(carry, [](const Term& part) { return select(is_finite(part), part, 0); })) +
               most <
           ceiling;
  }
  const double floor = least_of(carry.type()) * 4;
  const Term size = max_norm(carry);
  return least > floor && most < ceiling && size * least > floor && size * most < ceiling;
}

void rarely_if(const Term& condition, const std::function<void()>& body) {
  condition.out().begin_if(condition.value());
  body();
  ir::end_rare(condition.out());
}

Term max_norm(const Term& x) { return is_complex(x.type()) ? maximum(abs(x.real()), abs(x.imag())) : abs(x); }

// Rounding at most doubles what a term adds.
Term safe_summand(DType type, const Term& count) { return greatest_of(type) / 4 / count.to(part_type(type)); }

Term is_unsafe_summand(const Term& x, const Term& safe) {
  if (is_complex(x.type())) return is_unsafe_summand(x.real(), safe) || is_unsafe_summand(x.imag(), safe);
  return abs(x) > safe && is_finite(x);
}

bool all_finite(const Array& a) {
  constexpr std::size_t few_bytes = 1 << 16;
  if (const NodePtr node = a.node(); node->form == Node::Form::literal) {
    const auto is_number = [&](ir::Bits part) {
      return std::isfinite(ir::from_bits<double>(ir::convert(part, part_type(node->type), f64)));
    };
    return is_number(node->literal.re) && is_number(node->literal.im);
  }
  const runtime::BufferPtr buffer = evaluate(a.node());
  if (buffer->bytes() > few_bytes) {
    const Array finite = map_terms(boolean, arithmetic_work, is_finite, a);
    return peek(fold(Op::bit_and, finite, Folding(extents_of(a))).node(), 0).re != 0;
  }
  const auto test = [&]<class T>(T) {
    std::vector<T> parts(buffer->bytes() / sizeof(T));
    buffer->peek(parts.data(), 0, buffer->bytes());
    return std::ranges::all_of(parts, [](T x) { return std::isfinite(x); });
  };
  return part_type(a.dtype()) == f32 ? test(float{}) : test(double{});
}

double least_of(DType type) {
  return part_type(type) == f32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
}

double greatest_of(DType type) {
  return part_type(type) == f32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

}  // namespace weft::detail

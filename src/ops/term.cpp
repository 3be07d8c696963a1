#include "ops/term.h"

#include <algorithm>
#include <array>
#include <limits>

#include "array/lowering.h"
#include "ops/arithmetic.h"

namespace weft::detail {

DType Term::type() const {
  const DType part = out_->type_of(value_.re);
  return value_.is_complex() ? complex_type(part) : part;
}

Term Term::to(DType type) const {
  const DType part = part_type(type);
  if (!is_complex(type)) return {*out_, out_->cast(value_.re, part)};
  return {*out_, Scalar{out_->cast(value_.re, part), out_->cast(imag().value(), part)}};
}

Term Term::in(ir::Builder& out, DType type) const {
  return (out_ != nullptr ? *this : Term(out, out.number(part_type(type), number_))).to(type);
}

Term Term::bits(DType type) const { return {*out_, out_->emit(ir::Op::bitcast, type, {value_.re})}; }

Term Term::imag() const { return value_.is_complex() ? Term(*out_, value_.im) : like(0); }

Term Term::conj() const {
  return value_.is_complex() ? Term(*out_, Scalar{value_.re, (-imag()).value()}) : *this;
}

Term Term::norm() const { return value_.is_complex() ? real() * real() + imag() * imag() : *this * *this; }

Term Term::apply(ir::Op op, std::initializer_list<Term> operands) {
  const Term& typed = *std::ranges::find_if(operands, [](const Term& x) { return x.out_ != nullptr; });
  ir::Builder& out = typed.out();
  std::array<Scalar, 2> x;
  std::size_t count = 0;
  for (const Term& operand : operands) {
    x.at(count++) = operand.out_ != nullptr ? operand.value_ : typed.real().like(operand.number_).value_;
  }
  if (x[0].is_complex() || x[1].is_complex()) return {out, emit_complex(out, op, std::span(x).first(count))};
  return {out, out.op(op, x[0].re, x[1].re)};
}

Term Term::choose(const Term& condition, const Term& a, const Term& b) {
  ir::Builder& out = condition.out();
  const DType type = a.out_ == nullptr || b.value_.is_complex() ? b.type() : a.type();
  const Scalar x = a.in(out, type).value_;
  return {out, emit_select(out, condition.value(), x, b.in(out, type).value_)};
}

Term is_finite(const Term& x) {
  if (is_complex(x.type())) return is_finite(x.real()) && is_finite(x.imag());
  return is_float(x.type()) ? abs(x) < std::numeric_limits<double>::infinity() : x == x.real();
}

Term is_integral(const Term& x) { return is_float(x.type()) ? x == floor(x) && is_finite(x) : is_finite(x); }

Mutable::Mutable(const Term& initial)
    : out_(&initial.out()), type_(initial.type()), variable_(make_var(*out_, initial.scalar())) {}

Term Mutable::get() const { return {*out_, read_var(*out_, variable_)}; }

void Mutable::set(const Term& value) const { write_var(*out_, variable_, value.in(*out_, type_).scalar()); }

void repeat(const Term& count, const std::function<void(const Term&)>& body) {
  ir::Builder& out = count.out();
  body({out, out.begin_for(count.value())});
  out.end();
}

void repeat(const Term& first, const Term& last, const std::function<void(const Term&)>& body) {
  repeat(last - first, [&](const Term& k) { body(first + k); });
}

void repeat_while(ir::Builder& out, const std::function<Term()>& condition,
                  const std::function<void()>& body) {
  const ir::Value loop = out.begin_loop();
  out.exit(loop, (!condition()).value());
  body();
  out.end();
}

void only_if(const Term& condition, const std::function<void()>& body) {
  condition.out().begin_if(condition.value());
  body();
  condition.out().end();
}

Term fold_terms(ir::Op combine, const Term& count, const std::function<Term(const Term&)>& term) {
  ir::Builder& out = count.out();
  const Scalar first = term({out, out.begin_reduce(combine, count.value())}).scalar();
  Scalar result{out.yield(first.re)};
  if (first.is_complex())
    result.im = out.yield(term({out, out.begin_reduce(combine, count.value())}).scalar().im);
  return {out, result};
}

Term bisect(const Term& first, const Term& last, const std::function<Term(const Term&)>& holds) {
  // The number of steps depends on the length alone, so lanes stay together.
  const Mutable base(first.in(last.out(), i64));
  const Mutable length(last - first);
  repeat_while(
      last.out(), [&] { return length.get() > 0; },
      [&] {
        const Term half = length.get() >> 1;
        base.set(select(holds(base.get() + half), base.get() + (length.get() - half), base.get()));
        length.set(half);
      });
  return base.get();
}

double epsilon_of(DType type) {
  return part_type(type) == f32 ? std::numeric_limits<float>::epsilon()
                                : std::numeric_limits<double>::epsilon();
}

}  // namespace weft::detail

// One element of a kernel under construction, with operators, so that algorithms read like scalar code.
#pragma once
#include <functional>
#include <initializer_list>

#include "array/node.h"
#include "ir/builder.h"

namespace weft::detail {

/// Operands have one type, except that real ones may meet complex ones, and that a plain number becomes a
/// constant of the type that it meets. Nothing is promoted or checked.
class Term {
 public:
  Term(double number = 0) : number_(number) {}
  Term(ir::Builder& out, Scalar value) : out_(&out), value_(value) {}
  Term(ir::Builder& out, ir::Value value) : out_(&out), value_{value} {}

  [[nodiscard]] ir::Builder& out() const { return *out_; }
  [[nodiscard]] Scalar scalar() const { return value_; }
  [[nodiscard]] ir::Value value() const { return value_.re; }
  [[nodiscard]] DType type() const;
  /// As `cast`. A real one may become complex.
  [[nodiscard]] Term to(DType type) const;
  /// As `to`, and also for a plain number.
  [[nodiscard]] Term in(ir::Builder& out, DType type) const;
  /// As ir::Op::bitcast.
  [[nodiscard]] Term bits(DType type) const;
  /// A constant of this type.
  [[nodiscard]] Term like(double number) const { return Term(number).in(*out_, type()); }
  [[nodiscard]] Term real() const { return {*out_, value_.re}; }
  [[nodiscard]] Term imag() const;
  [[nodiscard]] Term conj() const;
  /// The square of the magnitude.
  [[nodiscard]] Term norm() const;

  [[nodiscard]] static Term apply(ir::Op op, std::initializer_list<Term> operands);
  [[nodiscard]] static Term choose(const Term& condition, const Term& a, const Term& b);

  friend Term operator-(const Term& a) { return apply(ir::Op::neg, {a}); }
  friend Term operator!(const Term& a) { return apply(ir::Op::bit_not, {a}); }
  friend Term operator+(const Term& a, const Term& b) { return apply(ir::Op::add, {a, b}); }
  friend Term operator-(const Term& a, const Term& b) { return apply(ir::Op::sub, {a, b}); }
  friend Term operator*(const Term& a, const Term& b) { return apply(ir::Op::mul, {a, b}); }
  friend Term operator/(const Term& a, const Term& b) { return apply(ir::Op::div, {a, b}); }
  friend Term operator%(const Term& a, const Term& b) { return apply(ir::Op::rem, {a, b}); }
  friend Term operator&(const Term& a, const Term& b) { return apply(ir::Op::bit_and, {a, b}); }
  friend Term operator|(const Term& a, const Term& b) { return apply(ir::Op::bit_or, {a, b}); }
  friend Term operator^(const Term& a, const Term& b) { return apply(ir::Op::bit_xor, {a, b}); }
  friend Term operator<<(const Term& a, const Term& b) { return apply(ir::Op::shl, {a, b}); }
  friend Term operator>>(const Term& a, const Term& b) { return apply(ir::Op::shr, {a, b}); }
  friend Term operator&&(const Term& a, const Term& b) { return a & b; }
  friend Term operator||(const Term& a, const Term& b) { return a | b; }
  friend Term operator==(const Term& a, const Term& b) { return apply(ir::Op::eq, {a, b}); }
  friend Term operator!=(const Term& a, const Term& b) { return apply(ir::Op::ne, {a, b}); }
  friend Term operator<(const Term& a, const Term& b) { return apply(ir::Op::lt, {a, b}); }
  friend Term operator<=(const Term& a, const Term& b) { return apply(ir::Op::le, {a, b}); }
  friend Term operator>(const Term& a, const Term& b) { return b < a; }
  friend Term operator>=(const Term& a, const Term& b) { return b <= a; }

  friend Term select(const Term& condition, const Term& a, const Term& b) { return choose(condition, a, b); }
  friend Term minimum(const Term& a, const Term& b) { return apply(ir::Op::min, {a, b}); }
  friend Term maximum(const Term& a, const Term& b) { return apply(ir::Op::max, {a, b}); }
  friend Term copysign(const Term& a, const Term& b) { return apply(ir::Op::copysign, {a, b}); }
  friend Term pow(const Term& a, const Term& b) { return apply(ir::Op::pow, {a, b}); }
  friend Term in_range(const Term& a, const Term& count) { return apply(ir::Op::in_range, {a, count}); }
  friend Term isnan(const Term& a) { return apply(ir::Op::ne, {a, a}); }
  friend Term abs(const Term& a) { return apply(ir::Op::abs, {a}); }
  friend Term sqrt(const Term& a) { return apply(ir::Op::sqrt, {a}); }
  friend Term floor(const Term& a) { return apply(ir::Op::floor, {a}); }
  friend Term trunc(const Term& a) { return apply(ir::Op::trunc, {a}); }
  friend Term round(const Term& a) { return apply(ir::Op::round, {a}); }
  friend Term exp(const Term& a) { return apply(ir::Op::exp, {a}); }
  friend Term log(const Term& a) { return apply(ir::Op::log, {a}); }
  friend Term sin(const Term& a) { return apply(ir::Op::sin, {a}); }
  friend Term cos(const Term& a) { return apply(ir::Op::cos, {a}); }
  friend Term tan(const Term& a) { return apply(ir::Op::tan, {a}); }

 private:
  ir::Builder* out_ = nullptr;
  Scalar value_;
  double number_ = 0;
};

/// A complex number is finite if both its parts are, and an integer always is.
[[nodiscard]] Term is_finite(const Term& x);
/// Finite, and without a fraction.
[[nodiscard]] Term is_integral(const Term& x);

/// A variable of the kernel.
class Mutable {
 public:
  explicit Mutable(const Term& initial);

  [[nodiscard]] Term get() const;
  void set(const Term& value) const;

 private:
  ir::Builder* out_;
  DType type_;
  Scalar variable_;
};

/// Emits a loop over 0, 1, ..., count - 1.
void repeat(const Term& count, const std::function<void(const Term&)>& body);
/// Emits a loop from `first` up to but not including `last`.
void repeat(const Term& first, const Term& last, const std::function<void(const Term&)>& body);
void repeat_while(ir::Builder& out, const std::function<Term()>& condition,
                  const std::function<void()>& body);
void only_if(const Term& condition, const std::function<void()>& body);
/// The reduction of `term(0)` to `term(count - 1)`. See ir::Op::reduce. Only sums may be complex.
[[nodiscard]] Term fold_terms(ir::Op combine, const Term& count,
                              const std::function<Term(const Term&)>& term);
/// The first position from `first` at which `holds` is false, or `last`. It must hold for a prefix only.
[[nodiscard]] Term bisect(const Term& first, const Term& last, const std::function<Term(const Term&)>& holds);

/// The distance from 1 to the next number of a floating type.
[[nodiscard]] double epsilon_of(DType type);

}  // namespace weft::detail

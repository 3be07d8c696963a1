#include "matlab/operators/operators.h"

#include <algorithm>
#include <array>

#include "matlab/operators/arguments.h"
#include "matlab/operators/power.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "matlab/values/integers.h"
#include "matlab/values/maybe_empty.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "ops/arithmetic.h"
#include "ops/sort.h"
#include "weft/elementwise.h"
#include "weft/shape.h"

namespace weft::matlab {
namespace {

using detail::operate;

struct Spelling {
  std::string_view symbol;
  /// What Octave calls it when sizes disagree.
  std::string_view in_errors;
};

/// In the order of BinaryOp.
constexpr std::array<Spelling, 18> spellings{{
    {"+", "operator +"},
    {"-", "operator -"},
    {".*", "product"},
    {"./", "quotient"},
    {".\\", "quotient"},
    {".^", "operator .^"},
    {"*", "mtimes"},
    {"/", "mrdivide"},
    {"\\", "mldivide"},
    {"^", "mpower"},
    {"==", "mx_el_eq"},
    {"!=", "mx_el_ne"},
    {"<", "mx_el_lt"},
    {"<=", "mx_el_le"},
    {">", "mx_el_gt"},
    {">=", "mx_el_ge"},
    {"&", "mx_el_and"},
    {"|", "mx_el_or"},
}};

const Spelling& spelling_of(BinaryOp op) { return spellings.at(static_cast<std::size_t>(op)); }

/// As Octave names the types of operands.
std::string operand_name(const Value& a) {
  if (a.is_handle()) return "function handle";
  if (a.is_struct() && a.is_scalar()) return "scalar struct";
  if (!a.is_array()) return a.class_name();
  if (a.is_char()) return "string";
  if (a.type() == boolean) return a.is_scalar() ? "bool" : "bool matrix";
  const std::string prefix = is_integer(a.type())         ? a.class_name() + " "
                             : part_type(a.type()) == f32 ? "float "
                                                          : "";
  return prefix + (is_complex(a.type()) ? "complex " : "") + (a.is_scalar() ? "scalar" : "matrix");
}

[[noreturn]] void not_implemented(BinaryOp op, const Value& a, const Value& b) {
  raise("", "binary operator '{}' not implemented for '{}' by '{}' operations", spelling_of(op).symbol,
        operand_name(a), operand_name(b));
}

/// Assumes that a variable which is either `[]` or a scalar is the scalar, since code rarely computes with it
/// while it is `[]`.
Value assume_scalar(const Value& a) {
  const auto& maybe_empty = a.numeric().maybe_empty;
  if (!maybe_empty || !detail::is_single(maybe_empty->otherwise) ||
      !assume(negation(Array(maybe_empty->when))))
    return a;
  return like(a, a.element(0));
}

/// Whether an element-wise result is `[]` just where an operand is.
bool keeps_emptiness(const Value& a, const Value& b) {
  const MaybeEmpty* x = maybe_empty_of(a);
  const MaybeEmpty* y = maybe_empty_of(b);
  if (x == nullptr || y == nullptr) return x == y || a.is_scalar() || b.is_scalar();
  return x->when == y->when || assume(exact(Op::eq, Array(x->when), Array(y->when)));
}

/// Small arrays are worked on element by element, so that they stay known, or in registers.
template <class F>
Value elementwise(const Value& a, const Value& b, std::string_view operation, const F& f) {
  if (a.is_scalar() && b.is_scalar()) return f(operand(a), operand(b));
  const Extents shape = common_shape(a, b, operation);
  if (is_listable(shape) && is_listed(a) && is_listed(b) && (in_kernel() || (is_known(a) && is_known(b)))) {
    std::vector<NodePtr> elements;
    DType type = boolean;
    for (std::int64_t k = 0; k < count_of(shape).known(); ++k) {
      elements.push_back(f(a.element(broadcast_source(a.shape(), shape, k)),
                           b.element(broadcast_source(b.shape(), shape, k)))
                             .node());
      type = std::max(type, elements.back()->type);
    }
    for (NodePtr& element : elements) element = convert(Array(element), type).node();
    return Value::list(type, shape, std::move(elements));
  }
  const auto stretched = [&](const Value& x) {
    return x.is_scalar() || is_known(x.shape()) ? operand(x) : detail::expand(x.array(), shape);
  };
  const Array result = detail::expand(f(stretched(a), stretched(b)), shape);
  std::optional<MaybeEmpty> maybe_empty = (a.is_scalar() ? b : a).numeric().maybe_empty;
  if (maybe_empty && !a.is_scalar() && !b.is_scalar() && !a.is(b)) maybe_empty->otherwise = shape;
  return Value(
      Numeric{.type = result.dtype(), .shape = shape, .node = result.node(), .maybe_empty = maybe_empty});
}

template <class F>
Value elementwise(const Value& a, const F& f) {
  return elementwise(a, a, "", [&](const Array& x, const Array&) { return f(x); });
}

/// An integer may meet a complex value only if its imaginary parts are 0, when Octave would hold it as real.
Value narrowed(BinaryOp op, const Value& a, const Value& other) {
  if (!is_complex(a.type()) || !is_integer(arithmetic_type(other))) return a;
  return real_array(a, fmt::format("binary operator '{}' on integers", spelling_of(op).symbol));
}

Value arithmetic(BinaryOp op, Op scalar_op, const Value& left, const Value& right) {
  const Value a = narrowed(op, left, right);
  const Value b = narrowed(op, right, left);
  const DType x_type = arithmetic_type(a);
  const DType y_type = arithmetic_type(b);
  if (is_integer(x_type) && is_integer(y_type) && x_type != y_type) not_implemented(op, a, b);
  const DType type = arithmetic_type(a, b, spelling_of(op).symbol);
  const Array real_base = scalar_op == Op::pow ? is_real(a) : fixed_truth(false);
  return elementwise(a, b, spelling_of(op).in_errors, [&](const Array& x, const Array& y) {
    if (is_integer(type)) {
      const Array p = x_type == type ? x : convert(x, f64);
      const Array q = y_type == type ? y : convert(y, f64);
      return scalar_op == Op::pow ? integer_power(p, q, type) : saturating(scalar_op, p, q, type);
    }
    // A real operand stays real, so that Inf * 1i has no NaN.
    const Array p = detail::in_precision(x, type);
    const Array q = detail::in_precision(y, type);
    return scalar_op == Op::pow ? float_power(p, q, real_base, a.is_scalar() && b.is_scalar())
                                : narrowing_arithmetic(scalar_op, p, q);
  });
}

/// Octave orders complex numbers by size and then by angle, unless none has an imaginary part.
Array order_complex(Op op, const Array& a, const Array& b, const Array& real_valued) {
  const Array x = abs(a);
  const Array y = abs(b);
  const Array by_size = choose(
      exact(Op::eq, x, y), exact(op, detail::ordering_angle(a), detail::ordering_angle(b)), exact(op, x, y));
  return choose(real_valued, exact(op, real(a), real(b)), by_size);
}

Array compare_integers(Op op, const Array& a, const Array& b) {
  if (a.dtype() == boolean && b.dtype() == boolean) return exact(op, convert(a, u8), convert(b, u8));
  if (a.dtype() == b.dtype()) return exact(op, a, b);
  if (is_float(a.dtype()) || is_float(b.dtype())) {
    const auto widened = [](const Array& x) { return size_of(x.dtype()) == 8 ? x : convert(x, f64); };
    const Array x = widened(a);
    const Array y = widened(b);
    return x.dtype() == y.dtype() ? exact(op, x, y) : compare_wide(op, x, y);
  }
  return op == Op::eq ? a == b : op == Op::ne ? a != b : op == Op::lt ? a < b : a <= b;
}

Value comparison(BinaryOp op, Op scalar_op, const Value& a, const Value& b) {
  const bool swap = op == BinaryOp::gt || op == BinaryOp::ge;
  const bool integral = kind_of(a.type()) <= Kind::integer || kind_of(b.type()) <= Kind::integer;
  const bool complex = is_complex(a.type()) || is_complex(b.type());
  const DType type = part_type(a.type()) == f32 || part_type(b.type()) == f32 ? f32 : f64;
  const bool ordered = scalar_op == Op::lt || scalar_op == Op::le;
  const Array real_valued = complex && ordered ? both(is_real(a), is_real(b)) : fixed_truth(true);
  return elementwise(a, b, spelling_of(op).in_errors, [&](const Array& left, const Array& right) {
    const Array& x = swap ? right : left;
    const Array& y = swap ? left : right;
    if (!complex)
      return integral ? compare_integers(scalar_op, x, y)
                      : exact(scalar_op, convert(x, type), convert(y, type));
    const Array z = convert(x, complex_type(type));
    const Array w = convert(y, complex_type(type));
    if (ordered) return order_complex(scalar_op, z, w, real_valued);
    return scalar_op == Op::eq ? z == w : z != w;
  });
}

Value logic(BinaryOp op, Op scalar_op, const Value& a, const Value& b) {
  return elementwise(a, b, spelling_of(op).in_errors, [&](const Array& x, const Array& y) {
    return exact(scalar_op, to_type(x, boolean), to_type(y, boolean));
  });
}

template <class T>
std::vector<T> transposed_items(const std::vector<T>& items, std::size_t rows, std::size_t columns) {
  std::vector<T> result;
  const std::size_t group = items.empty() ? 0 : items.size() / (rows * columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t k = 0; k < group; ++k) result.push_back(items[(column * rows + row) * group + k]);
    }
  }
  return result;
}

Value transposed(const Value& a) {
  const Extents& from = a.shape();
  for (std::size_t axis = 2; axis < from.size(); ++axis) {
    check(equals(from[axis], 1), "", "transpose not defined for N-D objects");
  }
  Extents shape{from[1], from[0]};
  const auto size = [&](std::size_t axis) { return static_cast<std::size_t>(from[axis].known()); };
  if (!a.is_array()) {
    Container container = a.container();
    container.items = transposed_items(container.items, size(0), size(1));
    container.shape = std::move(shape);
    return Value(std::move(container));
  }
  const bool vector = from[0].is(1) || from[1].is(1);
  if (!vector && is_listed(a)) {
    return like(a,
                Value::list(a.type(), std::move(shape), transposed_items(elements_of(a), size(0), size(1))));
  }
  Value result =
      vector ? reshaped(a, shape) : like(a, transpose(detail::with_shape(a.array(), {from[0], from[1]})));
  const auto& maybe_empty = a.numeric().maybe_empty;
  if (!maybe_empty) return result;
  Numeric numeric = result.numeric();
  numeric.backing.reset();
  numeric.maybe_empty = MaybeEmpty{maybe_empty->when, {maybe_empty->otherwise[1], maybe_empty->otherwise[0]}};
  return like(a, Value(std::move(numeric)));
}

}  // namespace

Value unary(UnaryOp op, const Value& a) {
  if (op == UnaryOp::transpose || op == UnaryOp::ctranspose) {
    Value result = as_result(transposed(a));
    if (op == UnaryOp::transpose || !a.is_array() || !is_complex(a.type())) return result;
    return elementwise(result, [](const Array& z) { return conj(z); });
  }
  if (!a.is_array()) {
    raise("", "unary operator '{}' not implemented for '{}' operations",
          op == UnaryOp::not_     ? "!"
          : op == UnaryOp::uminus ? "-"
                                  : "+",
          operand_name(a));
  }
  if (op == UnaryOp::not_)
    return elementwise(a, [](const Array& x) { return negation(to_type(x, boolean)); });
  const DType type = arithmetic_type(a);
  if (op == UnaryOp::uplus) return to_class(a, type);
  return elementwise(a, [&](const Array& x) {
    return is_integer(type) ? saturating(Op::sub, constant(0, type), x, type)
                            : operate(Op::neg, {convert(x, type)});
  });
}

std::pair<Value, Value> prepared_operands(BinaryOp op, const Value& left, const Value& right) {
  if (!left.is_array() || !right.is_array()) not_implemented(op, left, right);
  Value a = assume_scalar(left);
  Value b = assume_scalar(right);
  const bool matrices =
      op == BinaryOp::mpower || (is_matrix_operator(op) && !a.is_scalar() && !b.is_scalar());
  if (matrices || !keeps_emptiness(a, b)) return {with_exact_shape(a, 0), with_exact_shape(b, 1)};
  return {std::move(a), std::move(b)};
}

Value binary(BinaryOp op, const Value& left, const Value& right) {
  const auto [a, b] = prepared_operands(op, left, right);
  switch (op) {
    case BinaryOp::plus: return arithmetic(op, Op::add, a, b);
    case BinaryOp::minus: return arithmetic(op, Op::sub, a, b);
    case BinaryOp::times: return arithmetic(op, Op::mul, a, b);
    case BinaryOp::rdivide: return arithmetic(op, Op::div, a, b);
    case BinaryOp::ldivide: return arithmetic(op, Op::div, b, a);
    case BinaryOp::power: return arithmetic(op, Op::pow, a, b);
    case BinaryOp::eq: return comparison(op, Op::eq, a, b);
    case BinaryOp::ne: return comparison(op, Op::ne, a, b);
    case BinaryOp::lt:
    case BinaryOp::gt: return comparison(op, Op::lt, a, b);
    case BinaryOp::le:
    case BinaryOp::ge: return comparison(op, Op::le, a, b);
    case BinaryOp::and_: return logic(op, Op::bit_and, a, b);
    case BinaryOp::or_: return logic(op, Op::bit_or, a, b);
    case BinaryOp::mtimes:
    case BinaryOp::mrdivide:
    case BinaryOp::mldivide:
    case BinaryOp::mpower: break;
  }
  internal_error("a matrix operator was applied element by element");
}

std::optional<Value> with_scalar_operand(BinaryOp op, const Value& a, const Value& b) {
  // What find(x, 1) or max(x(mask)) gives has a traced size, and is nearly always meant as a scalar.
  const auto as_scalar = [&](const Value& x, std::uint64_t side) {
    const bool maybe =
        std::ranges::all_of(x.shape(), [](const Extent& e) { return e.is(1) || !e.is_known(); });
    return x.is_scalar() || (maybe && assume(equals(x.count(), 1), side));
  };
  if (op == BinaryOp::mrdivide && as_scalar(b, 1)) return arithmetic(op, Op::div, a, b);
  if (op == BinaryOp::mldivide && as_scalar(a, 0)) return arithmetic(op, Op::div, b, a);
  if (op == BinaryOp::mpower && as_scalar(a, 0) && as_scalar(b, 1)) return arithmetic(op, Op::pow, a, b);
  return {};
}

Array truth(const Value& a) {
  if (a.is_scalar()) return to_type(operand(a), boolean);
  if (a.is_empty() && a.is_array()) return fixed_truth(false);
  if (is_listed(a) || (a.is_char() && a.numeric().host)) {
    NodePtr result = fixed_truth(true).node();
    for (const NodePtr& element : elements_of(a))
      result = both(Array(result), to_type(Array(element), boolean)).node();
    return Array(result);
  }
  return both(negation(equals(a.count(), 0)), everywhere(to_type(a.array(), boolean)));
}

}  // namespace weft::matlab

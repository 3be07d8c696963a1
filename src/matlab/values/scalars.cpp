#include "matlab/values/scalars.h"

#include "ops/arithmetic.h"
#include "weft/reduce.h"

namespace weft::matlab {

std::optional<double> literal_number(const Array& a) {
  const NodePtr node = a.node();
  if (node->form != detail::Node::Form::literal || node->literal.origin == Origin::data) return {};
  if (is_complex(node->type)) return {};
  return ir::from_bits<double>(ir::convert(node->literal.re, node->type, f64));
}

std::optional<bool> literal_truth(const Array& a) {
  const auto number = literal_number(a);
  if (!number) return {};
  return *number != 0;
}

Array both(const Array& a, const Array& b) {
  if (const auto known = literal_truth(a)) return *known ? b : a;
  if (const auto known = literal_truth(b)) return *known ? a : b;
  return exact(Op::bit_and, a, b);
}

Array either(const Array& a, const Array& b) {
  if (const auto known = literal_truth(a)) return *known ? a : b;
  if (const auto known = literal_truth(b)) return *known ? b : a;
  return exact(Op::bit_or, a, b);
}

Array choose(const Array& condition, const Array& a, const Array& b) {
  if (const auto known = literal_truth(condition)) return *known ? a : b;
  return detail::map(a.dtype(), {condition, a, b}, [](ir::Builder& out, std::span<const detail::Scalar> x) {
    return detail::emit_select(out, x[0].re, x[1], x[2]);
  });
}

Extent choose(const Array& condition, const Extent& a, const Extent& b) {
  if (const auto known = literal_truth(condition)) return *known ? a : b;
  return same(a, b) ? a : Extent(choose(condition, a.array(), b.array()));
}

Array equals(const Extent& a, const Extent& b) {
  if (same(a, b)) return fixed_truth(true);
  return a.is_known() && b.is_known() ? fixed_truth(false) : exact(Op::eq, a, b);
}

Array is_whole(const Array& a) {
  return is_float(a.dtype()) ? exact(Op::eq, exact(Op::floor, a), a) : fixed_truth(true);
}

Array everywhere(const Array& condition) {
  return detail::is_single(condition.node()->shape) ? condition : all_of(condition);
}

}  // namespace weft::matlab

#include "ops/arithmetic.h"

#include <algorithm>

#include "array/lowering.h"
#include "array/map.h"
#include "ops/complex.h"

namespace weft::detail {

using ir::Op;
using ir::Value;

Scalar emit_binary(ir::Builder& out, Op op, Scalar a, Scalar b) {
  if (a.is_complex() || b.is_complex()) return emit_complex(out, op, std::array{a, b});
  return {out.op(op, a.re, b.re)};
}

Scalar emit_select(ir::Builder& out, Value condition, Scalar a, Scalar b) {
  if (a.is_complex() || b.is_complex())
    return emit_complex(out, Op::select, std::array{Scalar{condition}, a, b});
  return {out.select(condition, a.re, b.re)};
}

Array operate(Op op, OperandNodes operands) {
  const Nodes& nodes = operands.nodes;
  const NodePtr* complex = std::ranges::find_if(nodes, [](const NodePtr& a) { return is_complex(a->type); });
  const DType type = (complex != nodes.end() ? *complex : nodes.back())->type;
  if (is_complex(type) ? !has_complex_form(op) : !ir::scalar_op(op).accepts(type)) {
    reject(Code::type_mismatch, "it is not defined for {}; {}", name_of(type),
           is_complex(type) ? "use real, imag or abs first" : "cast the operands first");
  }
  if (!is_complex(type)) return map(op, std::move(operands));

  const bool compares = ir::scalar_op(op).rule == ir::TypeRule::compare;
  const bool calls = ir::is_math(op) || op == Op::abs || op == Op::sqrt;
  return map(
      compares        ? boolean
      : op == Op::abs ? part_type(type)
                      : type,
      std::move(operands),
      [op](ir::Builder& out, std::span<const Scalar> x) {
        return op == Op::mul ? times({out, x[0]}, {out, x[1]}).scalar() : emit_complex(out, op, x);
      },
      calls ? function_work : arithmetic_work);
}

Array whole_power(const Array& base, const Array& exponent) {
  const DType type = base.dtype();
  const auto by_squaring = [type](ir::Builder& out, std::span<const Scalar> x) {
    const Value negative = out.op(Op::lt, x[1].re, out.number(out.type_of(x[1].re), 0));
    const Value size = out.op(Op::abs, out.cast(x[1].re, is_signed(out.type_of(x[1].re)) ? i64 : u64));
    const Value rest = out.var(out.type_of(size) == u64 ? size : out.emit(Op::bitcast, u64, {size}));
    const Scalar one{out.number(part_type(type), 1),
                     is_complex(type) ? out.number(part_type(type), 0) : ir::no_value};
    const Scalar result = make_var(out, one);
    const Scalar factor = make_var(out, x[0]);
    const Value started = out.var(out.number(boolean, 0));

    const Value loop = out.begin_for(out.integer(64));
    const Value bits = out.read(rest);
    const Value unit = out.number(u64, 1);
    const Scalar square = read_var(out, factor);
    out.begin_if(out.op(Op::eq, out.op(Op::bit_and, bits, unit), unit));
    // Multiplying by 1 + 0i would put a NaN beside an infinity, and lose the sign of a zero.
    const Scalar so_far = times({out, read_var(out, result)}, {out, square}).scalar();
    write_var(out, result, is_complex(type) ? emit_select(out, out.read(started), so_far, square) : so_far);
    out.write(started, out.number(boolean, 1));
    out.end();
    out.exit(loop, out.op(Op::le, bits, unit));
    out.write(rest, out.op(Op::shr, bits, unit));
    write_var(out, factor, times({out, square}, {out, square}).scalar());
    out.end();

    const Scalar product = read_var(out, result);
    if (is_complex(type)) return emit_select(out, negative, emit_binary(out, Op::div, one, product), product);
    // The product may have wrapped to 1, so it is the base that decides.
    const Value is_unit = out.op(Op::eq, out.op(Op::abs, x[0].re), one.re);
    const Value inverse = out.select(is_unit, product.re, out.number(type, 0));
    return Scalar{out.select(negative, inverse, product.re)};
  };
  return map(type, {base, exponent}, by_squaring, function_work);
}

}  // namespace weft::detail

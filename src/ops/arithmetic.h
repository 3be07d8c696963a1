// Element-wise operations on real or complex arrays, for every front end.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "array/map.h"
#include "ir/builder.h"

namespace weft::detail {

/// Whether a scalar operation has a meaning for complex operands.
[[nodiscard]] bool has_complex_form(ir::Op op);
/// Such an operation on elements of one precision, at least one of them complex.
[[nodiscard]] Scalar emit_complex(ir::Builder& out, ir::Op op, std::span<const Scalar> x);
/// An operation on two elements, each real or complex.
[[nodiscard]] Scalar emit_binary(ir::Builder& out, ir::Op op, Scalar a, Scalar b);
[[nodiscard]] Scalar emit_select(ir::Builder& out, ir::Value condition, Scalar a, Scalar b);

/// A scalar operation on arrays of one type, except that real ones may meet complex ones of their
/// precision. Refuses a type that the operation does not take.
[[nodiscard]] Array operate(ir::Op op, OperandNodes operands);

/// Adds, subtracts or multiplies by a language's own rules. An algorithm takes one if those rules show in its
/// result: MATLAB's integers saturate, R's overflow to NA, and C++'s wrap.
using BinaryRule = std::function<Array(ir::Op, const Array&, const Array&)>;
/// The rule that applies `operate`.
[[nodiscard]] inline Array plain_arithmetic(ir::Op op, const Array& a, const Array& b) {
  return operate(op, {a, b});
}

/// An integer or complex base to an integer power, by repeated squaring.
[[nodiscard]] Array whole_power(const Array& base, const Array& exponent);

}  // namespace weft::detail

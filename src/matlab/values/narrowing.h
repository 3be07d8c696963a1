// Complex values that Octave would hold as real.
//
// Octave drops the imaginary part of every result in which that is 0 throughout. A kernel's types are fixed
// before the data is seen, and a whole gpuArray is not computed until it is needed, so both keep such a value
// in a complex type. The operations that could tell the difference ask here: an imaginary -0 picks the other
// side of a branch cut, and an imaginary 0 times Inf is NaN.
#pragma once
#include "ir/op.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// Whether `a` counts as complex even with no imaginary part, as the result of `complex(x)` does. It is a
/// logical scalar.
[[nodiscard]] Array stays_complex(const Value& a);
/// Marks `a` as staying complex where a logical scalar holds. The next operation does not pass the mark on.
[[nodiscard]] Value complex_where(const Array& condition, const Value& a);
/// Removes that mark, since an operation's result is real if it has no imaginary part.
[[nodiscard]] Value as_result(const Value& a);

/// A logical scalar: whether Octave would hold an array as real.
[[nodiscard]] Array is_real(const Value& a);
/// The elements, with imaginary parts of +0 where a logical scalar says that they are real.
[[nodiscard]] Array with_plain_zeros(const Array& z, const Array& is_real);
/// A scalar that is about to become part of an array, with an imaginary part of +0 if it is real.
[[nodiscard]] Value as_element(const Value& a);

/// As detail::operate, except that a complex factor or divisor with no imaginary part acts as a real one.
[[nodiscard]] Array narrowing_arithmetic(ir::Op op, const Array& a, const Array& b);

}  // namespace weft::matlab

// Octave's rules for mixing and converting classes.
#pragma once
#include <optional>
#include <string_view>

#include "matlab/values/value.h"

namespace weft::matlab {

/// "double", "uint8", "logical"... A complex type has the class of its parts.
[[nodiscard]] std::string_view class_name(DType type);
/// The real type of a numeric class or of "logical".
[[nodiscard]] std::optional<DType> class_named(std::string_view name);

/// The type in which a value does arithmetic: f64 for logical and char, otherwise its own.
[[nodiscard]] DType arithmetic_type(const Value& a);
/// The type of a + b: an integer wins, then single, and complex stays complex. Two different integer
/// types, or an integer and a complex one, are an error in the name of `operation`.
[[nodiscard]] DType arithmetic_type(const Value& a, const Value& b, std::string_view operation);

/// As `int8(a)` and its kin: to an integer it rounds and saturates, and NaN becomes 0. To logical, NaN is
/// an error. From complex to a real type, an imaginary part other than 0 is an error.
[[nodiscard]] Array to_type(const Array& a, DType type);
/// The same, keeping what the host knows of the elements. The result is never char.
[[nodiscard]] Value to_class(const Value& a, DType type);

/// The elements for a function that takes no complex numbers. A kernel's value can have a complex type
/// just because another element needs it, so only an imaginary part other than 0 is an error.
[[nodiscard]] Array real_array(const Value& a, std::string_view operation);
/// A logical scalar, true if no element has an imaginary part.
[[nodiscard]] Array is_real_valued(const Array& a);

}  // namespace weft::matlab

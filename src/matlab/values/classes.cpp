#include "matlab/values/classes.h"

#include <algorithm>
#include <array>

#include "matlab/values/checks.h"
#include "matlab/values/error.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

/// In the order of DType.
constexpr std::array<std::string_view, 11> class_names{
    "logical", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "single", "double"};

Array without_imaginary_part(const Array& a, std::string_view operation) {
  if (!is_complex(a.dtype())) return a;
  check(exact(Op::eq, imag(a), 0), "", fmt::format("{}: not defined for complex numbers", operation));
  return real(a);
}

}  // namespace

std::string_view class_name(DType type) { return class_names.at(static_cast<std::size_t>(part_type(type))); }

std::optional<DType> class_named(std::string_view name) {
  const auto* found = std::ranges::find(class_names, name);
  if (found == class_names.end()) return {};
  return static_cast<DType>(found - class_names.begin());
}

DType arithmetic_type(const Value& a) { return a.is_char() || a.type() == boolean ? f64 : a.type(); }

DType arithmetic_type(const Value& a, const Value& b, std::string_view operation) {
  const DType x = arithmetic_type(a);
  const DType y = arithmetic_type(b);
  if (x == y) return x;
  if (is_integer(x) || is_integer(y)) {
    if (is_float(x)) return y;
    if (is_float(y)) return x;
    raise("", "{}: cannot combine {}{} and {}{}", operation, is_complex(x) ? "complex " : "", class_name(x),
          is_complex(y) ? "complex " : "", class_name(y));
  }
  const DType part = part_type(x) == f32 || part_type(y) == f32 ? f32 : f64;
  return is_complex(x) || is_complex(y) ? complex_type(part) : part;
}

Array to_type(const Array& a, DType type) {
  const DType from = a.dtype();
  if (from == type) return a;
  if (type == boolean) {
    if (!is_integer(from)) check(negation(isnan(a)), "", "invalid conversion from NaN to logical");
    return convert(a, boolean);
  }
  if (is_complex(type)) return convert(a, type);
  const Array x = without_imaginary_part(a, class_name(type));
  return convert(is_integer(type) && is_float(x.dtype()) ? exact(Op::round, x) : x, type);
}

Value to_class(const Value& a, DType type) {
  if (a.type() == type) return a.is_char() ? Value(a.numeric()) : as_result(a);
  if (a.is_scalar()) return to_type(operand(a), type);
  if (is_listed(a) || (a.is_char() && a.numeric().host)) {
    std::vector<NodePtr> elements = elements_of(a);
    for (NodePtr& element : elements) element = to_type(Array(element), type).node();
    return collect(type, a.shape(), std::move(elements));
  }
  return Value(Numeric{.type = type,
                       .shape = a.shape(),
                       .node = to_type(a.array(), type).node(),
                       .maybe_empty = a.numeric().maybe_empty});
}

Array real_array(const Value& a, std::string_view operation) {
  return without_imaginary_part(a.array(), operation);
}

Array is_real_valued(const Array& a) {
  return is_complex(a.dtype()) ? everywhere(exact(Op::eq, imag(a), 0)) : fixed_truth(true);
}

}  // namespace weft::matlab

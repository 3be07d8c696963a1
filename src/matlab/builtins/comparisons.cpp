// Comparing whole values, and choosing between values.
#include <algorithm>

#include "matlab/builtins/shared_rules.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::matlab::library {
namespace {

Array equal_values(const Call& call, const Value& a, const Value& b, bool nans_match);

Array equal_arrays(const Value& a, const Value& b, bool nans_match) {
  Array shapes = same_shape(a.exact_shape(), b.exact_shape());
  if (known_number(shapes) == 0) return shapes;
  if (is_known(a) && is_known(b) && a.is_char() && b.is_char()) {
    return constant(known_text(a) == known_text(b) ? 1 : 0, boolean);
  }
  // Where sizes depend on the data, only what both have is compared.
  const Extent count = smaller(a.count(), b.count());
  const auto elements = [&](const Value& x) {
    return known_number(shapes) == 1 ? x.array() : slice(laid_along(x.array(), 0), 0, fixed(0), count);
  };
  const Array x = elements(a);
  const Array y = elements(b);
  Array equal = binary(BinaryOp::eq, x, y).array();
  if (nans_match) equal = equal || Value(isnan(x) && isnan(y)).array();
  return both(shapes, is_single(extents_of(equal)) ? with_shape(equal, {}) : all_of(equal));
}

Array equal_containers(const Call& call, const Container& a, const Container& b, bool nans_match) {
  Array equal = same_shape(a.shape, b.shape);
  if (known_number(equal) == 0 || !std::ranges::is_permutation(a.fields, b.fields))
    return constant(0, boolean);
  for (std::size_t k = 0; k < a.items.size(); ++k) {
    std::size_t partner = k;
    if (a.is_struct) {
      const std::size_t field = k % a.fields.size();
      partner = k - field +
                static_cast<std::size_t>(std::ranges::find(b.fields, a.fields[field]) - b.fields.begin());
    }
    equal = both(equal, equal_values(call, a.items[k], b.items[partner], nans_match));
  }
  return equal;
}

Array equal_values(const Call& call, const Value& a, const Value& b, bool nans_match) {
  const bool opaque = a.kind() == Value::Kind::foreign || b.kind() == Value::Kind::foreign;
  if (a.kind() != b.kind() && !opaque) return constant(0, boolean);
  if (opaque || a.is_handle()) unsupported_form(call, "of handles or objects");
  if (a.is_array()) return equal_arrays(a, b, nans_match);
  return equal_containers(call, a.container(), b.container(), nans_match);
}

Value all_equal(const Call& call, bool nans_match) {
  Array equal = constant(1, boolean);
  for (const Value& next : call.args.subspan(1))
    equal = both(equal, equal_values(call, call[0], next, nans_match));
  return equal;
}

Value merge_values(const Call& call) {
  const Value mask = to_class(call[0], boolean);
  if (const std::optional<double> known = known_number(mask); known && is_fixed(mask))
    return call[*known != 0 ? 1 : 2];
  const Value& a = call[1];
  const Value& b = call[2];
  if (mask.is_scalar() &&
      (!a.is_array() || !b.is_array() || part_type(a.type()) != part_type(b.type()) ||
       a.is_char() != b.is_char() || known_number(same_shape(a.shape(), b.shape())) != 1)) {
    return call[required_number(mask, "a condition of merge that chooses between sizes or classes") != 0 ? 1
                                                                                                         : 2];
  }
  for (const Value* choice : {&a, &b}) {
    demand(call,
           either(constant(mask.is_scalar() || choice->is_scalar() ? 1 : 0, boolean),
                  same_shape(mask.shape(), choice->shape())),
           "MASK, TVAL, and FVAL dimensions must match");
  }
  if (a.class_name() != b.class_name())
    raise("", "{}: cannot merge {} with {} with array mask", call.name, a.class_name(), b.class_name());
  const DType type = is_complex(a.type()) ? a.type() : b.type();
  const Array result = select(mask.array(), to_type(a.array(), type), to_type(b.array(), type));
  return b.is_char() ? like(a, result) : Value(result);
}

Value exclusive_or(const Call& call) {
  demand_numbers(call);
  Value result = to_class(call[0], boolean);
  for (const Value& next : call.args.subspan(1))
    result = binary(BinaryOp::ne, result, to_class(next, boolean));
  return result;
}

}  // namespace

void add_comparisons(std::vector<Builtin>& table) {
  const Family logic(table, "Logic");
  logic.add("xor", 2, unlimited, exclusive_or);
  logic.with({.selects_argument = true}).add("merge", 3, 3, merge_values);
  logic.with({.selects_argument = true}).add("ifelse", 3, 3, merge_values);
  const Family equality(table, "Logic", Method::query);
  equality.add("isequal", 2, unlimited, [](const Call& call) { return all_equal(call, false); });
  equality.add("isequaln", 2, unlimited, [](const Call& call) { return all_equal(call, true); });
}

}  // namespace weft::matlab::library

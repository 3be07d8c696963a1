// Comparing whole values and strings, and choosing between values.
#include <algorithm>

#include "matlab/builtins/library.h"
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

Array equal_strings(const Call& call, const Value& a, const Value& b, bool any_case) {
  if (!a.is_char() || !b.is_char()) return constant(0, boolean);
  if (call.size() == 2 && !any_case) return equal_arrays(a, b, false);
  std::string x = required_text(a, fmt::format("an argument of {}", call.name));
  std::string y = required_text(b, fmt::format("an argument of {}", call.name));
  if (call.size() == 2) {
    if (known_number(same_shape(a.shape(), b.shape())) == 0) return constant(0, boolean);
  } else {
    const double count = required_number(call[2], "the number of characters to compare");
    if (!(count >= 1)) raise("", "{}: N must be greater than 0", call.name);
    if (count > static_cast<double>(std::min(x.size(), y.size()))) return constant(0, boolean);
    x.resize(static_cast<std::size_t>(count));
    y.resize(x.size());
  }
  return constant((any_case ? lower_case(x) == lower_case(y) : x == y) ? 1 : 0, boolean);
}

Value compare_strings(const Call& call, bool any_case) {
  const Value& a = call[0];
  const Value& b = call[1];
  if (!a.is_cell() && !b.is_cell()) return equal_strings(call, a, b, any_case);
  const Value& list = a.is_cell() && !(b.is_cell() && a.is_scalar()) ? a : b;
  const Value& other = &list == &a ? b : a;
  const bool paired = other.is_cell() && !other.is_scalar();
  if (paired ? !same(a.shape(), b.shape()) : other.is_char() && !is_row(other) && !other.is_empty()) {
    unsupported_form(call, "of lists of different sizes, or of a character matrix");
  }
  std::vector<NodePtr> results;
  for (const Value& item : list.container().items) {
    const Value& partner = other.is_cell() ? other.container().items[paired ? results.size() : 0] : other;
    results.push_back(equal_strings(call, item, partner, any_case).node());
  }
  return Value::list(boolean, list.shape(), std::move(results));
}

Value change_case(const Call& call, char first, int shift) {
  const Value& a = call[0];
  if (!a.is_array()) unsupported_form(call, "of a cell array");
  if (!a.is_char()) return a;
  std::optional<std::string> text = known_text(a);
  if (!text) {
    const auto change = [=](const Term& c) {
      return select(c >= first && c < first + 26, c.to(i32) + shift, c.to(i32));
    };
    return like(a, each(u8, change, a.array()));
  }
  for (char& c : *text) c = c >= first && c < first + 26 ? static_cast<char>(c + shift) : c;
  return reshaped(Value::text(*text), a.shape());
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
  const DType type = a.type() == b.type() ? a.type() : arithmetic_type(a, b, call.name);
  const Array result = select(mask.array(), to_type(a.array(), type), to_type(b.array(), type));
  return b.is_char() ? like(a, result) : Value(result);
}

Value exclusive_or(const Call& call) {
  Value result = to_class(call[0], boolean);
  for (const Value& next : call.args.subspan(1))
    result = binary(BinaryOp::ne, result, to_class(next, boolean));
  return result;
}

}  // namespace

void add_comparisons(std::vector<Builtin>& table) {
  const Family logic(table, "Logic");
  logic.add("xor", 2, unlimited, exclusive_or);
  logic.add("merge", 3, 3, merge_values);
  logic.add("ifelse", 3, 3, merge_values);
  const Family equality(table, "Logic", Method::query);
  equality.add("isequal", 2, unlimited, [](const Call& call) { return all_equal(call, false); });
  equality.add("isequaln", 2, unlimited, [](const Call& call) { return all_equal(call, true); });

  const Family strings(table, "Strings", Method::none);
  strings.add("strcmp", 2, 2, [](const Call& call) { return compare_strings(call, false); });
  strings.add("strcmpi", 2, 2, [](const Call& call) { return compare_strings(call, true); });
  strings.add("strncmp", 3, 3, [](const Call& call) { return compare_strings(call, false); });
  strings.add("strncmpi", 3, 3, [](const Call& call) { return compare_strings(call, true); });
  for (const std::string_view name : {"lower", "tolower"}) {
    strings.add(name, 1, 1, [](const Call& call) { return change_case(call, 'A', 'a' - 'A'); });
  }
  for (const std::string_view name : {"upper", "toupper"}) {
    strings.add(name, 1, 1, [](const Call& call) { return change_case(call, 'a', 'A' - 'a'); });
  }
  strings.add("iscellstr", 1, 1, [](const Call& call) {
    return Value::logical(call[0].is_cell() &&
                          std::ranges::all_of(call[0].container().items, &Value::is_char));
  });
}

}  // namespace weft::matlab::library

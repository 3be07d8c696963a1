#include "matlab/arrayfun/result_class.h"

#include <algorithm>
#include <ranges>

#include "matlab/operators/indexing.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

/// Merges the cases that have the same class. Known characters are separate cases, and would otherwise be
/// mistaken for different classes.
Value with_one_case_per_class(const Value& scalar) {
  std::vector<Case> cases;
  std::vector<int> numbers;
  for (const Case& next : cases_of(scalar)) {
    const auto shared =
        std::ranges::find_if(cases, [&](const Case& each) { return is_same_class(each.value, next.value); });
    numbers.push_back(static_cast<int>(shared - cases.begin()));
    if (shared == cases.end()) {
      cases.push_back({numbers.back(), next.value});
    } else {
      shared->value =
          like(next.value, choose(holds(scalar, next), operand(next.value), operand(shared->value)));
    }
  }
  return variant_of(renumbered(scalar, numbers), std::move(cases));
}

/// What `x = first; x(1) = scalar` leaves in x.
Value assigned_over(Dispatcher& dispatcher, const Value& first, const Value& scalar) {
  return with_one_case_per_class(dispatcher.by_case(scalar, [&](const Value& x) {
    if (is_same_class(first, x)) return x;
    Value target = like(first, constant(0, part_type(first.type())));
    assign(target, Values{Value::number(1)}, x);
    return target;
  }));
}

/// Returns the condition under which an assignment kept the array's class, and the value that it stored then.
std::pair<Array, Value> unwidened(const Value& first, const Value& assigned) {
  for (const Case& each : cases_of(assigned)) {
    if (is_same_class(first, each.value)) return {holds(assigned, each), each.value};
  }
  return {fixed_truth(false), first};
}

void refuse_widening(const Array& fits, const Value& first) {
  check(fits, unsupported_id,
        fmt::format(
            "a result that is {} for the first element, and of a class that this cannot hold for a later "
            "one, cannot run in a kernel; give it one class, as with double(y)",
            first.class_name()));
}

}  // namespace

Value stored_after(Dispatcher& dispatcher, const Value& first, const Value& scalar) {
  const auto [fits, value] = unwidened(first, assigned_over(dispatcher, first, scalar));
  refuse_widening(fits, first);
  return value;
}

Value in_class_of_first(Dispatcher& dispatcher, const Value& result, const Array& is_first,
                        std::size_t output) {
  if (result.variant() == nullptr) return result;
  Value scalar = with_one_case_per_class(result);
  if (scalar.variant() == nullptr) return scalar;
  // A value that the kernel computes is a better guess than a default such as 0.
  std::vector<Case> cases = cases_of(scalar);
  std::ranges::stable_partition(cases,
                                [](const Case& each) { return !is_literal(operand(each.value).node()); });
  const auto is_right = [&](const Case& each) {
    const auto class_number = static_cast<std::uint64_t>(default_tag(each.value));
    return assume(either(negation(is_first), holds(scalar, each)), output << 32U | class_number);
  };
  const Value first = std::find_if(cases.begin(), cases.end() - 1, is_right)->value;

  const Value assigned = assigned_over(dispatcher, first, scalar);
  const auto [fits, value] = unwidened(first, assigned);
  if (assume(fits, output << 32U)) return value;
  // With a third class, an element's value would depend on whether the array has been widened before it.
  if (cases.size() == 2)
    return dispatcher.by_case(assigned,
                              [](const Value& x) { return to_class(x, is_complex(x.type()) ? c128 : f64); });
  refuse_widening(fits, first);
  return value;
}

}  // namespace weft::matlab

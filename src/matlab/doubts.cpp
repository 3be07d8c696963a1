#include "matlab/doubts.h"

#include "matlab/arguments.h"
#include "matlab/checks.h"
#include "matlab/classes.h"
#include "matlab/scalars.h"
#include "matlab/session.h"

namespace weft::matlab {

const Blank* blank_of(const Value& a) {
  if (!a.is_array()) return nullptr;
  const auto& blank = a.numeric().blank;
  return blank ? &*blank : nullptr;
}

Value blank_where(const Array& condition, const Value& a) {
  if (literal_truth(condition) == false || is_blank(a)) return a;
  const auto blank = [&] { return like(a, Value::host(a.type(), {0, 0}, nullptr, Origin::fixed)); };
  if (literal_truth(condition) == true) return blank();
  if (is_known(a.shape()) && !a.is_empty()) return a;
  Numeric numeric = a.numeric();
  numeric.node = a.array().node();
  numeric.blank = Blank{condition.node(), numeric.shape};
  return like(a, Value(std::move(numeric)));
}

Value as_blank(const Value& a) {
  return blank_of(a)->is_double ? Value::empty() : blank_where(fixed_truth(true), a);
}

Value as_solid(const Value& a) { return reshaped(a, blank_of(a)->otherwise); }

Value with_exact_shape(const Value& a, std::uint64_t variant, std::source_location where) {
  const Blank* blank = blank_of(a);
  if (blank == nullptr) return a;
  return assume_variant(negation(Array(blank->when)), variant, where) ? as_solid(a)
                                                                      : reshaped(a, a.exact_shape());
}

void require_own_class(const Value& a, DType type) {
  const Blank* blank = blank_of(a);
  if (blank == nullptr || !blank->is_double) return;
  check(
      negation(Array(blank->when)), unsupported_id,
      fmt::format("adding to a variable that is the double [] on one path and {0} on another cannot run in a "
                  "kernel; start it as {0}([])",
                  class_name(type)));
}

NodePtr logical_when(const Value& a) { return a.is_array() ? a.numeric().logical_when : nullptr; }

Value logical_where(const NodePtr& condition, const Value& a) {
  if (!a.is_array() || a.type() == boolean || a.numeric().logical_when == condition) return a;
  Numeric numeric = a.numeric();
  numeric.logical_when = condition;
  return like(a, Value(std::move(numeric)));
}

Value logical_like(std::span<const Value> parts, const Value& result) {
  NodePtr all;
  for (const Value& part : parts) {
    if (part.is_array() && part.type() == boolean) continue;
    const NodePtr when = logical_when(part);
    if (!when) return logical_where(nullptr, result);
    all = all ? both(Array(all), Array(when)).node() : when;
  }
  return logical_where(all, result);
}

}  // namespace weft::matlab

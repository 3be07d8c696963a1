#include "matlab/values/doubts.h"

#include "matlab/operators/arguments.h"
#include "matlab/values/scalars.h"
#include "matlab/values/session.h"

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

Value as_blank(const Value& a) { return blank_where(fixed_truth(true), a); }

Value as_solid(const Value& a) { return reshaped(a, blank_of(a)->otherwise); }

Value with_exact_shape(const Value& a, std::uint64_t variant, std::source_location where) {
  const Blank* blank = blank_of(a);
  if (blank == nullptr) return a;
  return assume_variant(negation(Array(blank->when)), variant, where) ? as_solid(a)
                                                                      : reshaped(a, a.exact_shape());
}

}  // namespace weft::matlab

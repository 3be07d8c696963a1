#include "matlab/values/maybe_empty.h"

#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {

const MaybeEmpty* maybe_empty_of(const Value& a) {
  if (!a.is_array()) return nullptr;
  const auto& maybe_empty = a.numeric().maybe_empty;
  return maybe_empty ? &*maybe_empty : nullptr;
}

Value empty_where(const Array& condition, const Value& a) {
  if (literal_truth(condition) == false || is_0x0(a)) return a;
  const auto empty = [&] { return like(a, Value::host(a.type(), {0, 0}, nullptr, Origin::fixed)); };
  if (literal_truth(condition) == true) return empty();
  if (is_known(a.shape()) && !a.is_empty()) return a;
  Numeric numeric = a.numeric();
  numeric.node = a.array().node();
  numeric.maybe_empty = MaybeEmpty{condition.node(), numeric.shape};
  return like(a, Value(std::move(numeric)));
}

Value when_empty(const Value& a) { return empty_where(fixed_truth(true), a); }

Value when_not_empty(const Value& a) { return reshaped(a, maybe_empty_of(a)->otherwise); }

Value with_exact_shape(const Value& a, std::uint64_t instance, std::source_location where) {
  const MaybeEmpty* maybe_empty = maybe_empty_of(a);
  if (maybe_empty == nullptr) return a;
  return assume(negation(Array(maybe_empty->when)), instance, where) ? when_not_empty(a)
                                                                     : reshaped(a, a.exact_shape());
}

}  // namespace weft::matlab

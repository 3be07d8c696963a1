#include "matlab/interpreter/column_stand_ins.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/dependence.h"
#include "matlab/values/error.h"
#include "matlab/values/numeric.h"

namespace weft::matlab {

void ColumnStandIns::require_elementwise(const Value& a, std::string_view operation) const {
  if (elements_.empty() || !a.is_array() || !a.is_scalar()) return;
  const NodePtr node = operand(a).node();
  const auto feeds = [&](ir::Value element) {
    return computed_from(detail::Trace::current()->kernel, node->value.re, element, false);
  };
  if (node->form != detail::Node::Form::value || std::ranges::none_of(elements_, feeds)) return;
  unsupported(fmt::format("bsxfun of a function that applies {} to its arguments", operation),
              "bsxfun is for element-wise functions, so work on the whole arrays, or use arrayfun");
}

}  // namespace weft::matlab

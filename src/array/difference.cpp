#include "array/difference.h"

#include "analysis/affine.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

using analysis::AffineForms;

AffineForms forms_in_this_call(AffineForms::Reach reach) {
  const Trace& trace = *Trace::current();
  return AffineForms(trace.kernel, reach, [&trace](std::uint64_t param) { return trace.argument(param); });
}

}  // namespace

bool are_always_equal(ir::Value a, ir::Value b) {
  return forms_in_this_call(AffineForms::Reach::wide_integers).difference(a, b) == 0;
}

std::optional<std::int64_t> integer_difference(ir::Value a, ir::Value b) {
  return forms_in_this_call(AffineForms::Reach::all_integers).difference(a, b);
}

std::optional<Extent> whole_difference(const Array& a, const Array& b) {
  const NodePtr x = a.node();
  const NodePtr y = b.node();
  if (x->form != Node::Form::value || y->form != Node::Form::value) return {};
  AffineForms forms = forms_in_this_call(AffineForms::Reach::doubles);
  const std::optional<std::int64_t> found = forms.difference(x->value.re, y->value.re);
  if (!found || *found <= -ir::max_elements || *found >= ir::max_elements) return {};
  return forms.used_arguments() ? Extent(*found) : Extent::fixed(*found);
}

}  // namespace weft::detail

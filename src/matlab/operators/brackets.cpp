#include "matlab/operators/brackets.h"

#include <algorithm>
#include <set>

#include "matlab/operators/operators.h"
#include "matlab/values/variants.h"
#include "support/types.h"

namespace weft::matlab {
namespace {

bool is_integer_array(const Value& a) { return a.is_array() && !a.is_char() && is_integer(a.type()); }

}  // namespace

bool needs_common_class(std::span<const Value> parts) {
  bool cells = false;
  bool others = false;
  // The classes that cannot hold every double. If there are two, one is an integer class.
  std::set<DType> narrow;
  const auto note = [&](const Value& a) {
    (a.is_cell() ? cells : others) = true;
    if (a.is_array() && (is_integer_array(a) || a.type() == f32)) narrow.insert(a.type());
  };
  for (const Value& part : parts) {
    if (part.variant() == nullptr) {
      note(part);
    } else {
      std::ranges::for_each(part.variant()->cases, note, &Case::value);
    }
  }
  return (cells && others) || narrow.size() > 1;
}

Value concatenate_rows(std::span<const Value> parts, const std::vector<Values>& layout) {
  // An empty part in front imposes its class on a row.
  Values start;
  if (std::ranges::any_of(parts, &Value::is_cell)) {
    start = {Value::cell({0, 0}, {})};
  } else if (const auto first = std::ranges::find_if(parts, is_integer_array); first != parts.end()) {
    start = {Value::host(first->type(), {0, 0}, nullptr, Origin::fixed)};
  }
  Values rows;
  for (const Values& slots : layout) {
    Values row = start;
    std::ranges::copy(parts.first(slots.size()), std::back_inserter(row));
    parts = parts.subspan(slots.size());
    rows.push_back(concatenate(row, 1));
  }
  return concatenate(rows, 0);
}

}  // namespace weft::matlab

#include "array/bounds.h"

#include <algorithm>
#include <cmath>

#include "ir/whole.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

using ir::Op;

/// Doubles hold every whole number up to here.
constexpr double exact_limit = 0x1p52;

std::optional<Bounds> between(double a, double b, bool are_distinct) {
  if (!(std::abs(a) <= exact_limit && std::abs(b) <= exact_limit)) return {};
  return Bounds{static_cast<std::int64_t>(std::min(a, b)), static_cast<std::int64_t>(std::max(a, b)),
                are_distinct};
}

}  // namespace

std::optional<Bounds> bounds_after(Op op, DType result, std::span<const NodePtr> operands) {
  const bool is_first = operands.front()->bounds.has_value();
  const std::optional<Bounds>& given = (is_first ? operands.front() : operands.back())->bounds;
  if (!given || (result != i64 && result != f64)) return {};
  if (op == Op::cast) return given;
  const Node& other = *(is_first ? operands.back() : operands.front());
  if (operands.size() != 2 || other.form != Node::Form::literal) return {};
  const std::optional<std::int64_t> whole = ir::whole_value(other.literal.re, other.type);
  if (!whole) return {};
  const auto low = static_cast<double>(given->low);
  const auto high = static_cast<double>(given->high);
  const auto number = static_cast<double>(*whole);
  if (std::abs(number) > exact_limit) return {};
  const bool divides = is_first && result == i64 && low >= 0 && number > 0;
  switch (op) {
    case Op::add: return between(low + number, high + number, given->are_distinct);
    case Op::sub:
      return is_first ? between(low - number, high - number, given->are_distinct)
                      : between(number - low, number - high, given->are_distinct);
    case Op::mul: return between(low * number, high * number, given->are_distinct && number != 0);
    case Op::div:
      return divides ? std::optional(Bounds{given->low / *whole, given->high / *whole, false}) : std::nullopt;
    case Op::rem: return divides ? between(0, std::min(high, number - 1), false) : std::nullopt;
    default: return {};
  }
}

bool can_rely_on_bounds(const Node& node) {
  return node.bounds && thread_context.trace == nullptr && thread_context.experiment == nullptr;
}

}  // namespace weft::detail

#include "matlab/values/known.h"

#include <algorithm>

#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

Origin origin_of(const NodePtr& node) {
  return node->form == detail::Node::Form::literal ? node->literal.origin : Origin::data;
}

/// The origin of the least known part of a value's shape and elements.
Origin origin_of(const Value& a) {
  if (!a.is_array()) return Origin::data;
  const Numeric& numeric = a.numeric();
  if (numeric.on_device || !is_known(numeric.shape)) return Origin::data;
  Origin origin = std::ranges::all_of(numeric.shape, &Extent::is_fixed) ? Origin::fixed : Origin::host;
  if (a.is_empty()) return origin;
  if (numeric.host) return std::max(origin, numeric.origin);
  if (const auto& range = numeric.range) {
    return std::max({origin, origin_of(range->first), origin_of(range->step),
                     range->limit ? origin_of(range->limit) : origin});
  }
  for (const NodePtr& element : numeric.elements) origin = std::max(origin, origin_of(element));
  return numeric.node ? std::max(origin, origin_of(numeric.node)) : origin;
}

}  // namespace

bool is_known(const Value& a) { return origin_of(a) != Origin::data; }

bool is_fixed(const Value& a) { return origin_of(a) == Origin::fixed; }

std::optional<double> known_number(const Value& a) {
  return is_known(a) && a.is_scalar() ? literal_number(operand(a)) : std::nullopt;
}

std::optional<std::vector<double>> known_numbers(const Value& a) {
  if (!is_known(a) || is_complex(a.type())) return {};
  std::vector<double> numbers(static_cast<std::size_t>(a.count().known()));
  const void* host = a.numeric().host.get();
  for (std::int64_t k = 0; double& number : numbers) {
    number = host ? ir::from_bits<double>(ir::convert(ir::read_bits(host, k, a.type()), a.type(), f64))
                  : literal_number(a.element(k)).value_or(0);
    ++k;
  }
  return numbers;
}

std::optional<std::string> known_text(const Value& a) {
  const auto codes = a.is_char() ? known_numbers(a) : std::nullopt;
  if (!codes) return {};
  std::string text;
  for (const double code : *codes) text += static_cast<char>(static_cast<unsigned char>(code));
  return text;
}

}  // namespace weft::matlab

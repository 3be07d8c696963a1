#include "matlab/values/variants.h"

#include <algorithm>

#include "matlab/values/checks.h"
#include "matlab/values/known.h"
#include "matlab/values/maybe_empty.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "weft/frontend/rules.h"

namespace weft::matlab {
namespace {

/// Whether two arrays can be merged by selecting each element. Known strings stay separate cases, since a
/// string is of little use unless it is known.
bool can_select(const Value& a, const Value& b) {
  return is_same_class(a, b) && same(a.shape(), b.shape()) && maybe_empty_of(a) == nullptr &&
         maybe_empty_of(b) == nullptr && !(a.is_char() && is_known(a) && is_known(b));
}

Value selected(const Array& condition, const Value& a, const Value& b) {
  if (a.is_empty()) return a;
  const DType type = std::max(a.type(), b.type());
  const auto pick = [&](const Array& x, const Array& y) {
    return choose(condition, convert(x, type), convert(y, type));
  };
  Value result;
  if (is_listed(a) && is_listed(b)) {
    std::vector<NodePtr> elements = elements_of(a);
    for (std::int64_t k = 0; NodePtr & element : elements)
      element = pick(Array(element), b.element(k++)).node();
    result = Value::list(type, a.shape(), std::move(elements));
  } else {
    result = pick(a.array(), b.array());
  }
  if (!a.numeric().stays_complex && !b.numeric().stays_complex) return like(a, result);
  return complex_where(choose(condition, stays_complex(a), stays_complex(b)), result);
}

/// Adds one variant for each distinct tag. Variants that share a tag always hold the same case.
void find_variants(std::span<const Value> values, Depth depth, std::vector<const Variant*>& found) {
  for (const Value& value : values) {
    const Variant* variant = value.variant();
    if (variant != nullptr && std::ranges::find(found, variant->tag, &Variant::tag) == found.end())
      found.push_back(variant);
    if (depth == Depth::contents && (value.is_cell() || value.is_struct()))
      find_variants(value.container().items, depth, found);
  }
}

/// Keeps the cases that a tag allows when it is below `middle`, or when it is not.
Values restricted(std::span<const Value> values, Depth depth, const NodePtr& tag, int middle, bool below) {
  Values result(values.begin(), values.end());
  for (Value& value : result) {
    if (const Variant* variant = value.variant(); variant != nullptr && variant->tag == tag) {
      std::vector<Case> cases = variant->cases;
      std::erase_if(cases, [&](const Case& each) { return (each.number < middle) != below; });
      if (!cases.empty()) value = variant_of(Array(tag), std::move(cases));
    } else if (depth == Depth::contents && (value.is_cell() || value.is_struct())) {
      Container container = value.container();
      container.items = restricted(container.items, depth, tag, middle, below);
      value = Value(std::move(container));
    }
  }
  return result;
}

std::string described(const Value& a) {
  if (a.is_cell() || a.is_struct())
    return fmt::format("a {} {}", size_text(a.shape()), a.is_cell() ? "cell array" : "struct");
  return a.class_name();
}

}  // namespace

int default_tag(const Value& a, std::size_t position) {
  constexpr int first_other = static_cast<int>(c128) + 1;
  if (a.is_array() && !a.is_char()) return static_cast<int>(part_type(a.type()));
  return first_other + static_cast<int>(position);
}

std::vector<Case> cases_of(const Value& a) {
  return a.variant() != nullptr ? a.variant()->cases : std::vector<Case>{{default_tag(a), a}};
}

Value variant_of(const Array& tag, std::vector<Case> cases) {
  std::ranges::sort(cases, {}, &Case::number);
  return cases.size() == 1 ? cases.front().value : Value(Variant{tag.node(), std::move(cases)});
}

Array holds(const Value& a, const Case& which) {
  return a.variant() != nullptr ? exact(Op::eq, Array(a.variant()->tag), which.number) : fixed_truth(true);
}

Array renumbered(const Value& a, std::span<const int> numbers) {
  const std::vector<Case> cases = cases_of(a);
  std::vector<int> present(cases.size());
  std::ranges::transform(cases, present.begin(), &Case::number);
  return frontend::renumbered(a.variant() != nullptr ? a.variant()->tag : nullptr, present, numbers);
}

bool is_same_class(const Value& a, const Value& b) {
  return a.is_array() && b.is_array() && part_type(a.type()) == part_type(b.type()) &&
         a.is_char() == b.is_char();
}

bool is_same_constant(const Value& a, const Value& b) {
  if (a.is(b)) return true;
  if (!is_same_class(a, b)) return false;
  if (is_0x0(a) && is_0x0(b)) return true;
  if (a.type() != b.type() || a.numeric().stays_complex != b.numeric().stays_complex) return false;
  if (a.is_scalar() && b.is_scalar() && a.numeric().node == b.numeric().node) return true;
  if (!is_fixed(a) || !is_fixed(b) || !same(a.shape(), b.shape())) return false;
  if (a.is_char() || a.is_empty()) return known_text(a) == known_text(b);
  return is_listed(a) &&
         std::ranges::equal(elements_of(a), elements_of(b), [](const NodePtr& x, const NodePtr& y) {
           return x->literal.re == y->literal.re && x->literal.im == y->literal.im;
         });
}

bool is_scalar_throughout(const Value& a) {
  return std::ranges::all_of(
      cases_of(a), [](const Case& each) { return each.value.is_array() && each.value.is_scalar(); });
}

Value size_representative(const Value& a) {
  if (a.variant() == nullptr) return a;
  const Value& first = a.variant()->cases.front().value;
  const bool agree = std::ranges::all_of(a.variant()->cases, [&](const Case& each) {
    return maybe_empty_of(each.value) == nullptr && same(each.value.shape(), first.shape());
  });
  return agree ? first : a;
}

Value assume_not_empty(const Value& a, std::uint64_t instance) {
  if (a.variant() == nullptr) return a;
  std::vector<Case> filled;
  NodePtr empty = fixed_truth(false).node();
  for (const Case& each : a.variant()->cases) {
    if (is_scalar_throughout(each.value)) {
      filled.push_back(each);
    } else if (each.value.is_array() && is_0x0(each.value)) {
      empty = either(Array(empty), holds(a, each)).node();
    } else {
      return a;
    }
  }
  if (filled.empty() || is_literal(empty) || !assume(negation(Array(empty)), instance)) return a;
  return variant_of(Array(a.variant()->tag), std::move(filled));
}

Array as_single(const Value& a) {
  NodePtr result;
  for (const Case& each : cases_of(a)) {
    Array x = convert(operand(each.value), f32);
    if (each.value.type() == f32 && a.variant() != nullptr && a.variant()->is_mirrored) return x;
    result = (result ? choose(holds(a, each), x, Array(result)) : x).node();
  }
  return Array(result);
}

Value rounded_for(const Value& a, const Value& other) {
  const bool rounds = other.is_array() && part_type(other.type()) == f32;
  return rounds && a.variant() != nullptr && a.variant()->is_mirrored ? as_single(a) : a;
}

Value merged(const Array& condition, const Value& a, const Value& b) {
  if (const auto known = literal_truth(condition)) return *known ? a : b;
  if (a.is(b)) return a;
  std::vector<Case> cases = cases_of(a);
  std::vector<int> from_a(cases.size());
  std::ranges::transform(cases, from_a.begin(), &Case::number);
  std::vector<int> from_b;
  for (const Case& next : cases_of(b)) {
    const auto shared = std::ranges::find_if(cases, [&](const Case& each) {
      return std::ranges::find(from_b, each.number) == from_b.end() &&
             (is_same_constant(each.value, next.value) || can_select(each.value, next.value));
    });
    if (shared != cases.end()) {
      if (!is_same_constant(shared->value, next.value))
        shared->value = selected(condition, shared->value, next.value);
      from_b.push_back(shared->number);
      continue;
    }
    int number = next.number;
    while (std::ranges::find(cases, number, &Case::number) != cases.end()) ++number;
    cases.push_back({number, next.value});
    from_b.push_back(number);
  }
  if (cases.size() == 1) return cases.front().value;
  return variant_of(choose(condition, renumbered(a, from_a), renumbered(b, from_b)), std::move(cases));
}

std::optional<CaseSplit> split_cases(std::span<const Value> values, Depth depth) {
  std::vector<const Variant*> found;
  find_variants(values, depth, found);
  if (found.empty()) return {};
  const auto& [tag, cases, is_mirrored] = *found.front();
  const int middle = cases[cases.size() / 2].number;
  return CaseSplit{exact(Op::lt, Array(tag), middle), restricted(values, depth, tag, middle, true),
                   restricted(values, depth, tag, middle, false)};
}

double combinations(std::span<const Value> values, Depth depth) {
  std::vector<const Variant*> found;
  find_variants(values, depth, found);
  double count = 1;
  for (const Variant* variant : found) count *= static_cast<double>(variant->cases.size());
  return count;
}

std::string disagreement(const Value& one, const Value& other) {
  return fmt::format("{} on one path and {} on another", described(one), described(other));
}

}  // namespace weft::matlab

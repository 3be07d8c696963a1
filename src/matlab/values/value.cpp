#include "matlab/values/value.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "matlab/values/variants.h"

namespace weft::matlab {
namespace {

Extents extents_of(const Shape& shape, Origin origin) {
  Extents extents;
  for (const std::int64_t extent : shape) {
    // An extent of 1 already shapes the code, since it decides how arrays broadcast.
    extents.push_back(origin == Origin::fixed || extent == 1 ? Extent::fixed(extent) : Extent(extent));
  }
  return normalized(std::move(extents));
}

NodePtr double_literal(double value, Origin origin) {
  return detail::literal_node(f64, {.re = ir::to_bits(value), .origin = origin});
}

[[noreturn]] void refuse(const Variant& variant) {
  unsupported(fmt::format("this use of a value that is {}",
                          disagreement(variant.cases[0].value, variant.cases[1].value)),
              "give it one class and size on every path");
}

[[noreturn]] void wrong_type(const Value& a, std::string_view wanted) {
  a.require_usable();
  if (a.kind() == Value::Kind::colon) raise("", "invalid use of colon in function argument list");
  raise("Octave:wrong-type-arg", "wrong type argument '{}', where {} is needed",
        a.is_cell() ? "cell array" : a.class_name(), wanted);
}

}  // namespace

void Value::enclose(const Value& part, int levels) {
  // Merging values, comparing them and destroying them all recurse this deep.
  constexpr int max_depth = 2000;
  if (part.depth_ + levels > max_depth) {
    unsupported(fmt::format("nesting cells, structs or handles more than {} deep", max_depth),
                "keep the items side by side in an array");
  }
  depth_ = std::max(depth_, static_cast<std::uint16_t>(part.depth_ + levels));
}

Value::Value(const Array& array) {
  NodePtr node = array.node();
  *this = Value(Numeric{.type = node->type, .shape = node->shape, .node = node});
}

Value::Value(Container container) : kind_(container.is_struct ? Kind::structure : Kind::cell) {
  container.shape = normalized(std::move(container.shape));
  for (const Value& item : container.items) enclose(item, 1);
  data_ = std::make_shared<Container>(std::move(container));
}

Value::Value(MaybeUnset maybe_unset) {
  enclose(maybe_unset.value, 0);
  data_ = std::make_shared<MaybeUnset>(std::move(maybe_unset));
}

Value::Value(Variant variant) : kind_(Kind::variant) {
  for (const Case& each : variant.cases) enclose(each.value, 0);
  data_ = std::make_shared<Variant>(std::move(variant));
}

Value Value::number(const Extent& value) { return convert(value.array(), f64); }

Value Value::logical(bool value, Origin origin) {
  return detail::make_literal(boolean, {.re = ir::to_bits(value), .origin = origin});
}

Value Value::text(std::string_view characters) {
  const auto copy = std::make_shared<std::string>(characters);
  const auto length = static_cast<std::int64_t>(copy->size());
  return host(u8, {length == 0 ? 0 : 1, length}, {copy, copy->data()}, Origin::fixed).as_char();
}

Value Value::empty() { return host(f64, {0, 0}, nullptr, Origin::fixed); }

Value Value::host(DType type, const Shape& shape, std::shared_ptr<const void> data, Origin origin) {
  // The host has already made real whatever it would.
  const NodePtr stays_complex = is_complex(type) && data ? fixed_truth(true).node() : nullptr;
  return Value(Numeric{.type = type,
                       .shape = extents_of(shape, origin),
                       .host = std::move(data),
                       .origin = origin,
                       .stays_complex = stays_complex});
}

Value Value::list(DType type, Extents shape, std::vector<NodePtr> elements) {
  return Value(Numeric{.type = type, .shape = std::move(shape), .elements = std::move(elements)});
}

Value Value::row(const Extents& numbers) {
  std::vector<NodePtr> elements;
  for (const Extent& number : numbers) elements.push_back(convert(number.array(), f64).node());
  return list(f64, {Extent::fixed(1), Extent::fixed(std::ssize(numbers))}, std::move(elements));
}

Value Value::range(Progression progression) {
  const DType type = progression.first->type;
  Extents shape{Extent::fixed(1), progression.count};
  return Value(Numeric{.type = type, .shape = std::move(shape), .range = std::move(progression)});
}

Value Value::range(double first, double step, std::int64_t count, double last, Origin origin) {
  const bool whole = first == std::floor(first) && step == std::floor(step);
  return range({.first = double_literal(first, origin),
                .step = double_literal(step, step == 1 ? Origin::fixed : origin),
                .count = origin == Origin::fixed ? Extent::fixed(count) : Extent(count),
                .limit = whole ? nullptr : double_literal(last, origin)});
}

Value Value::colon() { return {Kind::colon, nullptr}; }

Value Value::cell(const Shape& shape, Values items, Origin origin) {
  return Value(Container{false, extents_of(shape, origin), {}, std::move(items)});
}

Value Value::structure(const Shape& shape, std::vector<std::string> fields, Values items, Origin origin) {
  return Value(Container{true, extents_of(shape, origin), std::move(fields), std::move(items)});
}

Value Value::handle(Handle handle) {
  Value result(Kind::handle, nullptr);
  for (const Capture& capture : handle.captures) result.enclose(capture.value, 1);
  result.data_ = std::make_shared<Handle>(std::move(handle));
  return result;
}

Value Value::foreign(std::string description) {
  return {Kind::foreign, std::make_shared<std::string>(std::move(description))};
}

Value Value::as_char() const {
  ensure(type() == u8, "characters are u8");
  Value characters = *this;
  characters.is_char_ = true;
  return characters;
}

std::string Value::class_name() const {
  switch (kind_) {
    case Kind::array: return std::string(is_char_ ? "char" : matlab::class_name(type()));
    case Kind::colon: return "magic-colon";
    case Kind::cell: return "cell";
    case Kind::structure: return "struct";
    case Kind::handle: return "function_handle";
    case Kind::variant: refuse(*variant());
    case Kind::undefined:
    case Kind::foreign: break;
  }
  require_usable();
  return {};
}

const Extents& Value::shape() const {
  if (is_array()) return numeric().shape;
  if (is_cell() || is_struct()) return container().shape;
  if (variant() != nullptr) refuse(*variant());
  require_usable();
  return scalar_shape();
}

Extents Value::exact_shape() const {
  if (!is_array()) return shape();
  const auto& maybe_empty = numeric().maybe_empty;
  if (!maybe_empty) return shape();
  Extents exact = maybe_empty->otherwise;
  for (std::size_t axis = 0; axis < exact.size(); ++axis) {
    exact[axis] = choose(Array(maybe_empty->when), Extent::fixed(axis < 2 ? 0 : 1), exact[axis]);
  }
  return exact;
}

bool Value::is_empty() const {
  return std::ranges::any_of(shape(), [](const Extent& extent) { return extent.is(0); });
}

DType Value::type() const { return numeric().type; }

const Numeric& Value::numeric() const {
  if (!is_array()) wrong_type(*this, "a numeric array");
  return *static_cast<const Numeric*>(data_.get());
}

const Container& Value::container() const {
  if (!is_cell() && !is_struct()) wrong_type(*this, "a cell array or a struct");
  return *static_cast<const Container*>(data_.get());
}

const Handle& Value::function() const {
  if (!is_handle()) wrong_type(*this, "a function handle");
  return *static_cast<const Handle*>(data_.get());
}

const MaybeUnset* Value::maybe_unset() const {
  return kind_ == Kind::undefined ? static_cast<const MaybeUnset*>(data_.get()) : nullptr;
}

const Variant* Value::variant() const {
  return kind_ == Kind::variant ? static_cast<const Variant*>(data_.get()) : nullptr;
}

Value Value::named(std::string_view variable) const {
  constexpr std::string_view nameless = "variable that ";
  if (kind_ != Kind::foreign) return *this;
  const std::string& description = *static_cast<const std::string*>(data_.get());
  if (!description.starts_with(nameless)) return *this;
  return foreign(fmt::format("variable, '{}', that {}", variable, description.substr(nameless.size())));
}

void Value::require_usable() const {
  if (kind_ == Kind::foreign) {
    unsupported(fmt::format("a {}", *static_cast<const std::string*>(data_.get())),
                "use full numeric arrays, structs, cells and handles, and keep each variable to one kind");
  }
  if (maybe_unset() != nullptr)
    unsupported("a field that only some paths set", "give it a value on every path");
  if (kind_ == Kind::undefined) raise("Octave:undefined-function", "invalid use of undefined value");
}

}  // namespace weft::matlab

// The least language that the front-end layer can serve: arrays of one type merge, and so do tuples of one
// length. Anything else forms a variant, except that two different words are a conflict.
#pragma once
#include <weft/frontend/control.h>
#include <weft/weft.h>

#include <algorithm>
#include <string>

namespace weft::test::toy {

namespace frontend = detail::frontend;
using frontend::Value;
using frontend::Values;
using Kind = Value::Kind;

struct Object {
  detail::NodePtr array{};
  std::optional<frontend::Backing> backing{};
  Values parts{};
  std::string word{};
  frontend::Variant variant{};
};

inline Value make(Kind kind, Object object) { return {kind, std::make_shared<Object>(std::move(object))}; }
inline Value array(const Array& a) { return make(Kind::array, {.array = a.node()}); }
inline Value array(const frontend::LocalRead& read) {
  return make(Kind::array, {.array = read.node, .backing = read.backing});
}
inline Value tuple(Values parts) { return make(Kind::record, {.parts = std::move(parts)}); }
inline Value word(std::string text) { return make(Kind::opaque, {.word = std::move(text)}); }

inline const Object& object(const Value& value) { return value.as<Object>(); }
inline Array numbers(const Value& value) { return Array(object(value).array); }

class Rules final : public frontend::Rules {
  [[nodiscard]] bool is_copy(const Value& a, const Value& b) const override { return a.object == b.object; }
  [[nodiscard]] bool is_same_constant(const Value& a, const Value& b) const override {
    return is_copy(a, b) ||
           (a.kind == Kind::opaque && b.kind == Kind::opaque && object(a).word == object(b).word);
  }
  [[nodiscard]] std::uint64_t region_of(const Value& value) const override {
    const Object& own = object(value);
    const detail::NodePtr& node = own.array ? own.array : own.variant.tag;
    std::uint64_t region = node ? frontend::region_of(Array(node)) : 0;
    for (const Value& part : own.parts) region = std::max(region, region_of(part));
    return region;
  }
  [[nodiscard]] bool carries_eagerly(const Value& /*value*/, bool /*in_loop*/,
                                     bool /*maybe_unset*/) const override {
    return false;
  }
  [[nodiscard]] bool accepts(const Value& model, const Value& value) const override {
    return model.kind == Kind::array ? numbers(model).dtype() == numbers(value).dtype()
                                     : part_count(model) == part_count(value);
  }

  [[nodiscard]] frontend::ArrayInfo inspect(const Value& /*model*/, const Value& value) const override {
    const Object& own = object(value);
    return {.shape = &frontend::shape_of(own.array), .backing = own.backing ? &*own.backing : nullptr};
  }
  [[nodiscard]] frontend::ArrayFormat format(const Value& model, frontend::Traits /*traits*/) const override {
    return {numbers(model).dtype()};
  }
  [[nodiscard]] Array elements(const Value& value, DType /*type*/) const override { return numbers(value); }
  [[nodiscard]] Array element(const Value& value, std::int64_t position, DType /*type*/) const override {
    return numbers(value)(position);
  }
  [[nodiscard]] Array tag(const Value& /*value*/) const override { return 0; }
  [[nodiscard]] Value make_array(const Value& /*model*/, const frontend::MergedArray& merged) const override {
    return merged.local ? array(*merged.local) : array(Array(merged.elements.front()));
  }

  [[nodiscard]] std::size_t part_count(const Value& model) const override {
    return object(model).parts.size();
  }
  [[nodiscard]] Value part(const Value& model, const Value& record, std::size_t k) const override {
    return accepts(model, record) ? object(record).parts[k] : Value();
  }
  [[nodiscard]] Value make_record(const Value& /*model*/, const Values& parts) const override {
    return tuple(parts);
  }

  [[nodiscard]] frontend::Variant cases_of(const Value& variant) const override {
    return object(variant).variant;
  }
  [[nodiscard]] int case_number(const Value& /*value*/, std::size_t position) const override {
    return static_cast<int>(position);
  }
  [[nodiscard]] std::optional<Value> refuse_case(const Values& models, const Value& value) const override {
    const bool clashes =
        value.kind == Kind::opaque && std::ranges::count(models, Kind::opaque, &Value::kind) > 0;
    return clashes ? std::optional(make(Kind::conflict, {.word = object(value).word})) : std::nullopt;
  }
  [[nodiscard]] Value make_variant(const frontend::Variant& variant) const override {
    return make(Kind::variant, {.variant = variant});
  }
};

/// The state of one trace.
struct Tracer {
  /// `a` with one element replaced.
  Value assigned(const Value& a, const Array& position, const Array& value) {
    const auto& backing = object(a).backing;
    const std::array choices{frontend::Choice{.list = position, .outside = [](auto) { return "outside"; }}};
    return array(frontend::replaced(writes, numbers(a), backing ? &*backing : nullptr, choices, value));
  }

  Rules rules;
  frontend::WriteLog writes;
  frontend::ControlFlow flow{rules, writes};
};

}  // namespace weft::test::toy

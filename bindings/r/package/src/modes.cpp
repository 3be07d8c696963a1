#include "modes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <utility>

#include "assumptions.h"
#include "vectors.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"
#include "weft/shape.h"

namespace weft::r {
namespace {

constexpr std::array all_modes{Mode::logical, Mode::integer, Mode::ordinary,
                               Mode::single,  Mode::real,    Mode::complex};
constexpr std::array mode_types{Type::logical, Type::integer, Type::real,
                                Type::single,  Type::real,    Type::complex};

std::optional<Array> taken;

bool has(Modes modes, Mode mode) { return (modes & only(mode)) != 0; }
Mode widest(Modes modes) { return static_cast<Mode>(std::bit_width(modes) - 1); }
Mode narrowest(Modes modes) { return static_cast<Mode>(std::countr_zero(modes)); }
Type type_for(Mode mode) { return mode_types.at(static_cast<std::size_t>(mode)); }
Array is_mode(const Array& tag, Mode mode) { return tag == tag_for(mode); }

/// The modes that the wider of two values can have.
Modes wider(Modes a, Modes b) { return (a | b) & ~(only(std::max(narrowest(a), narrowest(b))) - 1); }

Modes widest_modes(const Values& values) {
  Modes modes = only(Mode::logical);
  for (const Value& value : values) modes = wider(modes, modes_of(value));
  return modes;
}

Array widest_tag(const Values& values, Modes modes) {
  Array tag = tag_for(narrowest(modes));
  for (const Value& value : values) {
    if (value.tag) tag = maximum(tag, value.tag->mode);
  }
  return tag;
}

/// Rounds the numbers of the elements that are single.
Value converted(const Array& a, Modes modes, const Array& tag) {
  const Type storage = storage_for(modes);
  const Array stored = stored_as(a, storage);
  if (!has(modes, Mode::single) || storage == Type::single) return tagged(stored, modes, tag);
  const Array rounded = coerce(coerce(a.dtype() == c128 ? real(a) : a, Type::single), storage);
  return tagged(select(is_mode(tag, Mode::single), rounded, stored), modes, tag);
}

Value adopting_single(const Value& arm, const Value& other) {
  const bool is_exact =
      arm.number && (static_cast<float>(*arm.number) == *arm.number || *arm.number != *arm.number);
  const bool adopts = is_exact && other.type() == Type::single;
  return adopts ? Value(coerce(arm.array, Type::single)) : arm;
}

struct Variant {
  Mode mode;
  Value result;
};

/// Empty if the operation is not defined in this mode, which is then an error of the elements that have it.
std::optional<Value> run_in(Mode mode, const std::optional<Array>& where, const Values& operands,
                            const std::function<Value(const Values&)>& operation) {
  Values narrow;
  for (const Value& operand : operands) narrow.push_back(narrowed(operand, mode));
  struct Scope {
    std::optional<Array> outer;
    ~Scope() { taken = outer; }
  } const scope{std::exchange(taken, where)};
  try {
    Value result = operation(narrow);
    if (!result.tag) result.plain = mode <= Mode::ordinary;
    return result;
  } catch (const Error& error) {
    if (error.code() != Code::type_mismatch || mode != Mode::complex || !where) throw;
    frontend::require(!*where, {}, Code::type_mismatch, [text = message_of(error)](auto) { return text; });
    return std::nullopt;
  }
}

/// `variants` go from the widest mode down.
Value merged(const std::vector<Variant>& variants, const Array& tag) {
  Modes modes = 0;
  for (const Variant& variant : variants) modes |= modes_of(variant.result);
  const Type storage = storage_for(modes);
  const auto is_exact = [](Mode mode) { return mode != Mode::single && mode != Mode::complex; };
  Array elements = stored_as(variants[0].result.array, storage);
  Array mode = tag_of(variants[0].result);
  for (std::size_t k = 1; k < variants.size(); ++k) {
    const auto& [own, result] = variants[k];
    const Variant& before = variants[k - 1];
    const Array is_within = tag <= tag_for(own);
    mode = select(is_within, tag_of(result), mode);
    // Widening is exact, so a result of the same type is the same result.
    if (is_exact(own) && is_exact(before.mode) && result.type() == before.result.type()) continue;
    elements = select(is_within, stored_as(result.array, storage), elements);
  }
  Value value = tagged(elements, modes, mode);
  value.whole = std::ranges::all_of(variants, [](const Variant& each) { return each.result.is_whole(); });
  return value;
}

}  // namespace

Modes modes_of(const Value& value) {
  if (value.tag) return value.tag->modes;
  constexpr std::array by_type{Mode::logical, Mode::integer, Mode::single, Mode::real, Mode::complex};
  const Mode mode = by_type.at(static_cast<std::size_t>(value.type()));
  return only(mode == Mode::real && value.plain ? Mode::ordinary : mode);
}

Array tag_for(Mode mode) { return frontend::fixed(static_cast<int>(mode), i32); }

Array tag_of(const Value& value) { return value.tag ? value.tag->mode : tag_for(widest(modes_of(value))); }

Type storage_for(Modes modes) {
  const bool needs_doubles =
      widest(modes) == Mode::single && (has(modes, Mode::integer) || has(modes, Mode::ordinary));
  return needs_doubles ? Type::real : type_for(widest(modes));
}

Value tagged(const Array& a, Modes modes, const std::optional<Array>& tag) {
  Value value(a);
  value.plain = widest(modes) <= Mode::ordinary && UploadCache::is_open();
  if (!std::has_single_bit(modes)) value.tag.emplace(modes, tag.value());
  return value;
}

Value with_elements(const Value& model, const Array& a) { return tagged(a, modes_of(model), tag_of(model)); }

Value narrowed(const Value& value, Mode mode) {
  if (!value.tag) return value;
  const Modes modes = value.tag->modes;
  Modes left = modes & (2 * only(mode) - 1);
  if (left == 0 || mode == Mode::single) left |= only(mode);
  const Type type = mode == Mode::single ? Type::single : storage_for(left);
  const bool drops_imaginary = value.type() == Type::complex && type != Type::complex;
  Value result = coerce(drops_imaginary ? real(value.array) : value.array, type);
  result.plain = widest(left) <= Mode::ordinary;
  result.whole = value.whole;
  return result;
}

Array as_real(const Value& value) {
  if (!value.tag) return coerce(value.array, Type::real);
  return by_mode({value}, [](const Values& x) { return coerce(x[0].array, Type::real); }, Mode::real).array;
}

Value by_mode(const Values& operands, const std::function<Value(const Values&)>& operation, Mode least) {
  if (!UploadCache::is_open()) return operation(operands);
  const Modes modes = wider(widest_modes(operands), only(least));
  if (std::has_single_bit(modes)) return *run_in(widest(modes), std::nullopt, operands, operation);
  const Array tag = widest_tag(operands, modes);
  std::vector<Variant> variants;
  for (const Mode mode : std::views::reverse(all_modes)) {
    if (!has(modes, mode)) continue;
    const Array where =
        mode == Mode::real ? is_mode(tag, mode) || is_mode(tag, Mode::ordinary) : is_mode(tag, mode);
    if (mode == Mode::ordinary && !variants.empty() && variants.back().mode == Mode::real) {
      variants.push_back({mode, variants.back().result});
      variants.back().result.plain = true;
    } else if (std::optional<Value> result = run_in(mode, where, operands, operation)) {
      variants.push_back({mode, *result});
    }
  }
  return merged(variants, tag);
}

std::optional<Array> mode_is_taken() { return taken; }

Values joinable(const Values& parts) {
  Modes modes = widest_modes(parts);
  Array tag = widest_tag(parts, modes);
  const auto may_be_ordinary = [](const Value& part) { return has(modes_of(part), Mode::ordinary); };
  if (has(modes, Mode::single) && std::ranges::any_of(parts, may_be_ordinary)) {
    // Joining singles to doubles gives doubles.
    Array meets = frontend::fixed(0, boolean);
    for (const Value& part : parts) {
      meets = meets || is_mode(tag_of(part), Mode::ordinary);
      if (modes_of(part) == only(Mode::ordinary)) modes &= ~only(Mode::single);
    }
    tag = select(meets && is_mode(tag, Mode::single), tag_for(Mode::real), tag);
    modes |= only(Mode::real);
  }
  Values result;
  for (const Value& part : parts) result.push_back(converted(part.array, modes, tag));
  return result;
}

Value assignable(const Value& target, const Value& value) {
  const Modes own = modes_of(target);
  Modes given = modes_of(value);
  Array tag = tag_of(value);
  if (UploadCache::is_open() && has(given, Mode::single) && narrowest(own) <= Mode::ordinary) {
    // An ordinary vector takes a single as a double.
    const Array widens = is_mode(tag, Mode::single) && tag_of(target) <= tag_for(Mode::ordinary);
    tag = select(widens, tag_for(Mode::ordinary), tag);
    given = (given & ~only(Mode::single)) | only(Mode::ordinary);
  }
  return converted(value.array, wider(own, given), maximum(tag_of(target), tag));
}

Value either(const Array& test, const Value& yes, const Value& no) {
  const Values arms{adopting_single(yes, no), adopting_single(no, yes)};
  const auto picked = [&](const Array& a, const Array& b, Type type) {
    const Array result = select(test, stored_as(a, type), stored_as(b, type));
    return test.dtype() == boolean ? result : select(is_na(test), na_of(result.dtype()), result);
  };
  Modes modes = modes_of(arms[0]) | modes_of(arms[1]);
  const Array each =
      select(is_na(test), tag_for(Mode::logical), select(test, tag_of(arms[0]), tag_of(arms[1])));
  const std::optional<std::int64_t> length = known_length(each);

  if (!UploadCache::is_open()) {
    const auto widest_of_first = [&](std::int64_t count) {
      return static_cast<Mode>(max(reshape(each, {*length})(range(0, count))).item<int>());
    };
    // The first few elements usually settle it, which spares a pass over the rest.
    constexpr std::int64_t few = 64;
    Mode mode = length == 0 ? Mode::logical : widest_of_first(std::min(*length, few));
    if (length > few && type_for(mode) != type_for(widest(modes))) mode = widest_of_first(*length);
    const auto fitted = [mode](const Array& a) {
      return a.dtype() == c128 && mode != Mode::complex ? real(a) : a;
    };
    return picked(fitted(arms[0].array), fitted(arms[1].array), type_for(mode));
  }
  const bool can_be_empty = length.value_or(0) == 0;
  const Array tag =
      length == 1 ? flatten(each) : max(concatenate({flatten(each), tag_for(Mode::logical)}, 0));
  const bool may_pick_none = (can_be_empty || test.dtype() != boolean) && !has(modes, Mode::logical);
  if (may_pick_none && !assume(tag > tag_for(Mode::logical), "ifelse picks a value"))
    modes |= only(Mode::logical);
  return converted(picked(arms[0].array, arms[1].array, storage_for(modes)), modes, tag);
}

}  // namespace weft::r

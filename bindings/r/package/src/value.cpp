#include "value.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <tuple>

#include "plain.h"
#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/shape.h"

namespace weft::r {
namespace {

using frontend::arranged;
using frontend::fixed;

constexpr std::array type_names{"logical", "integer", "single", "double", "complex"};
constexpr std::array dtypes{i8, i32, f32, f64, c128};

/// R tells NA from other NaNs by the lower half of its bits.
constexpr std::uint64_t na_payload = 1954;
constexpr std::uint64_t quiet_nan = 0x7FF8'0000'0000'0000;
constexpr std::uint32_t single_na = 0x7FC0'0000 | na_payload;
constexpr std::uint32_t single_payload = 0x003F'FFFF;

Array to_integer(const Array& a) {
  const Array fits = abs(a) < fixed(0x1p31, a.dtype());
  return select(fits, cast(a, i32), na_of(i32));
}

/// But for those of rank 0.
bool have_one_shape(const Values& values) {
  Shape common;
  for (const Value& value : values) {
    Shape shape = value.array.shape();
    if (shape.empty()) continue;
    if (!common.empty() && shape != common) return false;
    common = std::move(shape);
  }
  return true;
}

}  // namespace

Type Value::type() const {
  const DType stored = array.dtype();
  if (stored == boolean) return Type::logical;
  return static_cast<Type>(std::ranges::find(dtypes, stored) - dtypes.begin());
}

Type type_named(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end()) throw Error(Code::type_mismatch, "there is no type " + std::string(name));
  return static_cast<Type>(found - type_names.begin());
}

const char* name_of(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

DType dtype_for(Type type) { return dtypes.at(static_cast<std::size_t>(type)); }

Type common_type(std::span<const Value> values) {
  Type widest = Type::logical;
  Type widest_array = Type::logical;
  for (const Value& value : values) {
    const Type type = value.type();
    widest = std::max(widest, type);
    if (!value.plain) widest_array = std::max(widest_array, type);
  }
  return widest == Type::real && widest_array == Type::single ? Type::single : widest;
}

std::string spell(double number) {
  if (std::isnan(number)) return "NA";
  if (std::isinf(number)) return number > 0 ? "Inf" : "-Inf";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 15).ptr};
}

float to_single(double number) {
  const bool is_na =
      std::isnan(number) && static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(number)) == na_payload;
  return is_na ? std::bit_cast<float>(single_na) : static_cast<float>(number);
}

double from_single(float number) {
  const bool is_na =
      std::isnan(number) && (std::bit_cast<std::uint32_t>(number) & single_payload) == na_payload;
  return is_na ? std::bit_cast<double>(quiet_nan | na_payload) : number;
}

Array na_of(DType type) {
  if (type == f32) return fixed(std::bit_cast<float>(single_na), f32);
  if (type == i8) return fixed(std::numeric_limits<std::int8_t>::min(), i8);
  if (type == i32) return fixed(std::numeric_limits<std::int32_t>::min(), i32);
  const Array na = fixed(std::bit_cast<double>(quiet_nan | na_payload), f64);
  return type == c128 ? make_complex(na, na) : na;
}

Array is_na(const Array& a) {
  if (a.dtype() == boolean) return a && fixed(0, boolean);
  return Value(a).type() <= Type::integer ? a == na_of(a.dtype()) : isnan(a);
}

Array is_na_proper(const Array& a) {
  if (a.dtype() == c128) return is_na_proper(real(a)) || is_na_proper(imag(a));
  if (a.dtype() == f32) {
    return isnan(a) && (frontend::reinterpret(a, u32) & fixed(single_payload, u32)) == fixed(na_payload, u32);
  }
  const Array low_half = frontend::reinterpret(a, u64) & fixed(0xFFFF'FFFF, u64);
  return isnan(a) && low_half == fixed(na_payload, u64);
}

Array coerce(const Array& a, Type type) {
  const Type from = Value(a).type();
  if (from == type) return a;
  const DType target = dtype_for(type);
  if (type == Type::logical) return unless_missing(is_na(a), cast(a, boolean));
  if (a.dtype() == boolean) return cast(a, target);
  if (from <= Type::integer) return select(is_na(a), na_of(target), cast(a, target));
  if (from == Type::complex) {
    throw Error(Code::type_mismatch, "this would discard the imaginary parts; use Re, Im or Mod");
  }
  if (type == Type::integer) return to_integer(a);
  if (from == Type::real && type == Type::complex) return cast(a, target);
  const DType part = type == Type::single ? f32 : f64;
  return cast(select(is_na_proper(a), na_of(part), cast(a, part)), target);
}

Array stored_as(const Array& a, Type type) { return cast(coerce(a, type), dtype_for(type)); }

Array is_true(const Array& a) { return a.dtype() == boolean ? a : cast(a, boolean) && !is_na(a); }

Array is_false(const Array& a) { return !a; }

Array unless_missing(const Array& missing, const Array& truth) {
  return select(missing, na_of(i8), cast(truth, i8));
}

std::optional<std::int64_t> known_length(const Array& a) {
  for (int axis = 0; frontend::is_symbolic(a) && axis < a.rank(); ++axis) {
    if (!frontend::known_extent(a, axis)) return std::nullopt;
  }
  return a.numel();
}

Array flatten(const Array& a) {
  if (known_length(a) == 1) return a.rank() == 0 ? a : reshape(a, {});
  return a.rank() == 1 ? a : reshape(a, {numel(a)});
}

std::vector<Array> extents_of(const Array& a) {
  std::vector<Array> extents;
  extents.reserve(static_cast<std::size_t>(a.rank()));
  for (int axis = 0; axis < a.rank(); ++axis) extents.push_back(extent(a, axis));
  return extents;
}

Array recycle(const Array& a, const std::vector<Array>& extents) {
  const Array source = flatten(a);
  if (source.rank() == 0) return arranged(source, extents);
  const Array filled = arranged(fixed(0, i8), extents);
  const auto have = known_length(source);
  const auto want = known_length(filled);
  if (have && want && *have == *want) return arranged(source, extents);
  if (have && want && *have > 0 && *want % *have == 0) {
    return arranged(broadcast_to(source, {*have, *want / *have}), extents);
  }
  return arranged(source(iota(numel(filled)) % numel(source)), extents);
}

Values conform(Values values) {
  if (!UploadCache::is_open() && have_one_shape(values)) return values;
  // An empty operand decides the shape, or else the longest, or of equals the first with dimensions.
  // Where a length is traced, only dimensions can tell which is the longest.
  const bool any_varies = std::ranges::any_of(values, [](const Value& x) { return !known_length(x.array); });
  const auto weight = [any_varies](const Value& value) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const std::int64_t length = known_length(value.array).value_or(most);
    const bool is_frame = any_varies && value.array.rank() > 1 && length != 1;
    return std::tuple(length == 0, is_frame, length, value.array.rank());
  };
  const Array model = std::ranges::max_element(values, {}, weight)->array;
  Values result;
  for (const Value& value : values) {
    const Array& a = value.array;
    const bool is_dynamic = !known_length(model) && a.rank() == model.rank();
    const bool is_column = a.rank() == 1 && known_length(a) && frontend::known_extent(model, 0) == a.numel();
    if (a.rank() == 0 || a.node() == model.node() || is_dynamic || is_column) {
      result.push_back(value);
      continue;
    }
    if (any_varies) {
      frontend::require(numel(model) % numel(a) == 0 && (numel(a) > 0 || numel(model) == 0),
                        {numel(a), numel(model)}, Code::size_mismatch, [](std::span<const double> sizes) {
                          return spell(sizes[0]) + " values cannot be recycled to " + spell(sizes[1]);
                        });
    }
    result.emplace_back(known_length(a) == 1 ? flatten(a) : recycle(a, extents_of(model)));
    result.back().plain = value.plain;
    result.back().tag = value.tag;
    result.back().whole = value.whole;
  }
  return result;
}

}  // namespace weft::r

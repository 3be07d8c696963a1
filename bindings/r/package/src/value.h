// R's types and missing values, in terms of Weft's.
//
// NA is kept in the data, as R does. In a double it is R's own NaN, in a single a NaN with the same payload,
// and in an integer the lowest i32. A logical is a bool array if it can hold no NA, and otherwise an i8 array
// in which NA is -128.
#pragma once
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "weft/frontend/arrays.h"
#include "weft/frontend/locals.h"

namespace weft::r {

namespace frontend = detail::frontend;

/// In the order in which they widen.
enum class Type : std::uint8_t { logical, integer, single, real, complex };

/// A type, with doubles told apart: an ordinary one, which came from R's own numbers, adopts the precision of
/// a single that it meets. Operands run in the widest of their modes. R/modes.R has the same order.
enum class Mode : std::uint8_t { logical, integer, ordinary, single, real, complex };
/// A bit for each mode.
using Modes = unsigned;

/// See modes.h.
struct Tag {
  Modes modes;
  Array mode;
};

/// What R would know of a traced value and Weft does not. R/modes.R explains them.
enum Taint : std::uint8_t { taint_names = 1, taint_axes = 2, taint_null = 4, taint_maybe_null = 8 };

struct Value {
  Value(Array values) : array(std::move(values)) {}

  Array array;
  /// It is an ordinary R vector, or in a kernel was computed from such.
  bool plain = false;
  /// If its mode depends on the element.
  std::optional<Tag> tag;
  unsigned taints = 0;
  /// Every element that is finite is a whole number.
  bool whole = false;
  /// The number, if it is one that the host knows.
  std::optional<double> number;
  /// Its elements, if they are evenly spaced. As a subscript it then needs no list.
  std::optional<frontend::Span> span;
  /// For a traced integer, the same as a double if it is not NA, in a form whose differences can be found.
  std::optional<Array> formula;
  /// If it was read from a local array of the kernel.
  std::optional<frontend::LocalRead> local;

  /// That local array, or null if there is none or `array` has been replaced since.
  [[nodiscard]] const frontend::Backing* backing() const {
    return local && local->node == array.node() ? &local->backing : nullptr;
  }
  [[nodiscard]] Type type() const;
  [[nodiscard]] bool is_whole() const { return whole || type() <= Type::integer; }
};
using Values = std::vector<Value>;

[[nodiscard]] Type type_named(std::string_view name);
[[nodiscard]] const char* name_of(Type type);
[[nodiscard]] DType dtype_for(Type type);
[[nodiscard]] Type common_type(std::span<const Value> values);

/// A number in a message.
[[nodiscard]] std::string spell(double number);

/// For the host, which holds singles as doubles.
[[nodiscard]] float to_single(double number);
[[nodiscard]] double from_single(float number);

[[nodiscard]] Array na_of(DType type);
/// As is.na, which is true of NaN too. It gives bools.
[[nodiscard]] Array is_na(const Array& a);
/// Where a floating array has NA itself.
[[nodiscard]] Array is_na_proper(const Array& a);
/// As as.integer and its like. A logical may come back in either form.
[[nodiscard]] Array coerce(const Array& a, Type type);
/// As coerce, but always of dtype_for(type).
[[nodiscard]] Array stored_as(const Array& a, Type type);
/// Where a value counts as TRUE, and as FALSE. Both give bools.
[[nodiscard]] Array is_true(const Array& a);
[[nodiscard]] Array is_false(const Array& a);
/// A logical from bools.
[[nodiscard]] Array unless_missing(const Array& missing, const Array& truth);

/// Empty if it depends on the element of a kernel.
[[nodiscard]] std::optional<std::int64_t> known_length(const Array& a);
/// With rank 0 for one element, and otherwise rank 1.
[[nodiscard]] Array flatten(const Array& a);
[[nodiscard]] std::vector<Array> extents_of(const Array& a);
/// Repeats or cuts `a` to fill a shape.
[[nodiscard]] Array recycle(const Array& a, const std::vector<Array>& extents);
/// Recycles operands until they broadcast as R would pair their elements.
[[nodiscard]] Values conform(Values values);

/// An operator, or a function such as pmin, on conforming operands.
[[nodiscard]] Value apply_binary(std::string_view name, const Value& left, const Value& right);
/// Whether apply_unary has this operator, or this function of the Math group.
[[nodiscard]] bool is_unary(std::string_view name);
[[nodiscard]] Value apply_unary(std::string_view name, const Value& value);

}  // namespace weft::r

// A MATLAB value: whole on a device, known to the host, or symbolic inside a kernel.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/node.h"

namespace weft::detail::frontend {}

namespace weft::matlab {

namespace frontend = detail::frontend;
using detail::Extent;
using detail::Extents;
using detail::NodePtr;
/// Where a number comes from: `fixed` for the program's text, `host` for a capture or an argument, and `data`
/// for an array.
using Origin = detail::Literal::Origin;

class Value;
using Values = std::vector<Value>;
struct Function;
using FunctionPtr = std::shared_ptr<const Function>;
struct Container;
struct Handle;
struct Numeric;
class Scope;
struct MaybeUnset;
struct Variant;

/// The row first, first + step, ... The bounds are real scalars of the row's type.
struct Progression {
  NodePtr first;
  NodePtr step;
  Extent count;
  /// The range's last bound, to which an element is clamped if rounding takes it further. It is null if that
  /// cannot happen.
  NodePtr limit{};
};

/// Immutable and cheap to copy. Unlike an Array, it may be assigned across traced regions.
class Value {
 public:
  enum class Kind : std::uint8_t {
    undefined,
    /// Numeric, logical or char.
    array,
    /// The subscript `:`.
    colon,
    cell,
    structure,
    handle,
    /// Something that cannot reach a device. It may be passed around; using it is an error.
    foreign,
    /// In a kernel, a value that differs in class between elements. See variants.h. Asking for its class,
    /// size or contents raises `unsupported`.
    variant,
  };

  Value() = default;
  /// Axes are added, or trailing ones of extent 1 dropped, to give MATLAB's shape.
  Value(const Array& array);

  /// What a gpuArray of this untraced node holds. See `to_device`.
  [[nodiscard]] static Value gpu_array(NodePtr node);
  /// A double.
  [[nodiscard]] static Value number(double value, Origin origin = Origin::fixed);
  /// A size or a position, as a double.
  [[nodiscard]] static Value number(const Extent& value);
  [[nodiscard]] static Value logical(bool value, Origin origin = Origin::fixed);
  [[nodiscard]] static Value text(std::string_view characters);
  /// The 0x0 double.
  [[nodiscard]] static Value empty();
  /// Elements in column-major order that never change. They are copied to a device only if it needs them.
  [[nodiscard]] static Value host(DType type, const Shape& shape, std::shared_ptr<const void> data,
                                  Origin origin = Origin::host);
  /// A small array that is held as one scalar for each element. They have one type, and `shape` is known.
  [[nodiscard]] static Value list(DType type, Extents shape, std::vector<NodePtr> elements);
  /// A row of doubles, such as `size` returns.
  [[nodiscard]] static Value row(const Extents& numbers);
  [[nodiscard]] static Value range(Progression progression);
  /// A double range whose length the host has already worked out. `last` is its final element.
  [[nodiscard]] static Value range(double first, double step, std::int64_t count, double last, Origin origin);
  [[nodiscard]] static Value colon();
  [[nodiscard]] static Value cell(const Shape& shape, Values items, Origin origin = Origin::fixed);
  /// `items` holds every field of the first element, then every field of the second, and so on.
  [[nodiscard]] static Value structure(const Shape& shape, std::vector<std::string> fields, Values items,
                                       Origin origin = Origin::fixed);
  [[nodiscard]] static Value handle(Handle handle);
  /// `description` is as in "sparse matrix" or "containers.Map".
  [[nodiscard]] static Value foreign(std::string description);

  /// The same u8 elements as characters.
  [[nodiscard]] Value as_char() const;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_defined() const { return kind_ != Kind::undefined; }
  [[nodiscard]] bool is_array() const { return kind_ == Kind::array; }
  [[nodiscard]] bool is_cell() const { return kind_ == Kind::cell; }
  [[nodiscard]] bool is_struct() const { return kind_ == Kind::structure; }
  [[nodiscard]] bool is_handle() const { return kind_ == Kind::handle; }
  [[nodiscard]] bool is_char() const { return is_char_; }
  /// As `class` gives it.
  [[nodiscard]] std::string class_name() const;

  /// Every kind of value has at least two axes. On the paths where a maybe-empty value is `[]`, `shape` is
  /// some shape without elements, such as 1x0, and only `exact_shape` is 0x0. See maybe_empty.h.
  [[nodiscard]] const Extents& shape() const;
  [[nodiscard]] Extents exact_shape() const;
  [[nodiscard]] Extent count() const { return detail::count_of(shape()); }
  /// Whether it is known to have one element, and known to have none.
  [[nodiscard]] bool is_scalar() const { return detail::is_single(shape()); }
  [[nodiscard]] bool is_empty() const;

  // These raise the user's error for a value of another kind.

  /// u8 for characters.
  [[nodiscard]] DType type() const;
  /// The elements, in `shape()`.
  [[nodiscard]] Array array() const;
  /// The element at a linear position that is in bounds, as a scalar. A known element is a literal.
  [[nodiscard]] Array element(std::int64_t position) const;
  [[nodiscard]] const Container& container() const;
  [[nodiscard]] const Handle& function() const;

  // For use inside src/matlab.

  explicit Value(Numeric&& numeric);
  explicit Value(const Numeric& numeric);
  explicit Value(Container container);
  /// Its kind is `undefined`.
  explicit Value(MaybeUnset maybe_unset);
  explicit Value(Variant variant);
  [[nodiscard]] const Numeric& numeric() const;
  /// These are null unless the value was made from such a struct.
  [[nodiscard]] const MaybeUnset* maybe_unset() const;
  [[nodiscard]] const Variant* variant() const;
  /// If this is a foreign value that stands for a variable whose paths could not be merged, adds the
  /// variable's name to its description.
  [[nodiscard]] Value named(std::string_view variable) const;
  /// Raises the error for using a value that is foreign or undefined.
  void require_usable() const;
  /// Whether this is the very same value as `other`, and not just an equal one.
  [[nodiscard]] bool is(const Value& other) const {
    return kind_ == other.kind_ && data_ == other.data_ && is_char_ == other.is_char_;
  }

 private:
  Value(Kind kind, std::shared_ptr<const void> data) : data_(std::move(data)), kind_(kind) {}
  /// Updates the depth of nesting for an item that lies this many levels inside this value.
  void enclose(const Value& part, int levels);

  std::shared_ptr<const void> data_;
  Kind kind_ = Kind::undefined;
  bool is_char_ = false;
  /// How many cells, structs and handles lie inside one another in it.
  std::uint16_t depth_ = 0;
};

/// A cell array, or a struct array. Its shape is known.
struct Container {
  bool is_struct = false;
  Extents shape;
  std::vector<std::string> fields;
  Values items;
};

struct Capture {
  std::string name;
  Value value;
};

struct Handle {
  /// Empty for an anonymous function.
  std::string name;
  /// Null for a function of the builtin table, or one that the host has and Weft lacks.
  FunctionPtr code{};
  /// What an anonymous function captured, or the variables that a nested one shares with its parents.
  std::vector<Capture> captures{};

  // The interpreter sets these in the handles that it makes.

  /// Where names are looked up, if the function has no scope of its own.
  const Scope* scope = nullptr;
  /// The serial number of the call whose variables a nested function shares.
  std::uint64_t parent_call = 0;
};

/// A Variant's value on the paths where its tag equals `number`. On other paths the elements are arbitrary,
/// but safe to read.
struct Case {
  int number = 0;
  Value value;
};

/// A value whose class differs between the paths through a kernel. See variants.h.
struct Variant {
  NodePtr tag;
  /// Two or more, in ascending order of their numbers. None is a variant, or undefined.
  std::vector<Case> cases;
  /// If set, the cases are scalars, and the case of class single always holds the value rounded to single,
  /// even when the tag names another. Arithmetic with a single then needs no branch.
  bool is_mirrored = false;
};

/// A variable or a field that only some paths through a kernel have set.
struct MaybeUnset {
  Value value;
  /// A logical scalar.
  NodePtr is_set;
};

}  // namespace weft::matlab

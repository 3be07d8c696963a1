// What a language tells the front-end layer about its values, so that the layer can merge them.
//
// The layer never looks inside a value. It asks the language's Rules which kind a value is of, takes it apart
// through them, carries the arrays in variables of the kernel, and has the Rules put a value together again.
// Like all of weft::detail, this may change with any release.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "weft/frontend/locals.h"

namespace weft {
template <class T, std::size_t Inline>
class SmallVector;
}  // namespace weft

namespace weft::detail {
class Extent;
using Extents = SmallVector<Extent, 4>;
}  // namespace weft::detail

namespace weft::detail::frontend {

/// A handle to one of the language's values.
struct Value {
  enum class Kind : std::uint8_t {
    /// The variable has not been assigned.
    unset,
    array,
    /// A fixed number of parts, which are merged one by one: a struct, a list, or a closure's captures.
    record,
    /// A tagged union of values of the other kinds.
    variant,
    /// Something that only the host can hold, such as a string in R.
    opaque,
    /// The result of a merge that failed. It may be passed on, but using it is the user's error.
    conflict,
  };

  template <class T>
  [[nodiscard]] const T& as() const {
    return *static_cast<const T*>(object.get());
  }

  Kind kind = Kind::unset;
  std::shared_ptr<const void> object{};
  /// A bool scalar, if only some paths have assigned the variable.
  NodePtr is_set{};
};
using Values = std::vector<Value>;

/// Facts about an array, as bits whose meaning the language chooses. A merged array has those of every path.
using Traits = std::uint32_t;

/// One path's array. The pointers are valid as long as its Value is.
struct ArrayInfo {
  /// Null for a placeholder, such as MATLAB's `[]`, whose shape should not widen that of the other paths.
  const Extents* shape = nullptr;
  /// A bool scalar, if it is a placeholder on some paths only. `shape` then holds on the others.
  NodePtr is_placeholder{};
  Traits traits = 0;
  const Backing* backing = nullptr;
  /// Its element type, if reading an element emits no code.
  std::optional<DType> free_elements{};
};

/// The kernel's types for a merged array.
struct ArrayFormat {
  DType element = f64;
  /// Of a scalar that travels with the elements, such as R's mode.
  std::optional<DType> tag{};
};

/// What the kernel's variables hold for a merged array.
struct MergedArray {
  Traits traits = 0;
  DType type = f64;
  /// Null if every path had a placeholder. A resizable axis has extent 0 here.
  const Extents* shape = nullptr;
  bool is_resizable = false;
  /// Either one scalar for each element, or the contents of a local array.
  std::vector<NodePtr> elements{};
  std::optional<LocalRead> local{};
  /// These two are null where they are not needed.
  NodePtr is_placeholder{};
  NodePtr tag{};
};

/// What a variant is where its tag equals `number`.
struct Case {
  int number = 0;
  Value value;
};

inline constexpr DType variant_tag_type = i32;

struct Variant {
  NodePtr tag;
  std::vector<Case> cases;
  /// The f32 case holds the value of whichever case is selected, rounded. See Rules::can_mirror.
  bool is_mirrored = false;
};

/// A `model` is the first value that reached a merge in some class. The Rules ignore `Value::is_set`.
class Rules {
 public:
  virtual ~Rules() = default;

  /// Whether one is a copy of the other.
  [[nodiscard]] virtual bool is_copy(const Value& a, const Value& b) const = 0;
  /// Whether they are equal for every element, and for all arguments of the kernel.
  [[nodiscard]] virtual bool is_same_constant(const Value& a, const Value& b) const = 0;
  /// The innermost traced region that a value depends on, or 0.
  [[nodiscard]] virtual std::uint64_t region_of(const Value& value) const = 0;
  /// Whether to give a value variables before a second path differs from it, which can save a trace.
  [[nodiscard]] virtual bool carries_eagerly(const Value& value, bool in_loop, bool maybe_unset) const = 0;
  /// Whether two arrays, or two records, can share variables. If not, they become cases of a variant.
  [[nodiscard]] virtual bool accepts(const Value& model, const Value& value) const = 0;

  // Arrays.

  [[nodiscard]] virtual ArrayInfo inspect(const Value& model, const Value& value) const = 0;
  [[nodiscard]] virtual ArrayFormat format(const Value& model, Traits traits) const = 0;
  /// An array of fixed shape is carried as scalars, up to this many.
  [[nodiscard]] virtual std::int64_t max_scalars() const { return 1; }
  [[nodiscard]] virtual Array elements(const Value& value, DType type) const = 0;
  [[nodiscard]] virtual Array element(const Value& value, std::int64_t position, DType type) const = 0;
  [[nodiscard]] virtual Array tag(const Value& value) const = 0;
  [[nodiscard]] virtual Value make_array(const Value& model, const MergedArray& merged) const = 0;

  // Records.

  [[nodiscard]] virtual std::size_t part_count(const Value& model) const = 0;
  /// The part of any record that corresponds to part `k` of the model. Unset if there is none.
  [[nodiscard]] virtual Value part(const Value& model, const Value& record, std::size_t k) const = 0;
  /// The model, with any parts that only `record` has added at its end.
  [[nodiscard]] virtual Value extended(const Value& model, const Value& /*record*/) const { return model; }
  [[nodiscard]] virtual Value make_record(const Value& model, const Values& parts) const = 0;

  // Variants.

  [[nodiscard]] virtual Variant cases_of(const Value& variant) const = 0;
  /// The tag for a case that comes at `position` among the others. No two cases may get the same.
  [[nodiscard]] virtual int case_number(const Value& value, std::size_t position) const = 0;
  /// A conflict, if a variant with these cases may not gain one for `value`.
  [[nodiscard]] virtual std::optional<Value> refuse_case(const Values& models, const Value& value) const = 0;
  /// There are two cases or more.
  [[nodiscard]] virtual Value make_variant(const Variant& variant) const = 0;
  /// If all cases are scalars of such types, and one is f32, every path stores `mirror(value)` in that one.
  /// An operation that would round its operand to f32 then need not test the tag.
  [[nodiscard]] virtual bool can_mirror(DType /*type*/) const { return false; }
  [[nodiscard]] virtual Value mirror(const Value& value) const { return value; }
};

// For implementing Rules without the private headers.

[[nodiscard]] const Extents& shape_of(const NodePtr& array);
[[nodiscard]] std::uint64_t region_of(const Array& array);

/// The tag that is `to[k]` where `tag` is `from[k]`. A single case needs no `tag`.
[[nodiscard]] Array renumbered(const NodePtr& tag, std::span<const int> from, std::span<const int> to);

}  // namespace weft::detail::frontend

// How a numeric Value is held.
//
// The general form is a node of the lazy array graph, whose elements the host cannot see. Three other forms
// keep what the host knows: a *list* of scalars for a small array such as `[a b c]` or `size(x)`, a pointer
// to host data, and a range. So `zeros(size(x))` has a known shape, and `x(2:n)` needs no array of
// subscripts.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "array/variable.h"
#include "matlab/values/value.h"
#include "weft/frontend/locals.h"

namespace weft::matlab {

/// An array whose size follows from the program's text is held as a list if it has at most this many
/// elements.
inline constexpr std::int64_t max_listed = 16;

/// Describes a variable that is `[]` on some paths through a kernel. See maybe_empty.h.
struct MaybeEmpty {
  /// A logical scalar that holds on those paths.
  NodePtr when;
  /// Its shape on the other paths.
  Extents otherwise;
};

/// What inspecting a stored array has shown.
struct Facts {
  /// The array's own shape; or for a list such as `ndgrid`'s result with `(:)`, that of the grid that it
  /// flattens.
  std::vector<std::int64_t> extents{};
  /// If not empty, every element is `base` plus its position along each axis times that axis's stride.
  std::vector<std::int64_t> strides{};
  std::int64_t base = 0;
};

struct Numeric {
  DType type = f64;
  Extents shape{};

  // Unless the array is empty, at least one of these four forms is present. A scalar always has a node, which
  // may have any rank.
  mutable NodePtr node{};
  std::vector<NodePtr> elements{};
  std::shared_ptr<const void> host{};
  std::optional<Progression> range{};

  Origin origin = Origin::host;
  /// It is a gpuArray, which the host treats as unknown even if it is a range.
  bool on_device = false;
  /// Null, or a logical scalar that holds where the value counts as complex even with no imaginary part. See
  /// narrowing.h.
  NodePtr stays_complex{};
  std::optional<MaybeEmpty> maybe_empty{};
  /// If it was read from a local array of the kernel, which an assignment may then update in place.
  std::optional<frontend::Backing> backing{};
  mutable std::optional<Facts> facts{};
  /// Once it has been a subscript of a whole array: its elements less 1, as a checked vector of i64, and
  /// whether they are known to differ.
  mutable NodePtr positions{};
  mutable bool are_distinct = false;
};

[[nodiscard]] inline bool is_literal(const NodePtr& node) {
  return node->form == detail::Node::Form::literal;
}
[[nodiscard]] Array all_zeros(DType type, const Extents& shape);
[[nodiscard]] const Extents& scalar_shape();
/// Gives a shape MATLAB's form: at least two axes, and no further trailing ones that are known to be 1.
[[nodiscard]] Extents normalized(Extents shape);
/// The axis of a shape whose other extents are all known to be 1.
[[nodiscard]] std::optional<std::size_t> vector_axis(const Extents& shape);
/// Whether an array of this shape can be a list: the shape is fixed, and has from 1 to max_listed elements.
[[nodiscard]] bool is_listable(const Extents& shape);
/// Whether each element is available as a scalar without emitting any code.
[[nodiscard]] bool is_listed(const Value& a);
/// Whether a value is known to be `[]`, as opposed to 1x0 or another empty shape.
[[nodiscard]] bool is_0x0(const Value& a);

/// The linear position in `source` of an element of a shape that it broadcasts to. Both are known.
[[nodiscard]] std::int64_t broadcast_source(const Extents& source, const Extents& shape,
                                            std::int64_t position);

/// As `array()`, but a scalar may have any rank.
[[nodiscard]] Array operand(const Value& a);
/// Whether a range's step is a literal 1 in the program's text.
[[nodiscard]] bool is_unit(const Array& step);
/// The element of a range at i64 positions.
[[nodiscard]] Array element_of(const Progression& range, const Array& positions);
/// The contents of a local array.
[[nodiscard]] Value backed_by(const frontend::LocalRead& read);
/// An array of these scalars, which have one type. `shape` is known.
[[nodiscard]] Value collect(DType type, const Extents& shape, std::vector<NodePtr> elements);
[[nodiscard]] std::vector<NodePtr> elements_of(const Value& a);
/// `a`, as characters if `model` is.
[[nodiscard]] inline Value like(const Value& model, const Value& a) {
  return model.is_char() ? a.as_char() : a;
}
/// Gives an array or a container another shape with as many elements. It keeps its class, and what the host
/// knows of the elements.
[[nodiscard]] Value reshaped(const Value& a, Extents shape);
/// Returns text such as "2x3", with a question mark for each traced extent.
[[nodiscard]] std::string size_text(const Extents& shape);
/// The value that a gpuArray holds: `a`, bound to the current device unless it has one. Host data is copied,
/// and a range stays symbolic. Keep the Value itself, which remembers what is learned about the elements.
[[nodiscard]] Value to_device(const Value& a);
/// Prepares a value to be read several times. A traced array whose elements are costly to compute is stored.
[[nodiscard]] Value ready_for_reuse(const Value& a);
/// The innermost traced region that a value depends on, or 0.
[[nodiscard]] std::uint64_t region_of(const Value& a);

}  // namespace weft::matlab

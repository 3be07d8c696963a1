// How a numeric Value is held. Several forms let the host keep what it knows of the elements.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "array/variable.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// Arrays whose size is in the program's text are kept element by element, up to this many.
inline constexpr std::int64_t max_listed = 16;

/// For a kernel's variable that is `[]` on some paths.
struct MaybeEmpty {
  /// A logical scalar.
  NodePtr when;
  /// Its shape on the other paths.
  Extents otherwise;
};

/// The local array that held a value when it was read. Until that changes, it can be updated in place.
struct LocalStorage {
  std::shared_ptr<detail::Variable> variable;
  std::size_t rank = 0;
  std::uint32_t resizable = 0;
  /// The length of Session::writes at that time.
  std::size_t stamp = 0;
};

/// What a look at a stored array of floats has found.
struct Facts {
  /// The elements seen are whole numbers that fit 32 bits.
  bool whole = false;
  /// If not empty, every element is `base` plus its position along each axis times that axis's stride.
  std::vector<std::int64_t> strides{};
  std::int64_t base = 0;
};

struct Numeric {
  DType type = f64;
  Extents shape{};

  // Unless it is empty, one or more of these four forms is present. A scalar has a node, of any rank.
  mutable NodePtr node{};
  std::vector<NodePtr> elements{};
  std::shared_ptr<const void> host{};
  std::optional<Progression> range{};

  Origin origin = Origin::host;
  /// It is a gpuArray, which the host treats as unknown even if it is a range.
  bool on_device = false;
  /// Null, or a logical scalar: it is complex even if it has no imaginary part. See narrowing.h.
  NodePtr stays_complex{};
  std::optional<MaybeEmpty> maybe_empty{};
  std::optional<LocalStorage> storage{};
  mutable std::optional<Facts> facts{};
};

[[nodiscard]] inline bool is_literal(const NodePtr& node) {
  return node->form == detail::Node::Form::literal;
}
[[nodiscard]] Array all_zeros(DType type, const Extents& shape);
[[nodiscard]] const Extents& scalar_shape();
/// At least two axes, and no trailing one that is known to be 1.
[[nodiscard]] Extents normalized(Extents shape);
/// Whether a shape is in the program's text, and has from 1 to max_listed elements.
[[nodiscard]] bool is_listable(const Extents& shape);
/// Whether each element can be had without emitting code.
[[nodiscard]] bool is_listed(const Value& a);
/// Whether it is known to be 0x0.
[[nodiscard]] bool is_0x0(const Value& a);

/// The linear position in `source` of an element of a shape that it broadcasts to. Both are known.
[[nodiscard]] std::int64_t broadcast_source(const Extents& source, const Extents& shape,
                                            std::int64_t position);

/// As `array()`, but a scalar may have any rank.
[[nodiscard]] Array operand(const Value& a);
/// Whether a range's step is a 1 in the program's text.
[[nodiscard]] bool is_unit(const Array& step);
/// The element of a range at i64 positions.
[[nodiscard]] Array element_of(const Progression& range, const Array& positions);
/// An array of these scalars, which have one type. `shape` is known.
[[nodiscard]] Value collect(DType type, const Extents& shape, std::vector<NodePtr> elements);
[[nodiscard]] std::vector<NodePtr> elements_of(const Value& a);
/// `a`, as characters if `model` is.
[[nodiscard]] inline Value like(const Value& model, const Value& a) {
  return model.is_char() ? a.as_char() : a;
}
/// The same elements in a shape with as many, keeping what the host knows of them, and char. Also for cells.
[[nodiscard]] Value reshaped(const Value& a, Extents shape);
/// "2x3", with a question mark for each traced extent.
[[nodiscard]] std::string size_text(const Extents& shape);
/// The value that a gpuArray holds: `a`, bound to the current device unless it has one. Host data is copied,
/// and a range stays symbolic. Keep the Value itself, which remembers what is learned about the elements.
[[nodiscard]] Value to_device(const Value& a);
/// The same value, computed once if it is a traced array that is costly to compute at each use.
[[nodiscard]] Value ready_for_reuse(const Value& a);
/// The innermost traced region that a value depends on, or 0.
[[nodiscard]] std::uint64_t region_of(const Value& a);

}  // namespace weft::matlab

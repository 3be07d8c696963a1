// What all the values that a variable has at a merge have in common.
#pragma once
#include <cstdint>
#include <vector>

#include "array/extent.h"
#include "weft/frontend/rules.h"

namespace weft::detail::frontend {

/// The merge that a layout belongs to.
struct MergeSite {
  const Rules& rules;
  /// The region in which the paths meet. Values made in later ones must be carried out of them.
  std::uint64_t outer;
  bool is_loop;
};

/// A lattice: absorbing values only ever widens it.
struct Layout {
  enum class Form : std::uint8_t {
    unseen,
    /// Every path has `model`, so nothing needs carrying.
    constant,
    /// An array that `model` accepts.
    array,
    /// Like `model`, with one of `parts` for each of its parts.
    record,
    /// One of `parts`, each of which is a constant, an array or a record.
    variant,
    /// The paths cannot be merged, and `model` says why.
    conflict,
  };

  /// Takes in one path's value. Returns whether the code traced so far is no longer valid.
  bool absorb(const MergeSite& site, const Value& value);
  /// Drops what was only true of an earlier trace of the same region. `entry` is the value before it now.
  void renew(const MergeSite& site, const Value& entry);

  /// The first of a variant's parts that can hold a value that is no variant, or else their number.
  [[nodiscard]] std::size_t part_number(const Rules& rules, const Value& value) const;
  /// The case of `value` that fits this layout's model. Unset if there is none, or if `value` may be unset.
  [[nodiscard]] Value own_case(const Rules& rules, const Value& value) const;
  /// What `value`, which may be of any kind, has for one of the parts. Unset if nothing.
  [[nodiscard]] Value part_of(const Rules& rules, const Value& value, std::size_t part) const;

  [[nodiscard]] bool has_conflict() const;
  /// How many records deep it goes.
  [[nodiscard]] int nesting() const;
  /// Whether an array is carried as one scalar for each element, and not in a local array.
  [[nodiscard]] bool is_in_scalars(const Rules& rules) const;

  Form form = Form::unseen;
  Value model{};
  bool maybe_unset = false;
  /// The constant is a value of the kernel, and so has no meaning in a later trace.
  bool is_traced = false;
  /// The constant comes from an earlier trace, and the first value to arrive replaces it.
  bool is_guess = false;
  std::vector<Layout> parts{};

  // For an array.

  Traits traits = 0;
  /// False as long as only placeholders have arrived.
  bool has_shape = false;
  Extents shape{};
  /// Bit k is set if the extent of axis k differs between paths. It is then 0 in `shape`.
  std::uint32_t resizable = 0;
  bool maybe_placeholder = false;
  bool written_in_place = false;
};

/// The cases of a value, which is its own only one unless it is a variant.
[[nodiscard]] Variant cases_of(const Rules& rules, const Value& value);
/// The value on the paths that have set it.
[[nodiscard]] inline Value where_set(const Value& value) { return {value.kind, value.object}; }

}  // namespace weft::detail::frontend

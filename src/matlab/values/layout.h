// What all the values that a variable has where paths meet have in common.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

/// A lattice: absorbing values only ever widens it, so tracing a loop until nothing changes comes to an end.
struct Layout {
  enum class Form : std::uint8_t {
    unseen,
    /// Every path has `model`, so nothing needs carrying.
    constant,
    /// Of the class of `model`.
    array,
    /// Like `model`, with one of `parts` for each item.
    container,
    /// The function of `model`, with one of `parts` for each capture.
    handle,
    /// One of `parts`, each of which has one of the four forms above.
    variant,
    /// The paths cannot be merged. `model` is a foreign value that says why.
    conflict,
  };

  /// Takes in one path's value. `outer` is the region in which the paths meet. Returns whether that
  /// changed what has to be carried.
  bool absorb(const Value& value, std::uint64_t outer);
  /// Drops what was only true of an earlier trace of the same code. `entry` is the value before it now.
  void renew(const Value& entry);

  /// Whether a value that is no variant has the class, or the function, or the size and fields of `model`.
  [[nodiscard]] bool accepts(const Value& value) const;
  /// The first of a variant's parts that accepts it, or their number.
  [[nodiscard]] std::size_t part_number(const Value& value) const;
  /// The case of `value` that it accepts, if any.
  [[nodiscard]] Value own_case(const Value& value) const;
  /// What `value`, which may be of any kind, has for one of the parts. Undefined if nothing.
  [[nodiscard]] Value part_of(const Value& value, std::size_t part) const;

  [[nodiscard]] bool has_conflict() const;
  /// How many handles and containers deep it goes, and how many cases its variants have in all.
  [[nodiscard]] int nesting() const;
  [[nodiscard]] std::size_t case_count() const;
  /// Whether an array is held as one scalar for each element.
  [[nodiscard]] bool is_in_registers() const;

  Form form = Form::unseen;
  Value model{};
  bool maybe_unset = false;
  std::vector<Layout> parts{};

  // For an array. `shape` is empty until a value other than `[]` has been seen.
  DType type = f64;
  Extents shape{};
  std::uint32_t resizable = 0;
  bool maybe_empty = false;
  bool may_stay_complex = false;
  bool written_in_place = false;
};

}  // namespace weft::matlab

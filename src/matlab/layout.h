// What all the values that a variable has where paths meet have in common.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "matlab/value.h"

namespace weft::matlab {

/// A lattice: absorbing values only ever widens it, so tracing a loop until nothing changes comes to an end.
struct Layout {
  enum class Form : std::uint8_t {
    unseen,
    /// Every path has `model`, so nothing needs carrying.
    constant,
    array,
    /// Like `model`, with one of `parts` for each item.
    container,
    /// One of `functions`. Each has a part, which is for a cell array of its captures.
    handle,
    /// The paths cannot be merged. `model` is a foreign value that says why.
    conflict,
  };

  /// Takes in one path's value. `outer` is the region in which the paths meet. Returns whether that
  /// changed what has to be carried.
  bool absorb(const Value& value, std::uint64_t outer);
  /// Drops what was only true of an earlier trace of the same code. `entry` is the value before it now.
  void renew(const Value& entry);

  [[nodiscard]] bool has_conflict() const;
  /// How many handles deep its captures go.
  [[nodiscard]] int handle_depth() const;
  /// Whether an array is held as one scalar for each element.
  [[nodiscard]] bool is_in_registers() const;
  /// Which of `functions` a handle is, or their number.
  [[nodiscard]] std::size_t function_number(const Handle& handle) const;

  Form form = Form::unseen;
  Value model{};
  bool maybe_unset = false;
  std::vector<Layout> parts{};
  Values functions{};

  // For an array. `shape` is empty until a value other than `[]` has been seen.
  DType type = f64;
  bool is_char = false;
  Extents shape{};
  std::uint32_t resizable = 0;
  bool maybe_blank = false;
  bool maybe_double_blank = false;
  bool maybe_logical = false;
  bool written_in_place = false;
};

/// The item of a struct for one of a layout's parts, which is undefined if it lacks that field.
[[nodiscard]] Value item_for(const Container& model, const Container& value, std::size_t part);
[[nodiscard]] Value captures_of(const Handle& handle);
/// The functions that a handle may be.
[[nodiscard]] Values choices_of(const Value& handle);

}  // namespace weft::matlab

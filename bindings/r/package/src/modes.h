// Values whose type depends on the element.
//
// After `k <- 0L; if (v > 0) k <- 0.5`, k is an integer for some elements and a double for others, and
// `k %/% 0L` is NA for the first and Inf for the second. Such a value is stored in a type that holds all of
// its modes exactly, and carries a tag that says which it has. An operation is traced once for each mode that
// it could run in, and the tag selects the result. Tags that nothing reads are dead code.
#pragma once
#include <functional>

#include "value.h"

namespace weft::r {

[[nodiscard]] constexpr Modes only(Mode mode) { return 1U << static_cast<unsigned>(mode); }
[[nodiscard]] Modes modes_of(const Value& value);
/// The mode as an integer of rank 0.
[[nodiscard]] Array tag_of(const Value& value);
[[nodiscard]] Array tag_for(Mode mode);
/// The narrowest type that holds every one of the modes.
[[nodiscard]] Type storage_for(Modes modes);
/// `tag` is only needed if there are several modes.
[[nodiscard]] Value tagged(const Array& a, Modes modes, const std::optional<Array>& tag = {});
/// Other elements, with the mode of `model`.
[[nodiscard]] Value with_elements(const Value& model, const Array& a);
/// The value as the elements of this mode, or a narrower one, have it.
[[nodiscard]] Value narrowed(const Value& value, Mode mode);
/// As doubles, for a size or a bound.
[[nodiscard]] Array as_real(const Value& value);

/// Applies an operation that runs in the widest mode of its operands, and at least in `least`.
[[nodiscard]] Value by_mode(const Values& operands, const std::function<Value(const Values&)>& operation,
                            Mode least = Mode::logical);
/// Inside `by_mode`, whether the element has the mode that is being traced.
[[nodiscard]] std::optional<Array> mode_is_taken();

/// The parts of a concatenation, converted to its mode.
[[nodiscard]] Values joinable(const Values& parts);
/// `value`, converted to the mode that `target` has after `target[i] <- value`.
[[nodiscard]] Value assignable(const Value& target, const Value& value);
/// As ifelse, whose mode is the widest of those that the test picks. The operands conform.
[[nodiscard]] Value either(const Array& test, const Value& yes, const Value& no);

}  // namespace weft::r

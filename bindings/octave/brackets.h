// Brackets, horzcat, vertcat and cat.
#pragma once

namespace weft::binding {

void take_over_concatenation();

/// Ends any brackets in progress. Octave asks whether a value is defined as soon as it has evaluated it.
void forget_bracket_rows();

/// Raises the error of brackets whose result has not been looked at, as cellfun does not look at what it
/// collects in a cell array.
void raise_bracket_error();

}  // namespace weft::binding

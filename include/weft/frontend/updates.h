// Changing an array in place, for a language's package. Like all of weft::detail, it may change with any
// release.
#pragma once
#include "weft/frontend/arrays.h"

namespace weft::detail::frontend {

/// As `a = replaced(a, choices, value)`, but in place if nothing else refers to the elements of `a`. Nothing
/// may be symbolic, and the write happens at once even while a function is being traced.
void replace(Array& a, std::span<const Choice> choices, const Array& value);

}  // namespace weft::detail::frontend

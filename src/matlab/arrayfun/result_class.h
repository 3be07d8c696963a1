// The class of what arrayfun and cellfun return, where the elements' results differ in class.
//
// Octave makes an array of the first result's class, and assigns the others into it. So 2.5 after int8(1)
// becomes 3, and only a value that indexed assignment widens the array for, such as a single after a logical,
// changes the class.
#pragma once
#include <cstddef>

#include "matlab/interpreter/dispatcher.h"

namespace weft::matlab {

/// Converts a scalar as Octave would when storing it in an array whose first element is `first`. `first` is
/// not a variant.
[[nodiscard]] Value stored_after(Dispatcher& dispatcher, const Value& first, const Value& scalar);

/// Converts one element's scalar result for the output of a kernel. The output has one type, so the trace
/// assumes a class for the first element, and the element for which `is_first` holds checks it.
[[nodiscard]] Value in_class_of_first(Dispatcher& dispatcher, const Value& result, const Array& is_first,
                                      std::size_t output);

}  // namespace weft::matlab

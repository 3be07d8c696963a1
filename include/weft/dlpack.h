// Exchanging arrays through DLPack. Element (i, j) is the same element on both sides, whatever the layout.
#pragma once
#include <dlpack/dlpack.h>

#include "weft/array.h"

namespace weft {

/// A finished tensor with column-major strides, whose receiver may write to it and must call its deleter.
/// So it shares memory with no array: it is a copy, unless `a` is the only array with these elements, as the
/// result of an expression or of `std::move` may be.
[[nodiscard]] DLManagedTensor* to_dlpack(Array a,
                                         std::source_location where = std::source_location::current());

/// An array that shares the tensor's memory, with any strides, and never writes to it. Nothing else may
/// write to it until Weft calls the tensor's deleter. If this throws, the tensor is still the caller's.
[[nodiscard]] Array from_dlpack(DLManagedTensor* tensor,
                                std::source_location where = std::source_location::current());

/// A finished copy, for a tensor that its producer keeps and may change.
[[nodiscard]] Array from_dlpack(const DLTensor& tensor,
                                std::source_location where = std::source_location::current());

}  // namespace weft

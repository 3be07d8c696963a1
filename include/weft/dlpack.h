// Exchanging arrays through DLPack. Element (i, j) is the same element on both sides, whatever the layout.
#pragma once
#include <dlpack/dlpack.h>

#include "weft/array.h"

// DLPack 1's tensor, which older headers lack.
struct DLManagedTensorVersioned;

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

/// As to_dlpack, in DLPack 1's form.
[[nodiscard]] DLManagedTensorVersioned* to_dlpack_versioned(
    Array a, std::source_location where = std::source_location::current());

/// Likewise, but it shares the array's memory and has the read-only flag. It keeps its values if `a` is
/// assigned to.
[[nodiscard]] DLManagedTensorVersioned* to_dlpack_read_only(
    const Array& a, std::source_location where = std::source_location::current());

/// As from_dlpack, so the tensor may be read-only. Its major version must be 1.
[[nodiscard]] Array from_dlpack_versioned(DLManagedTensorVersioned* tensor,
                                          std::source_location where = std::source_location::current());

}  // namespace weft

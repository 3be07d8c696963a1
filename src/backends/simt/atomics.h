#pragma once
#include <string>

#include "ir/op.h"

namespace weft::simt {

/// The function `NAME(buffer, index, value)`, which atomically combines a value with a buffer's element.
[[nodiscard]] std::string atomic_name(ir::Op combine, DType type);
/// Types of 8 and 16 bits swap the whole word around them, so buffers must be padded to whole words.
[[nodiscard]] std::string atomic_definition(ir::Op combine, DType type);

}  // namespace weft::simt

// Stored numbers that turn out to be regular subscripts, such as ndgrid's. A kernel that knows them to be a
// function of the element's position needs fewer checks, and reads its captures contiguously.
#pragma once
#include "ir/kernel.h"
#include "matlab/values/numeric.h"

namespace weft::matlab {

/// Whether an argument has not been looked at yet, and that costs little beside a kernel over so many
/// elements.
[[nodiscard]] bool is_worth_inspecting(const Value& a, std::int64_t elements, const ir::Kernel& kernel);
/// Whether a kernel makes a subscript or an integer from the value of an instruction.
[[nodiscard]] bool becomes_integer(const ir::Kernel& kernel, ir::Value value);
/// Reads the array from its device for as long as it may be affine, and remembers what it finds.
void inspect(const Value& a);
/// The elements, computed from their positions if they have been found to be affine.
[[nodiscard]] Array best_form(const Value& a);

}  // namespace weft::matlab

// Exact results of logarithms, roots and powers, whatever the vendor's routines give.
//
// A routine may be a few units off in the last place, so that log10(1e7) exceeds 7 and its ceiling is 8. Such
// a result gives itself away: it lies next to a number with few significant bits. It is then corrected in
// double-word arithmetic (Dekker, 1971), which needs no wider type.
#pragma once
#include <string>

#include "ir/kernel.h"

namespace weft::simt {

/// The name by which kernels call a math function.
[[nodiscard]] std::string routine_name(ir::Op op, DType type);
/// The definitions of those that the kernel calls and the language lacks.
[[nodiscard]] std::string routine_definitions(const ir::Kernel& kernel);

}  // namespace weft::simt

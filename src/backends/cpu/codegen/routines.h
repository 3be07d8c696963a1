// The library routines that kernels call.
#pragma once
#include <string>

#include "ir/op.h"
#include "schedule/cpu/target.h"

namespace weft::cpu {

struct Routine {
  std::string name;
  /// 0 if it takes scalars.
  unsigned lanes = 0;
};

/// A routine for a math function that is within 4 ULP, and in which no lane's result depends on another.
[[nodiscard]] Routine routine_for(const Target& target, ir::Op op, DType type);

/// A scalar routine that rounds correctly in the cases of ir/exact_cases.h.
[[nodiscard]] std::string rounding_routine_for(ir::Op op, DType type);

/// The address of such a routine, or of a C library function that LLVM calls. Null if there is none.
[[nodiscard]] void* find_routine(const std::string& name);

}  // namespace weft::cpu

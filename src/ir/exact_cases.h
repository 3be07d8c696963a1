#pragma once
#include "ir/op.h"

namespace weft::ir {

/// Whether a math function has many arguments, such as log10(1e7) or cbrt(27), whose result is exact and
/// which a library's routine may miss. Every back end must give those results.
constexpr bool has_exact_cases(Op op) {
  return op == Op::exp2 || op == Op::log2 || op == Op::log10 || op == Op::cbrt || op == Op::hypot ||
         op == Op::pow;
}

}  // namespace weft::ir

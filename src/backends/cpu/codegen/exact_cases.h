// Exact results of logarithms, roots and powers.
//
// A vector routine may be a few units off in the last place, so that log10(1e7) exceeds 7 and its ceiling is
// 8. Such a result gives itself away: it lies next to a number with few significant bits. Those lanes, which
// are rare in other data, are computed again by a scalar routine that rounds correctly.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

/// `result`, which is the vector routine's for these operands, with its exact cases put right.
[[nodiscard]] Pack with_exact_cases(Group& group, ir::Op op, const std::vector<Pack>& operands,
                                    const Pack& result);

}  // namespace weft::cpu

// The last steps of a long fold, on a device whose memory is the host's. They are too short to repay a
// launch.
#pragma once
#include "array/node.h"
#include "ir/op.h"

namespace weft::detail {

/// Combines partial results pairwise, as ir/sum_order.h says, and overwrites them. They are laid out as
/// {before, count, after}. A single result is a literal, so that arithmetic and tests on it need no kernel.
[[nodiscard]] Array combine_on_host(ir::Op combine, DType type, runtime::Buffer& partials,
                                    std::int64_t before, std::int64_t count, const Extents& result);

/// An untraced array of one element, computed now and read by the host.
[[nodiscard]] Array as_literal(const Array& a);

}  // namespace weft::detail

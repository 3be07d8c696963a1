// `a(m) = f(a(m), b(m))` as `a = select(m, f(a, b), a)`, which needs no gather and no scatter, and stays
// lazy.
#pragma once
#include "ops/pick.h"

namespace weft::detail {

/// The untraced target's values after `value` is written through the picks. It is null unless they are one
/// mask that selects a good part of the target, and `value` is element-wise work on scalars and on what that
/// mask selects.
[[nodiscard]] NodePtr blend_masked_update(const NodePtr& target, const Picks& picks, const NodePtr& value);

}  // namespace weft::detail

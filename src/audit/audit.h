// The audit, for front ends.
#pragma once
#include "array/operation.h"
#include "weft/audit.h"

namespace weft::auditing {

/// `operation` names the audit in errors. The report numbers elements from `index_base`.
[[nodiscard]] AuditResult run_audit(const detail::Operation& operation, const std::function<Array()>& f,
                                    const std::optional<Array>& other, const AuditOptions& options,
                                    std::int64_t index_base);

}  // namespace weft::auditing

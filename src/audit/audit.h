// The audit: how many digits of a result survive rounding, and whether another result differs from it by
// more.
//
// It runs the user's function many times, each time with the rounding changed (rewrite.h). The words used
// here:
//
//   plain result   that of a run with nothing changed
//   noise          random changes to the last bits of inexact results, or of inputs; also their effect
//   narrowing      rounding doubles to single precision, to see whether the other program did so
//   decoy          a control for narrowing: errors of the same size, but unrelated to single precision
//   step           one kind of operation on one source line
//   gap            each element's distance between the plain result and the other result
//
// measure.h finds the digits and the step that loses the most, judge.h the verdict, and report.h the words.
#pragma once
#include "array/operation.h"
#include "weft/audit.h"

namespace weft::auditing {

/// `operation` names the audit in errors. The report numbers elements from `index_base`.
[[nodiscard]] AuditResult run_audit(const detail::Operation& operation, const std::function<Array()>& f,
                                    const std::optional<Array>& other, const AuditOptions& options,
                                    std::int64_t index_base);

}  // namespace weft::auditing

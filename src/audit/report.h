// The paragraph that an audit prints.
#pragma once
#include <optional>
#include <string>

#include "audit/element_names.h"
#include "audit/judge.h"

namespace weft::auditing {

/// "subtraction at model.cpp:12".
[[nodiscard]] std::string describe(const Step& step);

/// How many digits the result has, where they are lost, and what single precision would leave.
[[nodiscard]] std::string describe_digits(const Subject& subject, const Noise& noise,
                                          const std::optional<Array>& narrow, const AuditResult& result,
                                          const ElementNames& names);

/// The verdict, the differences, and what to look for. `other` is comparable.
[[nodiscard]] std::string describe_verdict(const Subject& subject, const Judgement& judgement,
                                           const Array& other, const AuditResult& result,
                                           const ElementNames& names);

/// Breaks a paragraph into lines.
[[nodiscard]] std::string wrapped(std::string text);

}  // namespace weft::auditing

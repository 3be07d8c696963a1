// Is it rounding, or a bug? An audit finds out by running a computation again with other rounding.
#pragma once
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>

#include "weft/array.h"

namespace weft {

/// What an audit makes of someone else's result.
enum class Verdict : std::uint8_t {
  identical,
  /// Within the measured noise.
  rounding,
  /// Too far for that, but what single precision somewhere would cause.
  single,
  /// Neither: look for a bug.
  different,
  /// Rounding changes the result so much that it would hide a bug.
  inconclusive,
};

[[nodiscard]] std::string_view name_of(Verdict verdict);

struct AuditOptions {
  /// The same seed gives the same result.
  std::uint64_t seed = 0;
};

struct AuditResult {
  /// The largest difference of one kind, and its position in column-major order.
  struct Difference {
    double size = 0;
    std::int64_t position = 0;
  };

  /// What the function returns when it is left alone.
  Array value;
  /// The trustworthy decimal digits of each element, as f64.
  Array digits;
  /// The step whose rounding costs the most, such as "cos at model.cpp:12". Empty if little is lost.
  std::string culprit;
  /// A paragraph that says all this, and what to do next.
  std::string report;

  // These compare with another result, if one was given. An element that is NaN or infinite on one side
  // only differs by infinity.
  std::optional<Verdict> verdict;
  Difference absolute;
  Difference relative;
  /// In units of the last place of `value`'s element.
  Difference ulps;
};

/// Measures the rounding error of `f`, which is called many times and must repeat its result. The arrays
/// that it captures count as exact, and Weft's random numbers are the same in every call. docs/precision.md
/// gives the cost.
[[nodiscard]] AuditResult audit(const std::function<Array()>& f, const AuditOptions& options = {},
                                std::source_location where = std::source_location::current());
/// Also judges `other`, which has the same shape, and may have another type or device.
[[nodiscard]] AuditResult audit(const std::function<Array()>& f, const Operand& other,
                                const AuditOptions& options = {});

/// Writes the report.
std::ostream& operator<<(std::ostream& stream, const AuditResult& result);

}  // namespace weft

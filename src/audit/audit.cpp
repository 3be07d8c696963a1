#include "audit/audit.h"

#include <array>
#include <limits>
#include <ostream>
#include <tuple>

#include "array/evaluate.h"
#include "array/trace.h"
#include "audit/report.h"
#include "ops/generate.h"
#include "ops/special.h"
#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft {
namespace auditing {
namespace {

using namespace detail;

/// The other result on the same device. Trailing axes of extent 1 make no difference.
Array fitted_to(const Array& other, const Array& value) {
  for (int axis = 0; axis < std::max(other.rank(), value.rank()); ++axis) {
    if (other.extent(axis) == value.extent(axis)) continue;
    reject(Code::size_mismatch, "the function returns shape {}, but the other result has shape {}; {}",
           detail::describe(extents_of(value)), detail::describe(extents_of(other)),
           other.numel() == value.numel() ? "reshape or transpose one to match"
                                          : "compare the part that they share");
  }
  return eval(other.to(value.device()));
}

Array gap_between(const Subject& subject, const Array& other) {
  const Array gap = distance(comparable(other), subject.plain);
  if (!is_integer(other.dtype()) || !is_integer(subject.value.dtype())) return eval(gap);
  // Two large integers can be one double.
  return eval(select(laid_along(other, 0) != laid_along(subject.value, 0), maximum(gap, 1), 0));
}

AuditResult::Difference largest(const Array& differences) {
  const auto position = argmax(differences).item<std::int64_t>();
  return {differences(position).item<double>(), position};
}

void find_largest_differences(const Subject& subject, const Array& gap, AuditResult& result) {
  const auto in_units_of = [&](const Array& unit) {
    return largest(select(gap > 0, minimum(gap / unit, std::numeric_limits<double>::infinity()), 0));
  };
  const DType part = part_type(subject.value.dtype());
  result.relative = in_units_of(subject.magnitude);
  result.ulps = is_float(part)
                    ? in_units_of(map_terms(part, arithmetic_work, spacing, cast(subject.magnitude, part)))
                    : result.absolute;
}

}  // namespace

AuditResult run_audit(const Operation& operation, const std::function<Array()>& f,
                      const std::optional<Array>& other, const AuditOptions& options,
                      std::int64_t index_base) {
  if (!f) reject(Code::invalid_argument, "the function is empty");
  if (Trace::current() != nullptr || Experiment::current() != nullptr) {
    reject(Code::unsupported,
           "it cannot run inside arrayfun or another audit; audit the outer function instead");
  }
  // The function keeps the caller's scopes, while the analysis is strict and on the result's device.
  const auto call = [&, fast = fast_math(), device = Device::current()] {
    const FastScope arithmetic(fast);
    const DeviceScope scope(device);
    NodePtr result;
    operation.call_user([&] { result = f().node(); });
    // Return only the buffer. If the node kept its expression, a later kernel might recompute it without the
    // noise.
    return make_stored(result->type, result->shape, evaluate(result));
  };
  const FastScope strict(false);
  Subject subject(call, options.seed);
  const DeviceScope scope(subject.value.device());
  const std::optional<Array> theirs = other ? std::optional(fitted_to(*other, subject.value)) : std::nullopt;

  AuditResult result;
  result.value = subject.value;
  if (other) result.verdict = Verdict::identical;
  if (subject.value.numel() == 0) {
    result.digits = zeros(subject.value.shape());
    result.report = "The result is empty.";
    return result;
  }

  Noise noise = measure_noise(subject);
  const std::optional<Array> narrow =
      noise.samples.empty() ? std::nullopt : subject.run({.method = Method::narrow});
  const ElementNames names{subject.value.shape(), index_base};
  if (theirs) {
    const Array gap = gap_between(subject, *theirs);
    Judgement judgement;
    result.absolute = largest(gap);
    if (result.absolute.size > 0) {
      find_largest_differences(subject, gap, result);
      judgement =
          judge({subject, noise, narrow, comparable(*theirs), gap, part_type(theirs->dtype()) == f32});
    }
    result.verdict = judgement.verdict();
    result.report = describe_verdict(subject, judgement, comparable(*theirs), result, names) + ' ';
  }
  // Where rounding is not what the two differ by, the step that rounds worst would only mislead.
  const bool is_at_issue = result.verdict != Verdict::single && result.verdict != Verdict::different;
  if (is_at_issue && !noise.samples.empty() && min(noise.digits).item<double>() < noise.all_digits - 2) {
    if (const std::optional<Step> culprit = find_culprit(subject, noise)) result.culprit = describe(*culprit);
  }
  result.digits = with_shape(noise.digits, extents_of(subject.value));
  result.report = wrapped(result.report + describe_digits(subject, noise, narrow, result, names));
  // The last call is undisturbed, so that no noise stays in whatever the function assigns outside itself.
  std::ignore = subject.run({});
  return result;
}

}  // namespace auditing

std::string_view name_of(Verdict verdict) {
  constexpr auto names =
      std::to_array<std::string_view>({"identical", "rounding", "single", "different", "inconclusive"});
  return names.at(static_cast<std::size_t>(verdict));
}

AuditResult audit(const std::function<Array()>& f, const AuditOptions& options, std::source_location where) {
  return auditing::run_audit(detail::Operation("audit", where), f, std::nullopt, options, 0);
}

AuditResult audit(const std::function<Array()>& f, const Operand& other, const AuditOptions& options) {
  return auditing::run_audit(detail::Operation("audit", other.where()), f, other.array(), options, 0);
}

std::ostream& operator<<(std::ostream& stream, const AuditResult& result) { return stream << result.report; }

}  // namespace weft

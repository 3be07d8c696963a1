#include "audit/subject.h"

#include <cmath>
#include <limits>
#include <utility>

#include "ops/generate.h"
#include "ops/random.h"
#include "support/thread_context.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {

using namespace detail;

Array comparable(const Array& a) { return convert(laid_along(a, 0), is_complex(a.dtype()) ? c128 : f64); }

Array distance(const Array& a, const Array& b) {
  const auto between = [](const Term& x, const Term& y) {
    const Term gap = abs(x - y);
    return select(x == y || (isnan(x) && isnan(y)), 0, minimum(gap, std::numeric_limits<double>::infinity()));
  };
  return map_terms(f64, function_work, between, a, b);
}

Array finite_or_zero(const Array& a) { return select(isfinite(a), a, 0); }

std::int64_t count_true(const Array& mask) { return sum(mask).item<std::int64_t>(); }

Subject::Subject(std::function<Array()> function, std::uint64_t seed)
    : function_(std::move(function)),
      seed_(seed << 8U),
      random_before_(random_position()),
      random_after_(random_before_) {
  Trial first({});
  value = call(first);
  random_after_ = random_position();
  if (first.events == 0 && value.numel() > 0) {
    reject(
        Code::invalid_argument,
        "the function computes nothing on a device, so there is no rounding to measure; put the computation "
        "inside the function");
  }
  profile = std::move(first.profile);
  max_events_ = 2 * first.events + 32;
  epsilon = epsilon_of(part_type(value.dtype()) == f32 ? f32 : f64);
  const DeviceScope scope(value.device());
  plain = comparable(value);
  magnitude = abs(plain);
  if (value.numel() == 0) return;
  if (const Array read = std::exchange(profile.last_read, {}); profile.reads == 1 && profile.unseen.empty()) {
    const bool is_result = read.numel() == value.numel() &&
                           count_true(distance(comparable(read).to(value.device()), plain) > 0) == 0;
    if (is_result) profile.reads = 0;
  }

  // A lazy array that the first call cached is stored when it is used again, which must not be under noise.
  Trial second({});
  const Array again = call(second);
  profile.unseen.merge(second.profile.unseen);
  if (profile.scattered) return;
  // A library need not repeat its last digits.
  const bool alike = again.shape() == value.shape() && again.device() == value.device();
  const double gap = alike ? max(distance(comparable(again), plain)).item<double>() : 0;
  if (!alike || (gap > 0 && gap > std::sqrt(epsilon) * max(finite_or_zero(magnitude)).item<double>())) {
    reject(Code::invalid_argument,
           "the function gives another result each time that it is called; draw the host's random numbers "
           "before the audit, and let the function change nothing that it reads");
  }
}

Subject::~Subject() { rewind_random(random_after_); }

Array Subject::scale() const {
  return maximum(magnitude,
                 sum(finite_or_zero(magnitude) / static_cast<double>(plain.numel())).item<double>());
}

Array Subject::call(Trial& trial) const {
  rewind_random(random_before_);
  const ScopedValue in_force(thread_context.experiment, &trial);
  return function_();
}

std::optional<Array> Subject::run(Disturbance disturbance) {
  disturbance.seed = disturbance.mirrored ? seed_ : ++seed_;
  Trial trial(disturbance, max_events_);
  try {
    const Array result = call(trial);
    steps.merge(trial.steps);
    if (result.shape() == value.shape()) return comparable(result);
    failure = "the result has another size";
  } catch (const Error& error) {
    // These are faults of the machine or of Weft, and say nothing about the rounding.
    if (error.code() >= Code::device_unavailable) throw;
    failure = error.what();
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  return std::nullopt;
}

}  // namespace weft::auditing

#include "weft/frontend/assumptions.h"

#include "array/evaluate.h"
#include "array/recording.h"
#include "ops/random.h"

namespace weft::detail::frontend {

void Assumptions::retry(const std::function<void()>& attempt,
                        const std::function<void(const Assumption&)>& on_failure) {
  const std::uint64_t random = random_position();
  while (true) {
    Assumption failed;
    try {
      return attempt();
    } catch (const AssumptionFailed& failure) {
      failed = failure.assumption;
    }
    ensure(failed_.insert(failed).second, "a kernel relied on an assumption that had already failed");
    if (on_failure) on_failure(failed);
    rewind_random(random);
  }
}

bool Assumptions::assume(const Assumption& assumption, const Array& condition) const {
  if (!allows(assumption)) return false;
  try {
    detail::require(condition, {}, [assumption](const Fault&) { throw AssumptionFailed{assumption}; });
    return true;
  } catch (const AssumptionFailed&) {
    return false;
  }
}

bool Assumptions::has_failed_at(const ProgramPoint& point) const {
  const auto found = failed_.lower_bound({point});
  return found != failed_.end() && found->point == point;
}

std::vector<Array> map_function(const ElementFunction& f, std::span<const Operand> arguments,
                                std::size_t likely_outputs, Recording* recording) {
  struct Miscounted {};
  std::size_t outputs = likely_outputs;
  const auto counted = [&](std::span<const Array> elements) {
    std::vector<Array> results = f(elements);
    if (std::exchange(outputs, results.size()) != results.size()) throw Miscounted{};
    return results;
  };
  while (true) {
    try {
      return map_elements(counted, arguments, outputs, recording);
    } catch (const Miscounted&) {
      continue;
    }
  }
}

}  // namespace weft::detail::frontend

#include "linalg/fourier_plans.h"

#include <numeric>

#include "platform/fork.h"
#include "support/lru_cache.h"

namespace weft::linalg {

std::shared_ptr<runtime::FftPlan> plan_for(runtime::Context& device, const runtime::Transform& transform) {
  using Key = std::pair<runtime::Context*, runtime::Transform>;
  using PlanPtr = std::shared_ptr<runtime::FftPlan>;
  static auto& plans = *new LruCache<Key, PlanPtr>(most_plans, most_planned_length);

  // Making or destroying a plan calls a library, so neither happens under the lock.
  const Key key{&device, transform};
  std::vector<PlanPtr> evicted;
  auto lock = platform::lock_state();
  if (const PlanPtr* found = plans.find(key)) return *found;
  lock.unlock();

  PlanPtr plan = has_library(device, runtime::LibraryKind::fft) ? runtime::fft_of(device).plan(transform)
                                                                : plan_with_kernels(device, transform);
  const std::int64_t length = std::reduce(transform.lengths.begin(), transform.lengths.end());
  lock.lock();
  evicted = plans.insert(key, plan, static_cast<std::size_t>(length));
  return plan;
}

}  // namespace weft::linalg

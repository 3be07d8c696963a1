#include "linalg/fourier_plans.h"

#include <algorithm>
#include <list>
#include <numeric>

#include "platform/fork.h"

namespace weft::linalg {
namespace {

struct CachedPlan {
  runtime::Context* device;
  runtime::Transform transform;
  std::shared_ptr<runtime::FftPlan> plan;
};

/// The most recently used comes first. Guarded by lock_state.
std::list<CachedPlan>& cached_plans() {
  static auto* const plans = new std::list<CachedPlan>;
  return *plans;
}

std::shared_ptr<runtime::FftPlan> find_plan(runtime::Context& device, const runtime::Transform& transform) {
  const auto lock = runtime::lock_state();
  std::list<CachedPlan>& plans = cached_plans();
  const auto found = std::ranges::find_if(plans, [&](const CachedPlan& cached) {
    return cached.device == &device && cached.transform == transform;
  });
  if (found == plans.end()) return nullptr;
  plans.splice(plans.begin(), plans, found);
  return found->plan;
}

void keep_plan(CachedPlan newest) {
  // Destroying a plan calls a library, so it waits until the lock is released.
  std::list<CachedPlan> evicted;
  const auto lock = runtime::lock_state();
  std::list<CachedPlan>& plans = cached_plans();
  plans.push_front(std::move(newest));
  std::size_t count = 0;
  std::int64_t length = 0;
  const auto excess = std::ranges::find_if(plans, [&](const CachedPlan& cached) {
    length = std::reduce(cached.transform.lengths.begin(), cached.transform.lengths.end(), length);
    ++count;
    return count > most_plans || (count > 1 && length > most_planned_length);
  });
  evicted.splice(evicted.end(), plans, excess, plans.end());
}

}  // namespace

std::shared_ptr<runtime::FftPlan> plan_for(runtime::Context& device, const runtime::Transform& transform) {
  if (auto found = find_plan(device, transform)) return found;
  std::shared_ptr<runtime::FftPlan> plan = has_library(device, runtime::LibraryKind::fft)
                                               ? runtime::fft_of(device).plan(transform)
                                               : plan_with_kernels(device, transform);
  keep_plan({&device, transform, plan});
  return plan;
}

}  // namespace weft::linalg

#include "runtime/kernel_cache.h"

#include "platform/fork.h"

namespace weft::runtime {

std::shared_ptr<Variant> KernelCache::find(const ir::Kernel& kernel, std::span<const ir::Bits> scalars) {
  const Key key = key_of(kernel);
  // Declared before the lock, so that programs are unloaded after it is released.
  std::list<Structure> evicted;
  const auto lock = lock_state();
  if (const auto known = by_key_.find(key); known != by_key_.end()) {
    structures_.splice(structures_.begin(), structures_, known->second);
  } else {
    while (!structures_.empty() &&
           (structures_.size() >= max_structures || instructions_ + kernel.size() > max_instructions)) {
      by_key_.erase(structures_.back().key);
      instructions_ -= structures_.back().instructions;
      evicted.splice(evicted.end(), structures_, std::prev(structures_.end()));
    }
    structures_.push_front({key, kernel.size(), {}});
    by_key_.emplace(key, structures_.begin());
    instructions_ += kernel.size();
  }

  std::vector<std::shared_ptr<Variant>>& variants = structures_.front().variants;
  for (const std::shared_ptr<Variant>& variant : variants) {
    if (variant->fallback || variant->assumptions.hold_for(scalars)) return variant;
  }
  auto variant = std::make_shared<Variant>();
  variant->generation = variants.size();
  if (variants.empty()) variant->assumptions = Assumptions(kernel, scalars);
  if (variants.size() == 1 || (variants.size() == 2 && gains_from_assumptions(kernel))) {
    std::vector<std::vector<ir::Bits>>& changes = structures_.front().changes;
    changes.emplace_back(scalars.begin(), scalars.end());
    variant->assumptions = variants[0]->assumptions.widened(kernel, changes);
    if (variants.size() == 2) variant->fallback = std::make_shared<Variant>();
  }
  variants.push_back(variant);
  return variant;
}

}  // namespace weft::runtime

#include "runtime/kernel_cache.h"

#include "passes/speculate_whole_loads.h"
#include "platform/fork.h"

namespace weft::runtime {

ir::Kernel Variant::specialised(const ir::Kernel& kernel) const {
  const ir::Kernel plain = assumptions.applied_to(kernel);
  return cautious && passes::suits_speculation(kernel) ? passes::speculate_whole_loads(plain) : plain;
}

std::shared_ptr<Variant> KernelCache::find(const ir::Kernel& kernel, const Key& key,
                                           std::span<const ir::Bits> scalars) {
  // Declared before the lock, so that programs are unloaded after it is released.
  std::vector<Structure> evicted;
  const auto lock = platform::lock_state();
  Structure* structure = structures_.find(key);
  if (structure == nullptr) {
    evicted = structures_.insert(key, {}, kernel.size());
    structure = structures_.find(key);
  }

  std::vector<std::shared_ptr<Variant>>& variants = structure->variants;
  for (const std::shared_ptr<Variant>& variant : variants) {
    if (variant->fallback || variant->assumptions.hold_for(scalars)) return variant;
  }
  auto variant = std::make_shared<Variant>();
  variant->generation = variants.size();
  if (variants.empty()) variant->assumptions = Assumptions(kernel, scalars);
  if (variants.size() == 1 || (variants.size() == 2 && gains_from_assumptions(kernel))) {
    std::vector<std::vector<ir::Bits>>& changes = structure->changes;
    changes.emplace_back(scalars.begin(), scalars.end());
    variant->assumptions = variants[0]->assumptions.widened(kernel, changes);
    if (variants.size() == 2) variant->fallback = std::make_shared<Variant>();
  }
  variants.push_back(variant);
  return variant;
}

}  // namespace weft::runtime

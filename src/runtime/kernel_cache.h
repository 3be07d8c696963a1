#pragma once
#include <atomic>
#include <memory>
#include <mutex>

#include "runtime/compile.h"
#include "runtime/key.h"
#include "runtime/specialise.h"
#include "support/lru_cache.h"

namespace weft::runtime {

/// One compilation of a kernel, specialised for some values of its scalars. Its first user compiles it, under
/// `mutex`, while the others wait.
struct Variant {
  Assumptions assumptions;
  /// How many variants of the structure came before it.
  std::size_t generation = 0;
  std::mutex mutex;
  std::atomic<bool> ready = false;
  Compiled compiled;
  /// Room for each local in scratch memory, as far as launches have needed it.
  std::atomic<std::int64_t> capacity = 64;
  /// The variant that assumes nothing, for scalars that suit no other. It is compiled along with the last
  /// variant.
  std::shared_ptr<Variant> fallback;
  /// Set if it speculates on what the kernel loads, or may fill tables first. That variant does not, and
  /// takes over once this is `refuted`.
  std::shared_ptr<Variant> cautious;
  std::atomic<bool> refuted = false;

  /// The kernel as it is given to the passes.
  [[nodiscard]] ir::Kernel specialised(const ir::Kernel& kernel) const;
};

/// One device's kernels, by structure: the IR, without the values of its arguments. The least recently used
/// structure is dropped first.
class KernelCache {
 public:
  static constexpr std::size_t max_structures = 1024;
  static constexpr std::size_t max_instructions = std::size_t{1} << 21;

  /// A variant whose assumptions hold for these scalars, or else one with a fallback. It may not be compiled
  /// yet.
  [[nodiscard]] std::shared_ptr<Variant> find(const ir::Kernel& kernel, const Key& key,
                                              std::span<const ir::Bits> scalars);

 private:
  struct Structure {
    std::vector<std::shared_ptr<Variant>> variants;
    /// The scalars that called for each variant after the first.
    std::vector<std::vector<ir::Bits>> changes;
  };

  /// Weighed by their instructions. Guarded by platform::lock_state.
  LruCache<Key, Structure> structures_{max_structures, max_instructions};
};

}  // namespace weft::runtime

// What one compilation assumes about a kernel's scalars. A structure is compiled at most three times:
// with its whole numbers baked in, then with those that changed as arguments, and then so again, together
// with a fallback that assumes nothing.
#pragma once
#include <span>
#include <vector>

#include "ir/kernel.h"

namespace weft::runtime {

class Assumptions {
 public:
  /// Assumes nothing.
  Assumptions() = default;
  /// Bakes in every bakeable param whose value is whole.
  Assumptions(const ir::Kernel& kernel, std::span<const ir::Bits> scalars);

  /// Of assumptions that were made by baking, keeps what also holds for the scalars of each later launch.
  [[nodiscard]] Assumptions widened(const ir::Kernel& kernel,
                                    std::span<const std::vector<ir::Bits>> later) const;
  [[nodiscard]] bool hold_for(std::span<const ir::Bits> scalars) const;
  /// The kernel with the assumptions built in. Its params keep their numbers.
  [[nodiscard]] ir::Kernel applied_to(ir::Kernel kernel) const;

 private:
  struct Baked {
    std::size_t param;
    ir::Bits value;
  };
  struct Bounded {
    std::size_t param;
    ir::Param bounds;
  };
  struct Merged {
    std::size_t param;
    std::size_t equal;
  };
  std::vector<Baked> baked_;
  std::vector<Bounded> bounded_;
  std::vector<Merged> merged_;
};

/// Whether assumptions can do much for a kernel: it has loops, or computes subscripts in ways that need
/// proofs.
[[nodiscard]] bool gains_from_assumptions(const ir::Kernel& kernel);

}  // namespace weft::runtime

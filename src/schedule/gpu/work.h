// How long a kernel may take, so that a launch can be cut into slices that each end soon.
#pragma once
#include <span>
#include <vector>

#include "ir/invariant.h"

namespace weft::schedule {

class WorkBound {
 public:
  /// An operation on doubles takes as long as `double_cost` others.
  WorkBound(const ir::Kernel& kernel, double double_cost);

  /// Instructions; infinite if their number is not known. Rare branches are left out.
  struct Work {
    double shared = 0;
    double other = 0;
  };
  /// The most that one element executes, within the reduces that are `shared` and elsewhere.
  [[nodiscard]] Work per_element(std::span<const ir::Bits> scalars, std::span<const ir::Value> shared) const;

 private:
  /// The whole kernel, and then each loop in order.
  struct Nest {
    std::size_t parent = 0;
    /// The outermost loop around it, or itself.
    ir::Value root = ir::no_value;
    /// Of one step, without the loops within.
    double work = 0;
    double most_steps = 1;
    /// Its count is the next of `counts_`.
    bool counted_by_host = false;
  };
  std::vector<Nest> nests_;
  ir::HostValues counts_;
};

}  // namespace weft::schedule

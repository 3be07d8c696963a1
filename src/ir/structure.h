// Questions about how a kernel's instructions nest and depend on each other.
#pragma once
#include <utility>
#include <vector>

#include "ir/kernel.h"

namespace weft::ir {

/// Where each var and local is written.
class Writes {
 public:
  explicit Writes(const Kernel& kernel);

  /// Whether it is written after `first` and before `last`.
  [[nodiscard]] bool any_between(Value holder, Value first, Value last) const;

 private:
  /// Holders and positions, sorted.
  std::vector<std::pair<Value, Value>> writes_;
};

/// Calls `f` with each operand of an instruction.
template <class F>
void for_each_operand(const Inst& inst, F f) {
  for (const Value arg : inst.args) {
    if (arg != no_value) f(arg);
  }
}

/// One past the last instruction of the statement that starts at `at`: a whole region, with its else_ if it
/// has one.
[[nodiscard]] inline Value end_of(const Kernel& kernel, Value at) {
  while (opens_region(kernel[at].op)) at = kernel.closer(at);
  return at + 1;
}

/// Whether it reads no buffer that it writes, so that a second run gives the same results.
[[nodiscard]] bool may_run_twice(const Kernel& kernel);

/// For each instruction, the opener of the innermost region around it, or no_value. An opener lies outside
/// its own region, and so does a closer.
[[nodiscard]] std::vector<Value> find_parents(const Kernel& kernel);

}  // namespace weft::ir

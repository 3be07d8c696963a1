// Control flow for a group. Uniform conditions are branches; divergent ones narrow a mask.
//
// Code runs only while some lane is active, so uniform accesses need no mask. The exception is a small
// branch that touches no memory, which costs less to run than to skip.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

class Regions {
 public:
  Regions(Group& group, const ir::Kernel& kernel) : group_(group), out_(group.out), kernel_(kernel) {}

  void begin_if(ir::Value v, const Pack& condition);
  void begin_else(ir::Value v, const Pack& condition);
  /// Returns the counter.
  Node begin_for(ir::Value v, const Pack& count);
  /// For a loop or a block.
  void begin(ir::Value v);
  void exit(ir::Value v, const Pack& condition);
  void end();

 private:
  struct Region {
    ir::Value opener = ir::no_value;
    /// Where its lanes go when they are done with it.
    Block after = nullptr;
    /// Where a loop's next step starts.
    Block top = nullptr;
    Node counter = nullptr;
    Pack count = {};
    /// Empty unless it is divergent.
    Nodes mask_slots = {};
  };

  Region& open(ir::Value v);
  void narrow(const Pack& condition, bool set);
  void enter_step(Node counter);
  void close();
  void leave_if_idle();
  [[nodiscard]] bool is_small_and_pure(ir::Value opener) const;

  Group& group_;
  Writer& out_;
  const ir::Kernel& kernel_;
  std::vector<Region> open_;
};

}  // namespace weft::cpu

#include <algorithm>

#include "analysis/ranges.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class Hoister final : public Rewriter {
 public:
  explicit Hoister(const Kernel& kernel)
      : Rewriter(kernel),
        ranges_(find_ranges(kernel)),
        writes_(kernel),
        moved_(kernel.size()),
        guarded_(kernel.size()),
        before_(kernel.size()) {
    // How many regions each value will be inside.
    std::vector<std::size_t> depths(in.size());
    Value outermost = 0;
    for (Value at = 0; at < in.size(); ++at) {
      const Inst& inst = in[at];
      if (closes_region(inst.op)) open_.pop_back();
      std::size_t deepest_operand = 0;
      for_each_operand(inst,
                       [&](Value operand) { deepest_operand = std::max(deepest_operand, depths[operand]); });
      const std::size_t depth = is_leaf(inst.op) ? 0 : shallowest_place(inst, deepest_operand);
      moved_[at] = depth < open_.size();
      if (moved_[at]) before_[is_leaf(inst.op) ? outermost : open_[depth]].push_back(at);
      if (open_.empty() && inst.op != Op::else_) outermost = at;
      if (moved_[at] && needs_to_run(inst) && may_be_empty(open_[depth])) guarded_[open_[depth]] = true;
      if (inst.op == Op::check || inst.op == Op::exit)
        barrier_ = std::max(barrier_, moved_[at] ? open_[depth] : at + 1);
      // It may never end, but its own first step is sure to start.
      if (inst.op == Op::loop) barrier_ = at;
      if (opens_region(inst.op)) open_.push_back(at);
      depths[at] = moved_[at] ? depth : open_.size();
    }
    leave_offsets_with_their_loads();
  }

 private:
  /// A load adds a constant to its address for nothing, whereas a hoisted sum would hold a register.
  void leave_offsets_with_their_loads() {
    std::vector<bool> has_other_use(in.size());
    for (Value at = in.size(); at-- > 0;) {
      const Inst& inst = in[at];
      if (inst.op == Op::add && in[inst.args[1]].op == Op::constant && !has_other_use[at]) moved_[at] = false;
      if (inst.op == Op::load && !moved_[at]) continue;
      for_each_operand(inst, [&](Value operand) { has_other_use[operand] = true; });
    }
  }

  [[nodiscard]] static bool needs_to_run(const Inst& inst) {
    return inst.op == Op::check || inst.op == Op::load;
  }

  [[nodiscard]] bool may_be_empty(Value opener) const {
    return (in[opener].op == Op::for_ || in[opener].op == Op::reduce) && ranges_[in[opener].args[0]].low < 1;
  }

  /// Whether whatever enters this region is sure to get as far as the planning has. A for_ that may have no
  /// steps counts, since it can be put behind a guard.
  [[nodiscard]] bool is_reached(Value opener) const {
    const Op op = in[opener].op;
    return opener >= barrier_ && op != Op::if_ && op != Op::else_ &&
           !(op == Op::reduce && may_be_empty(opener));
  }

  [[nodiscard]] bool can_leave(const Inst& inst, Value opener) const {
    if (inst.op == Op::read) return !writes_.any_between(inst.args[0], opener, in.closer(opener));
    if (inst.op == Op::check || (inst.op == Op::load && !in.buffers[inst.imm].written))
      return is_reached(opener);
    return is_scalar_op(inst.op);
  }

  /// The depth of the outermost loop that an instruction can move in front of, or else its own.
  [[nodiscard]] std::size_t shallowest_place(const Inst& inst, std::size_t deepest_operand) const {
    std::size_t place = open_.size();
    for (std::size_t depth = open_.size(); depth-- > deepest_operand && can_leave(inst, open_[depth]);) {
      if (is_loop(in[open_[depth]].op)) place = depth;
      if (needs_to_run(inst) && may_be_empty(open_[depth])) break;
    }
    return place;
  }

  Value visit(Value at) override {
    // Leaves are wanted beyond the loop, and have moved in front of the outermost region.
    for (const bool leaves : {true, false}) {
      if (!leaves && guarded_[at]) out.begin_if(out.op(Op::lt, out.integer(0), map[in[at].args[0]]));
      for (const Value hoisted : before_[at]) {
        if (moved_[hoisted] && is_leaf(in[hoisted].op) == leaves) copy(hoisted);
      }
    }
    if (!moved_[at]) copy(at);
    if (in[at].op == Op::end && guarded_[in[at].args[0]]) out.end();
    return at + 1;
  }

  std::vector<Range> ranges_;
  Writes writes_;
  std::vector<Value> open_;
  /// Regions that open before this position hold something that may keep later code from running.
  Value barrier_ = 0;
  std::vector<bool> moved_;
  /// The loops that are entered only if they have a step, because a load or a check has moved in front of
  /// them.
  std::vector<bool> guarded_;
  /// For each opener, what moves in front of it.
  std::vector<std::vector<Value>> before_;
};

}  // namespace

Kernel hoist_invariants(const Kernel& kernel) { return Hoister(kernel).run(); }

}  // namespace weft::passes

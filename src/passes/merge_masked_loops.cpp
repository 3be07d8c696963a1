// Loops under one mask become one loop, which tests the mask once and shares their loads. Its sums are then
// independent chains, which hide each other's latency. A later loop moves up to join an earlier one.
#include <algorithm>
#include <map>
#include <set>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class Merger final : public Rewriter {
 public:
  explicit Merger(const Kernel& kernel)
      : Rewriter(kernel), parents_(find_parents(kernel)), writes_(kernel), moved_(kernel.size()) {
    // The latest group in each region, for each mask.
    std::map<std::pair<Value, Value>, Value> leaders;
    Value barrier = 0;
    for (Value at = 0; at < in.size(); ++at) {
      if (in[at].op == Op::check || in[at].op == Op::exit || in[at].op == Op::loop) barrier = at;
      const Value branch = in[at].op == Op::for_ ? guard_of(at) : no_value;
      if (branch == no_value) continue;
      Value& leader = leaders.try_emplace({parents_[at], in[in[branch].args[0]].args[0]}, at).first->second;
      if (leader == at || barrier > leader || !join(leader, at)) leader = at;
      groups_[leader].loops.push_back(at);
    }
  }

 private:
  struct Group {
    std::vector<Value> loops;
    /// What the later loops need from between them, and which moves up too.
    std::set<Value> preamble;
  };

  /// The if_ of `for p { if (mask[p]) { ... } }`, or no_value.
  [[nodiscard]] Value guard_of(Value loop) const {
    const Inst& last = in[in.closer(loop) - 1];
    if (last.op != Op::end || in[last.args[0]].op != Op::if_) return no_value;
    const Value branch = last.args[0];
    const Inst& flag = in[in[branch].args[0]];
    if (flag.op != Op::load_local || flag.args[1] != loop ||
        writes_.any_between(flag.args[0], loop, in.closer(loop)))
      return no_value;
    const auto is_idle = [&](const Inst& inst) { return is_pure(inst.op) || &inst == &flag; };
    return std::all_of(&in[loop + 1], &in[branch], is_idle) ? branch : no_value;
  }

  /// Whether an instruction of `loop` does the same when that runs in step with `leader`.
  [[nodiscard]] bool can_move(const Inst& inst, Value leader, Value loop) const {
    switch (inst.op) {
      case Op::load: return !in.buffers[inst.imm].written;
      case Op::read:
      case Op::load_local: return !writes_.any_between(inst.args[0], leader, loop);
      case Op::write: return inst.args[0] > leader && is_unused_before(inst.args[0], loop);
      case Op::var:
      case Op::for_:
      case Op::if_:
      case Op::else_:
      case Op::end: return true;
      default: return is_pure(inst.op);
    }
  }

  [[nodiscard]] bool is_unused_before(Value var, Value loop) const {
    return var > loop ||
           std::none_of(&in[var], &in[loop], [&](const Inst& inst) { return inst.args[0] == var; });
  }

  bool join(Value leader, Value loop) {
    // Each has a sum, which should stay in a register.
    constexpr std::size_t most_loops = 24;
    Group& group = groups_[leader];
    if (group.loops.size() == most_loops || in[leader].args[0] != in[loop].args[0]) return false;
    std::set<Value> needed;
    const auto need_operands = [&](Value at) {
      for_each_operand(in[at], [&](Value operand) {
        if (operand > leader && operand < loop) needed.insert(operand);
      });
    };
    for (Value at = loop; at < in.closer(loop); ++at) {
      if (!can_move(in[at], leader, loop)) return false;
      need_operands(at);
    }
    // Operands come before their users, so this visits what it adds.
    for (Value at = loop; needed.lower_bound(at) != needed.begin();) {
      at = *std::prev(needed.lower_bound(at));
      if (!is_pure(in[at].op) && in[at].op != Op::var) return false;
      need_operands(at);
    }
    for (const Value at : needed) group.preamble.insert(at);
    moved_[loop] = true;
    return true;
  }

  Value visit(Value at) override {
    if (moved_[at]) return end_of(in, at);
    const auto found = groups_.find(at);
    if (found == groups_.end()) return copy(at);
    const auto& [loops, preamble] = found->second;
    for (const Value needed : preamble) {
      if (!moved_[needed]) copy(needed);
      moved_[needed] = true;
    }
    copy(at);
    for (const Value loop : loops) {
      map[loop] = map[at];
      walk(loop + 1, guard_of(loop));
    }
    copy(guard_of(at));
    for (const Value loop : loops) walk(guard_of(loop) + 1, in.closer(loop) - 1);
    out.end();
    out.end();
    return in.closer(at) + 1;
  }

  std::vector<Value> parents_;
  Writes writes_;
  std::vector<bool> moved_;
  /// By their first loops.
  std::map<Value, Group> groups_;
};

}  // namespace

Kernel merge_masked_loops(const Kernel& kernel) { return Merger(kernel).run(); }

}  // namespace weft::passes

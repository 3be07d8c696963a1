#include <algorithm>
#include <map>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class Fuser final : public Rewriter {
 public:
  explicit Fuser(const Kernel& kernel) : Rewriter(kernel), parents_(find_parents(kernel)), writes_(kernel) {
    std::map<Value, std::vector<Value>> uses;
    for (Value at = 0; at < in.size(); ++at) {
      const Op op = in[at].op;
      if (op == Op::store_local || op == Op::load_local || op == Op::snapshot)
        uses[in[at].args[0]].push_back(at);
    }
    for (Value at = 0; at < in.size(); ++at) {
      if (in[at].op != Op::load_local) continue;
      const std::vector<Value>& all = uses[in[at].args[0]];
      const auto reads_the_same = [&](Value use) {
        return in[use].op == Op::load_local && parents_[use] == parents_[at] && follows_counter(use);
      };
      if (all.size() < 2 || at != all[1] || !std::all_of(all.begin() + 1, all.end(), reads_the_same) ||
          !can_fuse(all[0], at))
        continue;
      stores_[at] = all[0];
      for (const Value again : std::span(all).subspan(2)) repeats_[again] = at;
    }
  }

 private:
  /// Whether an access is made once in each step of a loop, at the counter.
  [[nodiscard]] bool follows_counter(Value access) const { return in[access].args[1] == parents_[access]; }

  [[nodiscard]] bool can_fuse(Value store, Value load) const {
    if (in[store].op != Op::store_local || store > load) return false;
    if (!follows_counter(store) || !follows_counter(load)) return false;
    const Value producer = parents_[store];
    const Value consumer = parents_[load];
    return producer != consumer && parents_[producer] == parents_[consumer] &&
           in[producer].args[0] == in[consumer].args[0] && loop_can_wait(store, in.closer(consumer));
  }

  [[nodiscard]] bool loop_can_wait(Value store, Value last) const {
    const Value loop = parents_[store];
    for (Value at = loop + 1; at < in.closer(loop); ++at) {
      if (at != store && !can_wait(in[at], loop, last)) return false;
      // A loop that was fused into this one moves with it.
      const auto fused = stores_.find(at);
      if (fused != stores_.end() && fused->second < loop && !loop_can_wait(fused->second, last)) return false;
    }
    return true;
  }

  /// Whether an instruction of a loop does the same, and nothing that others see, at any time up to `last`.
  [[nodiscard]] bool can_wait(const Inst& inst, Value loop, Value last) const {
    switch (inst.op) {
      case Op::store:
      case Op::atomic:
      case Op::check:
      case Op::loop: return false;
      case Op::load: return !in.buffers[inst.imm].written;
      case Op::write:
      case Op::reserve:
      case Op::store_local:
      case Op::exit: return inst.args[0] > loop;
      case Op::read:
      case Op::snapshot:
      case Op::load_local: return inst.args[0] > loop || !writes_.any_between(inst.args[0], loop, last);
      default: return true;
    }
  }

  Value visit(Value at) override {
    if (const auto repeat = repeats_.find(at); repeat != repeats_.end()) {
      map[at] = map[repeat->second];
      return at + 1;
    }
    const auto found = stores_.find(at);
    if (found == stores_.end()) return copy(at);
    // The first loop stays behind, as dead code.
    const Value store = found->second;
    const Value producer = parents_[store];
    map[producer] = map[parents_[at]];
    walk(producer + 1, store);
    map[at] = map[in[store].args[2]];
    return at + 1;
  }

  std::vector<Value> parents_;
  Writes writes_;
  /// For each load that is replaced, the store that it read.
  std::map<Value, Value> stores_;
  /// For each further load of the same value in a step, the first.
  std::map<Value, Value> repeats_;
};

}  // namespace

Kernel fuse_loops(const Kernel& kernel) { return Fuser(kernel).run(); }

}  // namespace weft::passes

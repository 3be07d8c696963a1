#include <utility>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// The writes that another in the same region replaces, with no read or exit between them.
std::vector<bool> find_overwritten(const Kernel& kernel, const std::vector<Value>& parents) {
  std::vector<bool> overwritten(kernel.size());
  std::vector<Value> unread(kernel.size(), no_value);
  Value last_exit = 0;
  for (Value at = 0; at < kernel.size(); ++at) {
    const Inst& inst = kernel[at];
    if (inst.op == Op::exit) last_exit = at;
    if (inst.op == Op::read) unread[inst.args[0]] = no_value;
    if (inst.op != Op::write) continue;
    const Value previous = std::exchange(unread[inst.args[0]], at);
    if (previous != no_value && previous > last_exit && parents[previous] == parents[at])
      overwritten[previous] = true;
  }
  return overwritten;
}

class DeadCodeRemover final : public Rewriter {
 public:
  explicit DeadCodeRemover(const Kernel& kernel) : Rewriter(kernel), live_(kernel.size()) {
    const std::vector<Value> parents = find_parents(in);
    const std::vector<bool> overwritten = find_overwritten(in, parents);
    // What a var, local or region needs once it is live: its writes, its exits and its closer.
    std::vector<std::vector<Value>> followers(in.size());
    for (Value at = 0; at < in.size(); ++at) {
      if (overwritten[at]) continue;
      switch (in[at].op) {
        case Op::store:
        case Op::atomic:
        case Op::check:
        case Op::loop: keep(at); break;
        case Op::write:
        case Op::reserve:
        case Op::store_local:
        case Op::exit:
        case Op::else_:
        case Op::end:
        case Op::yield: followers[in[at].args[0]].push_back(at); break;
        default: break;
      }
    }
    for (const Value extent : in.launch_values()) keep(extent);
    while (!pending_.empty()) {
      const Value at = pending_.back();
      pending_.pop_back();
      for_each_operand(in[at], [this](Value operand) { keep(operand); });
      for (const Value follower : followers[at]) keep(follower);
      if (parents[at] != no_value) keep(parents[at]);
    }
  }

 private:
  void keep(Value at) {
    if (live_[at]) return;
    live_[at] = true;
    pending_.push_back(at);
  }

  [[nodiscard]] bool is_empty(Value opener) const {
    Value at = opener + 1;
    while (!live_[at]) ++at;
    return at == in.closer(opener);
  }

  Value visit(Value at) override {
    if (!live_[at]) return at + 1;
    if (in[at].op != Op::else_ || !is_empty(at)) return copy(at);
    out.end();
    return in.closer(at) + 1;
  }

  std::vector<bool> live_;
  std::vector<Value> pending_;
};

}  // namespace

Kernel remove_dead_code(const Kernel& kernel) { return DeadCodeRemover(kernel).run(); }

}  // namespace weft::passes

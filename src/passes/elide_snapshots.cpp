#include <algorithm>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class SnapshotElider final : public Rewriter {
 public:
  explicit SnapshotElider(const Kernel& kernel)
      : Rewriter(kernel), writes_(kernel), needed_until_(kernel.size()) {
    const std::vector<Value> parents = find_parents(in);
    // Backwards, so that a snapshot of a snapshot passes its own uses on.
    for (Value at = in.size(); at-- > 0;) {
      if (in[at].op != Op::load_local && in[at].op != Op::snapshot) continue;
      const Value source = in[at].args[0];
      Value last = std::max(at, needed_until_[at]);
      // A use in a loop comes after all of that loop, the next time round.
      for (Value region = parents[at]; region != parents[source]; region = parents[region]) {
        if (is_loop(in[region].op)) last = std::max(last, in.closer(region));
      }
      needed_until_[source] = std::max(needed_until_[source], last);
    }
  }

 private:
  Value visit(Value at) override {
    if (in[at].op != Op::snapshot || writes_.any_between(in[at].args[0], at, needed_until_[at]))
      return copy(at);
    map[at] = map[in[at].args[0]];
    return at + 1;
  }

  Writes writes_;
  std::vector<Value> needed_until_;
};

}  // namespace

Kernel elide_snapshots(const Kernel& kernel) { return SnapshotElider(kernel).run(); }

}  // namespace weft::passes

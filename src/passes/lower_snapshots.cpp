#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class SnapshotLowerer final : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  Value visit(Value at) override {
    if (in[at].op != Op::snapshot) return copy(at);
    const Inst snapshot = translated(at);
    map[at] = out.local(snapshot.type, snapshot.args[1]);
    const Value k = out.begin_for(snapshot.args[1]);
    out.store_local(map[at], k, out.load_local(snapshot.args[0], k));
    out.end();
    return at + 1;
  }
};

}  // namespace

Kernel lower_snapshots(const Kernel& kernel) { return SnapshotLowerer(kernel).run(); }

}  // namespace weft::passes

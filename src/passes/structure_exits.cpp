#include "ir/rare.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class ExitStructurer final : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  /// Each converted exit nests the rest of its block one level deeper.
  static constexpr int max_depth = 16;

  [[nodiscard]] bool always_leaves(Value at, Value block) const {
    const Inst& inst = in[at];
    return inst.op == Op::exit && inst.args[0] == block && in[inst.args[1]].op == Op::constant &&
           in[inst.args[1]].imm != 0;
  }

  /// Translates code after which nothing more of `block` runs.
  void tail(Value first, Value last, Value block, int depth) {
    while (first < last) {
      const Inst& inst = in[first];
      out.site = inst.site;
      if (always_leaves(first, block)) return;
      if (depth < max_depth && inst.op == Op::exit && inst.args[0] == block) {
        out.begin_if(out.op(Op::bit_not, map[inst.args[1]]));
        tail(first + 1, last, block, depth + 1);
        return out.end();
      }
      if (depth < max_depth && inst.op == Op::if_ && branch(first, last, block, depth)) return;
      const Value next = end_of(in, first);
      walk(first, next);
      first = next;
    }
  }

  /// If one side of an if_ ends by leaving the block, what follows the if_ moves into the other side.
  bool branch(Value at, Value last, Value block, int depth) {
    const Value middle = in.closer(at);
    const Value end = end_of(in, at) - 1;
    const bool first_leaves = always_leaves(middle - 1, block);
    const bool second_leaves = end != middle && always_leaves(end - 1, block);
    if ((!first_leaves && !second_leaves && end + 1 != last) || ir::opens_rare(in, at)) return false;
    const auto side = [&](Value opener, Value closer, bool leaves) {
      if (leaves || end + 1 == last) return tail(opener + 1, closer, block, depth + 1);
      walk(opener + 1, closer);
      tail(end + 1, last, block, depth + 1);
    };
    map[at] = out.begin_if(map[in[at].args[0]]);
    side(at, middle, first_leaves);
    out.begin_else();
    side(middle, end, second_leaves);
    out.end();
    return true;
  }

  Value visit(Value at) override {
    if (in[at].op != Op::block) return copy(at);
    // Simplify drops the block unless some exit is left.
    copy(at);
    tail(at + 1, in.closer(at), at, 0);
    return copy(in.closer(at));
  }
};

}  // namespace

Kernel structure_exits(const Kernel& kernel) { return ExitStructurer(kernel).run(); }

}  // namespace weft::passes

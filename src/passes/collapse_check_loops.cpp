#include <algorithm>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class CheckLoopCollapser final : public Rewriter {
 public:
  explicit CheckLoopCollapser(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {}

 private:
  [[nodiscard]] bool is_fixed(Value value, Value loop) const {
    return value < loop || in[value].op == Op::constant;
  }

  /// Whether it checks a subscript that moves by a constant in each step against a fixed extent.
  [[nodiscard]] bool is_monotonic(const Inst& check, Value loop) const {
    const Inst& test = in[check.args[0]];
    if (test.op != Op::in_range || in[test.args[0]].type != i64 || !is_fixed(test.args[1], loop))
      return false;
    const Affine subscript = indices_.form(test.args[0]);
    const Range modest{-ir::max_elements, ir::max_elements};
    return modest.contains(subscript.scale_of(loop)) && subscript.scale_of(loop) != 0 &&
           indices_.range(test.args[1]).within({0, ir::max_elements}) &&
           std::ranges::all_of(subscript.terms, [&](const Affine::Term& term) { return term.atom <= loop; });
  }

  [[nodiscard]] bool only_checks(Value loop) const {
    return std::all_of(&in[loop + 1], &in[in.closer(loop)], [&](const Inst& inst) {
      return is_pure(inst.op) || (inst.op == Op::check && is_monotonic(inst, loop));
    });
  }

  Value first_failing_step(const Inst& test, Value loop) {
    const Affine subscript = indices_.form(test.args[0]);
    const std::int64_t step = subscript.scale_of(loop);
    const Value first = emit_sum(subscript.without(loop));
    const Value extent = test.args[1] < loop ? map[test.args[1]] : out.append(in[test.args[1]]);
    const Value room = step > 0 ? out.sub(out.sub(extent, out.integer(1)), first) : first;
    const Value passing = out.add(out.div(room, out.integer(std::abs(step))), out.integer(1));
    return out.select(out.op(Op::in_range, first, extent), passing, out.integer(0));
  }

  Value visit(Value at) override {
    if (in[at].op != Op::for_ || !only_checks(at)) return copy(at);
    const Value count = map[in[at].args[0]];
    Value step = out.sub(count, out.integer(1));
    for (Value inside = at; inside < in.closer(at); ++inside) {
      if (in[inside].op == Op::check)
        step = out.op(Op::min, step, first_failing_step(in[in[inside].args[0]], at));
    }
    out.begin_if(out.op(Op::lt, out.integer(0), count));
    map[at] = step;
    walk(at + 1, in.closer(at));
    out.end();
    return in.closer(at) + 1;
  }

  Indices indices_;
};

}  // namespace

Kernel collapse_check_loops(const Kernel& kernel) { return CheckLoopCollapser(kernel).run(); }

}  // namespace weft::passes

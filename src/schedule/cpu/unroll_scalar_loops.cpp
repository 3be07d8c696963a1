#include "schedule/cpu/unroll_scalar_loops.h"

#include <algorithm>
#include <set>

#include "analysis/indices.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

class Unroller final : public passes::Rewriter {
 public:
  explicit Unroller(const ir::Kernel& kernel) : Rewriter(kernel), indices_(kernel) {}

  std::vector<Unrolled> unrolled;

 private:
  static constexpr std::int64_t doublings = 2;
  static constexpr std::int64_t copies = 1 << doublings;

  [[nodiscard]] bool is_worth_unrolling(Value at) const {
    constexpr Value longest = 32;
    // Bounds the time to compile.
    constexpr Value largest_kernel = 1000;
    if (in[at].op != Op::for_ || in[in[at].args[0]].op == Op::constant || in.closer(at) - at > longest ||
        out.kernel.size() + in.size() - at > largest_kernel) {
      return false;
    }
    return std::all_of(&in[at + 1], &in[in.closer(at)], [](const ir::Inst& inst) {
      return (is_expression(inst.op) && !is_math(inst.op)) || family_of(inst.op) == ir::Family::variable ||
             inst.op == Op::store || inst.op == Op::check;
    });
  }

  /// Whether a subscript is the loop's counter plus something that the loop does not change.
  [[nodiscard]] bool advances(Value subscript, Value loop) const {
    const analysis::Affine form = indices_.form(subscript);
    return form.scale_of(loop) == 1 && std::ranges::all_of(form.terms, [&](const auto& term) {
             return term.atom <= loop || is_leaf(in[term.atom].op);
           });
  }

  /// Emits whether each of the checks holds in a step.
  Value hold_at(Value loop, Value step, const std::set<Value>& checks) {
    Value all = out.truth(true);
    for (const Value check : checks) {
      const ir::Inst& test = in[in[check].args[0]];
      const Value subscript = out.add(emit_sum(indices_.form(test.args[0]).without(loop)), step);
      all = out.op(Op::bit_and, all, out.op(Op::in_range, subscript, map[test.args[1]]));
    }
    return all;
  }

  /// The if_ that lets a loop run only when it has few steps, as for a short sum, or no_value.
  [[nodiscard]] Value guard_of(Value loop) const {
    const analysis::Affine spare =
        analysis::Affine{.constant = 4096}.minus(indices_.exact_form(in[loop].args[0]));
    const Value parent = indices_.parent(loop);
    const bool bounds = parent != ir::no_value && in[parent].op == Op::if_ &&
                        indices_.holds_at(loop, spare) && !indices_.holds_at(parent, spare);
    return bounds ? map[parent] : ir::no_value;
  }

  Value visit(Value loop) override {
    if (!is_worth_unrolling(loop)) return copy(loop);
    const Value end = in.closer(loop);
    std::set<Value> checks;
    for (Value at = loop + 1; at < end; ++at) {
      if (is_leaf(in[at].op)) copy(at);
      if (in[at].op != Op::check) continue;
      const ir::Inst& test = in[in[at].args[0]];
      if (test.op == Op::in_range && advances(test.args[0], loop) &&
          (test.args[1] < loop || is_leaf(in[test.args[1]].op)))
        checks.insert(at);
    }
    const Value zero = out.integer(0);
    Value count = map[in[loop].args[0]];
    if (indices_.range(in[loop].args[0]).low < 0) count = out.op(Op::max, count, zero);
    // A subscript that wrapped on the way would end negative, and so out of range.
    const Value first_holds = hold_at(loop, zero, checks);
    const Value safe =
        out.op(Op::bit_and, first_holds, hold_at(loop, out.sub(count, out.integer(1)), checks));
    const Value rounds = out.select(safe, out.op(Op::shr, count, out.integer(doublings)), zero);

    const Value round = out.begin_for(rounds);
    std::vector<Value> streams;
    const Value first = out.mul(round, out.integer(copies));
    for (std::int64_t k = 0; k < copies; ++k) {
      map[loop] = out.add(first, out.integer(k));
      for (Value at = loop + 1; at < end; ++at) {
        if (!checks.contains(at)) copy(at);
        if (k == 0 && in[at].op == Op::load && advances(in[at].args[0], loop)) streams.push_back(map[at]);
      }
    }
    out.end();

    const Value done = out.mul(rounds, out.integer(copies));
    unrolled.push_back({round, out.begin_for(out.sub(count, done)), guard_of(loop), streams});
    map[loop] = out.add(done, unrolled.back().remainder);
    walk(loop + 1, end);
    out.end();
    return end + 1;
  }

  analysis::Indices indices_;
};

}  // namespace

std::vector<Unrolled> unroll_scalar_loops(ir::Kernel& kernel) {
  Unroller unroller(kernel);
  kernel = unroller.run();
  return unroller.unrolled;
}

}  // namespace weft::cpu

#include "backends/cpu/unroll_walks.h"

#include <algorithm>

#include "analysis/ranges.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

class Unroller final : public passes::Rewriter {
 public:
  explicit Unroller(const ir::Kernel& kernel)
      : Rewriter(kernel), ranges_(analysis::find_ranges(kernel)), parents_(ir::find_parents(kernel)) {}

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

  /// Emits whether each of the checks holds in a step.
  Value hold_at(Value loop, Value step, const std::set<Value>& checks) {
    map[loop] = step;
    for (const Value at : find_advancing(in, loop)) {
      if (at != loop) copy(at);
    }
    Value all = out.truth(true);
    for (const Value check : checks)
      all = out.op(Op::bit_and, all, out.append(translated(in[check].args[0])));
    return all;
  }

  /// The if_ that lets a loop run only when it has few steps, as for a short sum, or no_value.
  [[nodiscard]] Value guard_of(Value loop) const {
    constexpr std::uint64_t few = 4096;
    const Value parent = parents_[loop];
    if (parent == ir::no_value || in[parent].op != Op::if_) return ir::no_value;
    const ir::Inst& test = in[in[parent].args[0]];
    const bool bounds = test.op == Op::le && test.args[0] == in[loop].args[0] &&
                        in[test.args[1]].op == Op::constant && in[test.args[1]].imm <= few;
    return bounds ? map[parent] : ir::no_value;
  }

  Value visit(Value loop) override {
    if (!is_worth_unrolling(loop)) return copy(loop);
    const Value end = in.closer(loop);
    const std::set<Value> advancing = find_advancing(in, loop);
    std::set<Value> checks;
    for (Value at = loop + 1; at < end; ++at) {
      if (is_leaf(in[at].op)) copy(at);
      if (in[at].op != Op::check) continue;
      const ir::Inst& test = in[in[at].args[0]];
      if (test.op == Op::in_range && advancing.contains(test.args[0]) && test.args[1] < loop)
        checks.insert(at);
    }
    const Value zero = out.integer(0);
    Value count = map[in[loop].args[0]];
    if (ranges_[in[loop].args[0]].low < 0) count = out.op(Op::max, count, zero);
    // A subscript that wrapped on the way would end negative, and so out of range.
    const Value first_holds = hold_at(loop, zero, checks);
    const Value safe =
        out.op(Op::bit_and, first_holds, hold_at(loop, out.sub(count, out.integer(1)), checks));
    const Value rounds = out.select(safe, out.op(Op::shr, count, out.integer(doublings)), zero);

    const Value round = out.begin_for(rounds);
    std::vector<Value> walks;
    const Value first = out.mul(round, out.integer(copies));
    for (std::int64_t k = 0; k < copies; ++k) {
      map[loop] = out.add(first, out.integer(k));
      for (Value at = loop + 1; at < end; ++at) {
        if (!checks.contains(at)) copy(at);
        if (k == 0 && in[at].op == Op::load && advancing.contains(in[at].args[0])) walks.push_back(map[at]);
      }
    }
    out.end();

    const Value done = out.mul(rounds, out.integer(copies));
    unrolled.push_back({round, out.begin_for(out.sub(count, done)), guard_of(loop), walks});
    map[loop] = out.add(done, unrolled.back().rest);
    walk(loop + 1, end);
    out.end();
    return end + 1;
  }

  std::vector<analysis::Range> ranges_;
  std::vector<Value> parents_;
};

}  // namespace

std::set<Value> find_advancing(const ir::Kernel& kernel, Value loop) {
  const auto is_fixed = [&](Value operand) { return operand < loop || is_leaf(kernel[operand].op); };
  std::set<Value> advancing{loop};
  for (Value v = loop + 1; v < kernel.closer(loop); ++v) {
    const auto [a, b, c, d] = kernel[v].args;
    if (kernel[v].op == Op::add &&
        ((advancing.contains(a) && is_fixed(b)) || (advancing.contains(b) && is_fixed(a))))
      advancing.insert(v);
  }
  return advancing;
}

std::vector<Unrolled> unroll_walks(ir::Kernel& kernel) {
  Unroller unroller(kernel);
  kernel = unroller.run();
  return unroller.unrolled;
}

}  // namespace weft::cpu

#include "schedule/cpu/sink_branches.h"

#include <algorithm>

#include "ir/invariant.h"
#include "ir/rare.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Value;

class BranchSinker final : public passes::Rewriter {
 public:
  explicit BranchSinker(const ir::Kernel& kernel) : Rewriter(kernel), indices_(kernel) {}

 private:
  /// Elements that skip the branch will go through the loop's steps too. So the count must be one that they
  /// could have been asked for: short, or within the arrays' bounds without a check or a branch to say so.
  [[nodiscard]] bool may_run_idle(Value loop) const {
    constexpr std::int64_t few = 1 << 14;
    const Value count = in[loop].args[0];
    if (!indices_.is_launch_constant(count)) return false;
    if (indices_.range(count).high <= few) return true;
    const std::vector<Value> sources = ir::find_dependencies(in, std::array{count});
    const auto limits_count = [&](const Inst& inst) {
      if (inst.op != Op::if_ && inst.op != Op::check) return false;
      return std::ranges::any_of(ir::find_dependencies(in, std::array{inst.args[0]}), [&](Value value) {
        return in[value].op == Op::param && std::ranges::binary_search(sources, value);
      });
    };
    const auto before_end = std::span(in.insts).first(in.closer(loop));
    const bool has_check = std::ranges::count(before_end.subspan(loop), Op::check, &Inst::op) != 0;
    return !has_check && std::ranges::none_of(before_end.first(loop), limits_count);
  }

  /// One past the last statement of a branch that is or holds a loop; or no_value if what comes before that
  /// cannot run for every element.
  [[nodiscard]] Value end_of_loops(Value side) const {
    Value end = no_value;
    for (Value at = side + 1; at < in.closer(side); at = end_of(in, at)) {
      const auto statement = std::span(in.insts).first(end_of(in, at)).subspan(at);
      if (!ir::opens_rare(in, at) && std::ranges::any_of(statement, ir::is_loop, &Inst::op))
        end = end_of(in, at);
    }
    for (Value at = side + 1; end != no_value && at < end; ++at) {
      const Op op = in[at].op;
      if (op == Op::exit || op == Op::loop || family_of(op) == ir::Family::local) return no_value;
      if (is_loop(op) && !may_run_idle(at)) return no_value;
    }
    return end;
  }

  /// The value that `compute` gives where the condition holds, and 0 elsewhere.
  Value guarded_value(Value condition, DType type, const auto& compute) {
    const Value result = out.var(out.constant(type, 0));
    out.begin_if(condition);
    out.write(result, compute());
    out.end();
    return out.read(result);
  }

  void predicate(Value at, Value condition) {
    const Inst& inst = in[at];
    out.site = inst.site;
    if (is_pure(inst.op) || inst.op == Op::var || inst.op == Op::read) {
      copy(at);
    } else if (inst.op == Op::load) {
      map[at] = guarded_value(condition, inst.type, [&] { return out.append(translated(at)); });
    } else if (inst.op == Op::if_ && !ir::opens_rare(in, at)) {
      Value taken = map[inst.args[0]];
      for (Value side = at; opens_region(in[side].op); side = in.closer(side)) {
        if (side != at) taken = out.op(Op::bit_not, taken);
        out.begin_if(out.op(Op::bit_and, condition, taken));
        walk(side + 1, in.closer(side));
        out.end();
      }
    } else if (inst.op == Op::reduce) {
      const Value yield = in.closer(at);
      const Value term = in[yield].args[1];
      copy(at);
      const Value guarded = guarded_value(condition, in[yield].type, [&] {
        walk(at + 1, yield);
        return map[term];
      });
      Inst closer = translated(yield);
      closer.args[1] = guarded;
      map[yield] = out.append(closer);
    } else {
      const bool is_for = inst.op == Op::for_;
      if (is_for) copy(at);
      out.begin_if(condition);
      is_for ? walk(at + 1, in.closer(at)) : walk(at, end_of(in, at));
      out.end();
      if (is_for) out.end();
    }
  }

  Value visit(Value at) override {
    if (in[at].op != Op::if_ || indices_.parent(at) != no_value || ir::opens_rare(in, at)) return copy(at);
    const Value middle = in.closer(at);
    const bool has_else = in[middle].op == Op::else_;
    const Value side = has_else && end_of_loops(at) == no_value ? middle : at;
    const Value end = end_of_loops(side);
    if (end == no_value) return copy(at);
    const Value condition = side == at ? map[in[at].args[0]] : out.op(Op::bit_not, map[in[at].args[0]]);
    for (Value statement = side + 1; statement < end; statement = end_of(in, statement))
      predicate(statement, condition);
    out.begin_if(condition);
    walk(end, in.closer(side));
    if (has_else) {
      const Value other = side == at ? middle : at;
      out.begin_else();
      walk(other + 1, in.closer(other));
    }
    out.end();
    return end_of(in, at);
  }

  analysis::Indices indices_;
};

}  // namespace

ir::Kernel sink_branches(const ir::Kernel& kernel) { return BranchSinker(kernel).run(); }

}  // namespace weft::cpu

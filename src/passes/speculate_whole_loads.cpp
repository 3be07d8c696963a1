#include "passes/speculate_whole_loads.h"

#include <algorithm>
#include <set>

#include "ir/structure.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// The doubles that a kernel converts to an integer and compares with what they were.
std::vector<bool> find_tested(const Kernel& kernel) {
  std::vector<bool> tested(kernel.size());
  for (const Inst& inst : kernel.insts) {
    for (int side = 0; inst.op == Op::eq && side < 2; ++side) {
      const Inst& back = kernel[inst.args.at(side)];
      if (back.op != Op::cast || back.type != f64) continue;
      const Inst& there = kernel[back.args[0]];
      if (there.op == Op::cast && there.type == i64) tested[inst.args.at(1 - side)] = true;
    }
  }
  return tested;
}

/// Whether a whole result suggests whole operands.
bool passes_wholeness_on(Op op) {
  return may_be_affine(op) || op == Op::min || op == Op::max || op == Op::select || op == Op::read ||
         op == Op::var || op == Op::load_local || op == Op::snapshot;
}

/// The buffers that give a term of some subscript. One that gives only whole subscripts would gain nothing.
std::set<std::uint64_t> find_tables(const Kernel& kernel) {
  const std::vector<bool> tested = find_tested(kernel);
  std::vector<bool> is_term(kernel.size());
  std::set<std::uint64_t> tables;
  // The second round reaches what a loop writes after it has read.
  for (int round = 0; round < 2; ++round) {
    for (Value at = kernel.size(); at-- > 0;) {
      const Inst& inst = kernel[at];
      if (inst.op == Op::load && is_term[at]) tables.insert(inst.imm);
      const bool assigns = (inst.op == Op::write || inst.op == Op::store_local) && is_term[inst.args[0]];
      if (!assigns && !((tested[at] || is_term[at]) && passes_wholeness_on(inst.op))) continue;
      for_each_operand(inst, [&](Value operand) { is_term[operand] = kernel[operand].type == f64; });
    }
  }
  return tables;
}

class Speculator final : public Rewriter {
 public:
  Speculator(const Kernel& kernel, std::set<std::uint64_t> tables)
      : Rewriter(kernel), tables_(std::move(tables)) {}

 private:
  Value visit(Value at) override {
    copy(at);
    // A reduce may hold no check.
    const auto is_reduce = [&](Value region) { return out.kernel[region].op == Op::reduce; };
    if (in[at].op != Op::load || !tables_.contains(in[at].imm) ||
        std::ranges::any_of(out.open_regions(), is_reduce))
      return at + 1;
    const Value whole = out.cast(out.cast(map[at], i32), f64);
    const auto bits = [&](Value x) { return out.emit(Op::bitcast, u64, {x}); };
    out.emit(Op::check, boolean, {out.op(Op::eq, bits(whole), bits(map[at]))}, speculation_check);
    map[at] = whole;
    return at + 1;
  }

  std::set<std::uint64_t> tables_;
};

}  // namespace

bool suits_speculation(const Kernel& kernel) {
  return std::ranges::count(kernel.insts, Op::check, &Inst::op) != 0 && ir::may_run_twice(kernel) &&
         !find_tables(kernel).empty();
}

Kernel speculate_whole_loads(const Kernel& kernel) {
  // These bring each use of a table next to its check, and out of the reduces, which may hold no check.
  Kernel exposed = checked("rematerialise_subscripts", rematerialise_subscripts(simplify(kernel)));
  exposed = checked("lower_reduces", lower_short_reduces(simplify(exposed)));
  return checked("speculate_whole_loads", Speculator(exposed, find_tables(kernel)).run());
}

}  // namespace weft::passes

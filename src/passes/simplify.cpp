// The statement half of simplify: vars, branches, loops and checks. Folder does the expressions.
#include "ir/invariant.h"
#include "passes/folder.h"
#include "passes/passes.h"

namespace weft::passes {
namespace {

/// Which floats, and vars of floats, lead to a conversion to an integer.
std::vector<bool> find_subscripts(const Kernel& kernel) {
  std::vector<bool> found(kernel.size());
  for (Value at = kernel.size(); at-- > 0;) {
    const Inst& inst = kernel[at];
    if (!(inst.op == Op::cast && is_integer(inst.type)) && !(found[at] && is_float(inst.type))) continue;
    for_each_operand(inst, [&](Value operand) { found[operand] = true; });
  }
  return found;
}

class Simplifier final : public Rewriter {
 public:
  explicit Simplifier(const Kernel& kernel)
      : Rewriter(kernel),
        folder_(out),
        ranges_(find_ranges(kernel)),
        parents_(find_parents(kernel)),
        subscripts_(find_subscripts(kernel)),
        vars_(kernel.size()),
        exited_(kernel.size()) {
    for (Value at = 0; at < in.size(); ++at) {
      if (in[at].op == Op::exit && !is_idle_exit(at)) exited_[in[at].args[0]] = true;
    }
  }

 private:
  struct VarState {
    /// What it holds, for as long as `region` is open.
    Value value = no_value;
    Value region = no_value;
    /// An i64 var that counts along with a float.
    Value shadow = no_value;
  };

  /// The extents come first, where no assumption about an element can affect them. Params and indices
  /// follow, so that all regions share them.
  void begin() override {
    for (const Value at : ir::find_dependencies(in, in.launch_values())) visit(at);
    if (in.padding != no_value) out.kernel.padding = map[in.padding];
    for (const Value extent : in.domain) out.kernel.domain.push_back(map[extent]);
    for (const Op leaf : {Op::param, Op::index}) {
      for (const Inst& inst : in.insts) {
        if (inst.op == leaf) folder_.fold(inst);
      }
    }
  }

  [[nodiscard]] bool is_idle_exit(Value at) const {
    const Value target = in[at].args[0];
    return in[target].op == Op::block && in.closer(target) == at + 1;
  }

  Value append(Value at, const Inst& inst) {
    map[at] = folder_.append(inst);
    return at + 1;
  }

  Value emit(Op op, DType type, Value a, Value b = no_value) {
    return folder_.append({.op = op, .type = type, .site = out.site, .args = {a, b, no_value, no_value}});
  }

  void remember(Value var, Value value) {
    vars_[var].value = value;
    vars_[var].region = folder_.region();
  }

  [[nodiscard]] Value content(Value var) const {
    return folder_.is_open(vars_[var].region) ? vars_[var].value : no_value;
  }

  void declare(Value at, const Inst& inst) {
    append(at, inst);
    folder_.narrow(map[at], ranges_[at]);
    remember(at, inst.args[0]);
    if (!is_float(inst.type) || !subscripts_[at] || !ranges_[at].known()) return;
    vars_[at].shadow = emit(Op::var, i64, folder_.cast(inst.args[0], i64));
    folder_.narrow(vars_[at].shadow, ranges_[at]);
  }

  void read(Value at, const Inst& inst) {
    const Value var = in[at].args[0];
    map[at] = content(var);
    if (map[at] != no_value) return;
    append(at, inst);
    remember(var, map[at]);
    if (vars_[var].shadow != no_value) folder_.set_integer(map[at], emit(Op::read, i64, vars_[var].shadow));
  }

  void write(Value at, const Inst& inst) {
    const Value var = in[at].args[0];
    if (content(var) == inst.args[1]) return;
    append(at, inst);
    remember(var, inst.args[1]);
    if (vars_[var].shadow != no_value)
      emit(Op::write, i64, vars_[var].shadow, folder_.cast(inst.args[1], i64));
  }

  /// Returns whether the code after it can run.
  bool leave(Value target, Value condition) {
    const std::optional<bool> taken = folder_.truth_of(condition);
    if (taken == false) return true;
    emit(Op::exit, boolean, map[target], folder_.resolve(condition));
    folder_.assume(condition, false);
    return !taken;
  }

  Value branch(Value at, const Inst& inst) {
    const Value middle = in.closer(at);
    const Value end = end_of(in, at) - 1;
    if (const std::optional<bool> taken = folder_.truth_of(inst.args[0])) {
      walk((*taken ? at : middle) + 1, *taken ? middle : end);
      return end + 1;
    }
    Value first = at + 1;
    while (is_leaf(in[first].op)) ++first;
    if (in[first].op == Op::exit && first + 1 == end) {
      walk(at + 1, first);
      leave(in[first].args[0], folder_.op(Op::bit_and, inst.args[0], map[in[first].args[1]]));
      return end + 1;
    }
    append(at, inst);
    folder_.assume(inst.args[0], true);
    return at + 1;
  }

  Value repeat(Value at, Inst inst) {
    const Value end = in.closer(at);
    if (inst.op != Op::loop) {
      inst.args[0] = folder_.resolve(inst.args[0]);
      if (folder_.range(inst.args[0]).high <= 0) {
        if (inst.op == Op::reduce)
          map[end] = folder_.constant(in[end].type, identity_of(inst.combine, in[end].type));
        return end + 1;
      }
    }
    for (Value inside = at; inside < end; ++inside) {
      if (in[inside].op == Op::write) vars_[in[inside].args[0]].value = no_value;
    }
    return append(at, inst);
  }

  Value access(Value at, Inst inst) {
    Value& index = inst.args.at(inst.op == Op::load_local || inst.op == Op::store_local ? 1 : 0);
    index = folder_.canonical(index);
    if (inst.op != Op::load || in.buffers[inst.imm].written) return append(at, inst);
    map[at] = folder_.fold(inst);
    return at + 1;
  }

  Value visit(Value at) override {
    const Inst inst = translated(at);
    switch (inst.op) {
      case Op::load:
      case Op::store:
      case Op::atomic:
      case Op::load_local:
      case Op::store_local: return access(at, inst);
      case Op::var: declare(at, inst); break;
      case Op::read: read(at, inst); break;
      case Op::write: write(at, inst); break;
      case Op::if_: return branch(at, inst);
      case Op::else_:
        append(at, inst);
        folder_.assume(out.kernel[inst.args[0]].args[0], false);
        break;
      case Op::for_:
      case Op::loop:
      case Op::reduce: return repeat(at, inst);
      case Op::block:
        if (exited_[at]) return append(at, inst);
        walk(at + 1, in.closer(at));
        return in.closer(at) + 1;
      case Op::exit:
        return is_idle_exit(at) || leave(in[at].args[0], inst.args[1]) ? at + 1 : in.closer(parents_[at]);
      case Op::end: {
        const Inst opener = out.kernel[inst.args[0]];
        const Inst last = out.kernel.insts.back();
        append(at, inst);
        // A branch that always leaves was not taken by whatever gets past it.
        const bool leaves = last.op == Op::exit && folder_.truth_of(last.args[1]) == true;
        if (opener.op == Op::if_ && leaves) folder_.assume(opener.args[0], false);
        break;
      }
      case Op::check:
        if (folder_.truth_of(inst.args[0]) == true) break;
        append(at, inst);
        folder_.assume(inst.args[0], true);
        break;
      default:
        if (!is_scalar_op(inst.op) && !is_leaf(inst.op)) return append(at, inst);
        map[at] = folder_.fold(inst);
    }
    return at + 1;
  }

  Folder folder_;
  std::vector<Range> ranges_;
  std::vector<Value> parents_;
  std::vector<bool> subscripts_;
  std::vector<VarState> vars_;
  /// Whether an exit leaves each block.
  std::vector<bool> exited_;
};

}  // namespace

Kernel simplify(const Kernel& kernel) { return remove_dead_code(Simplifier(kernel).run()); }

}  // namespace weft::passes

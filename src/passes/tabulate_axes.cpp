#include "passes/tabulate_axes.h"

#include <algorithm>
#include <bit>
#include <map>

#include "ir/structure.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

// Roughly, in instructions.
constexpr double function_work = 20;
constexpr double division_work = 4;
constexpr double assumed_steps = 64;
/// What a value must cost to be worth a load, and what all its repetitions must to be worth a launch.
constexpr double least_work = 16;
constexpr double least_saving = 1 << 22;
constexpr double least_repetitions = 8;
constexpr std::size_t most_tables = 8;

bool changes_holder(Op op) { return op == Op::write || op == Op::store_local || op == Op::reserve; }

/// An instruction outside every region, or a whole region with all that it holds.
struct Statement {
  Value first;
  Value end;
  /// One bit for each axis that it depends on, through data or control.
  std::uint64_t axes = 0;
  /// Its own, and that of the costliest chain of statements that leads to it.
  double work = 0;
};

/// The last instruction of a statement, if that gives a value.
Value value_of(const Kernel& kernel, const Statement& statement) {
  const Op op = kernel[statement.end - 1].op;
  const bool gives = is_scalar_op(op) || op == Op::read || op == Op::load_local || op == Op::yield;
  return gives ? statement.end - 1 : no_value;
}

std::vector<Statement> find_statements(const Kernel& kernel, const Indices& indices) {
  std::vector<Statement> statements;
  // For a var or a local, as it is at the point that has been reached.
  std::vector<std::uint64_t> axes(kernel.size());
  std::vector<double> work(kernel.size());
  std::vector<double> runs(kernel.size());
  for (Value first = 0; first < kernel.size(); first = statements.back().end) {
    Statement& statement = statements.emplace_back(Statement{first, end_of(kernel, first)});
    double before = 0;
    for (Value at = first; at < statement.end; ++at) {
      const Inst& inst = kernel[at];
      if (inst.op == Op::index) statement.axes |= std::uint64_t{1} << inst.imm;
      for_each_operand(inst, [&](Value operand) {
        statement.axes |= axes[operand];
        before = std::max(before, work[operand]);
      });
      runs[at] = indices.parent(at) == no_value ? 1 : runs[indices.parent(at)];
      if (inst.op == Op::loop) runs[at] *= assumed_steps;
      if (inst.op == Op::for_ || inst.op == Op::reduce)
        runs[at] *= std::min(static_cast<double>(indices.range(at).high) + 1, assumed_steps);
      const bool divides = inst.op == Op::div || inst.op == Op::rem || inst.op == Op::sqrt;
      // Sums of indices are mostly free, and worth more to the analysis of strides than a table could save.
      if (is_scalar_op(inst.op) && inst.type != i64)
        statement.work += runs[at] * (is_math(inst.op) ? function_work : divides ? division_work : 1);
    }
    if (statement.axes != 0) statement.work += before;
    for (Value at = first; at < statement.end; ++at) {
      const Value changed = changes_holder(kernel[at].op) ? kernel[at].args[0] : at;
      axes[changed] = statement.axes;
      work[changed] = statement.axes != 0 ? statement.work : 0;
    }
  }
  return statements;
}

/// The axis of each value that goes into a table.
using Chosen = std::map<Value, std::size_t>;

/// Goes back from what the kernel must do, and stops at the last value that depends on one axis.
class Chooser {
 public:
  Chooser(const Kernel& kernel, std::size_t room)
      : kernel_(kernel), indices_(kernel), needed_(kernel.size()) {
    const std::vector<Statement> statements = find_statements(kernel, indices_);
    for (const Value extent : kernel.domain) needed_[extent] = true;
    // The axes whose fillers run the statements from here back.
    std::uint64_t filled = 0;
    for (std::size_t k = statements.size(); k-- > 0;) {
      const Statement& statement = statements[k];
      const Value value = value_of(kernel, statement);
      if (value != no_value && needed_[value] && chosen.size() < room && repays(statement)) {
        chosen[value] = std::countr_zero(statement.axes);
        filled |= statement.axes;
      } else if (is_needed(statement,
                           std::has_single_bit(statement.axes) && (statement.axes & filled) != 0)) {
        for (Value at = statement.first; at < statement.end; ++at) {
          needed_[at] = true;
          for_each_operand(kernel[at], [&](Value operand) { needed_[operand] = true; });
        }
        kept.push_back(statement);
      }
    }
  }

  Chosen chosen;
  /// What remains of the kernel.
  std::vector<Statement> kept;

 private:
  [[nodiscard]] bool repays(const Statement& statement) const {
    if (!std::has_single_bit(statement.axes) || statement.work < least_work) return false;
    double elements = 1;
    double repetitions = 1;
    for (std::size_t axis = 0; axis < kernel_.domain.size(); ++axis) {
      const auto extent = static_cast<double>(indices_.range(kernel_.domain[axis]).high);
      elements *= extent;
      if (statement.axes >> axis != 1) repetitions *= extent;
    }
    return repetitions >= least_repetitions && elements * statement.work >= least_saving;
  }

  /// A region that a filler has run is known to end, and to pass its checks. A lone check stays, for what it
  /// tells the passes.
  [[nodiscard]] bool is_needed(const Statement& statement, bool was_run) const {
    for (Value at = statement.first; at < statement.end; ++at) {
      const Inst& inst = kernel_[at];
      if (needed_[at] || inst.op == Op::store || (changes_holder(inst.op) && needed_[inst.args[0]]))
        return true;
      if (inst.op == Op::check && (!was_run || at == statement.first)) return true;
      if (inst.op == Op::loop && !was_run) return true;
    }
    return false;
  }

  const Kernel& kernel_;
  Indices indices_;
  std::vector<bool> needed_;
};

/// Writes either the filler for an axis, or with no axis the kernel that reads the tables.
class Splitter final : public Rewriter {
 public:
  Splitter(const Kernel& kernel, const Chooser& chooser, std::optional<std::size_t> axis)
      : Rewriter(kernel), chosen_(chooser.chosen), axis_(axis), kept_(kernel.size()) {
    for (const auto& [value, its_axis] : chosen_) {
      buffers_[value] = out.buffer(in[value].type, its_axis == axis);
      if (its_axis == axis) std::fill(kept_.begin(), kept_.begin() + value + 1, true);
    }
    for (const Statement& statement : chooser.kept) {
      if (!axis) std::fill(kept_.begin() + statement.first, kept_.begin() + statement.end, true);
    }
  }

 private:
  void finish() override {
    if (!axis_) return;
    out.kernel.domain = {map[in.domain[*axis_]]};
    // It is as specialised as the kernel that it serves, and so is compiled once.
    for (ir::Param& param : out.kernel.params) param.bakeable = false;
  }

  Value position(std::size_t axis) {
    if (axis_ && axis != axis_) return out.integer(0);
    return out.emit(Op::index, i64, {}, axis_ ? 0 : axis);
  }

  Value visit(Value at) override {
    const auto table = chosen_.find(at);
    if (table != chosen_.end() && !axis_) map[at] = out.load(buffers_[at], position(table->second));
    if (!kept_[at] || (axis_ && in[at].op == Op::store)) return at + 1;
    if (in[at].op == Op::index) {
      map[at] = position(in[at].imm);
      return at + 1;
    }
    copy(at);
    // Which check failed is of no interest, and some numbers have a meaning for the runtime.
    if (axis_ && in[at].op == Op::check) out.kernel.insts.back().imm = 0;
    if (table != chosen_.end() && table->second == axis_) out.store(buffers_[at], position(*axis_), map[at]);
    return at + 1;
  }

  const Chosen& chosen_;
  std::optional<std::size_t> axis_;
  std::vector<bool> kept_;
  std::map<Value, std::uint32_t> buffers_;
};

}  // namespace

bool suits_tables(const Kernel& kernel) {
  const auto is_costly = [](const Inst& inst) { return is_math(inst.op) || is_loop(inst.op); };
  return kernel.domain.size() > 1 && std::ranges::any_of(kernel.insts, is_costly) &&
         ir::may_run_twice(kernel);
}

std::optional<Tabulated> tabulate_axes(const Kernel& kernel, std::size_t most_buffers) {
  const Kernel exposed = simplify(hoist_invariants(structure_exits(simplify(simplify(kernel)))));
  const Chooser chooser(exposed, std::min(most_tables, most_buffers - kernel.buffers.size()));
  if (chooser.chosen.empty()) return std::nullopt;
  Tabulated result{checked("tabulate_axes", Splitter(exposed, chooser, std::nullopt).run()), {}, {}};
  std::map<std::size_t, std::size_t> fillers;
  for (const auto& [value, axis] : chooser.chosen) {
    const auto [filler, fresh] = fillers.try_emplace(axis, fillers.size());
    if (fresh)
      result.fillers.push_back(
          checked("tabulate_axes", remove_dead_code(Splitter(exposed, chooser, axis).run())));
    result.tables.push_back({exposed[value].type, filler->second});
  }
  return result;
}

}  // namespace weft::passes

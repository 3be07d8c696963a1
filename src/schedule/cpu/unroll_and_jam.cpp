#include "schedule/cpu/unroll_and_jam.h"

#include <algorithm>

#include "analysis/indices.h"
#include "analysis/lanes.h"
#include "ir/invariant.h"
#include "ir/rare.h"
#include "ir/structure.h"
#include "passes/passes.h"
#include "schedule/cpu/order_for_registers.h"

namespace weft::cpu {
namespace {

using ir::no_value;
using ir::Op;
using ir::Value;

bool may_repeat(const ir::Kernel& kernel) {
  return std::ranges::none_of(kernel.insts, [&](const ir::Inst& inst) {
    return inst.op == Op::atomic || (inst.op == Op::load && kernel.buffers[inst.imm].written);
  });
}

class Jammer {
 public:
  Jammer(const ir::Kernel& kernel, const Jam& jam)
      : in_(kernel),
        rows_(jam.rows),
        axis_(jam.axis),
        in_lockstep_(jam.in_lockstep),
        skews_(jam.skews),
        across_(analysis::classify_lanes(kernel, jam.axis)),
        copies_(jam.rows, std::vector<Value>(kernel.size())),
        per_row_(kernel.size()) {
    out_.kernel.params = kernel.params;
    out_.kernel.buffers = kernel.buffers;
    find_per_row();
  }

  std::optional<ir::Kernel> run() {
    if (shares_storage_ || skews_ != has_skewed_loop_) return std::nullopt;
    for (const Value v : ir::find_dependencies(in_, in_.domain)) copy(v, 0);
    const Value extent = copies_[0][in_.domain[axis_]];
    const Value count = out_.integer(rows_);
    const Value steps = out_.div(out_.add(extent, out_.integer(rows_ - 1)), count);
    const Value start = out_.mul(out_.emit(Op::index, i64, {}, axis_), count);
    first_row_ = out_.op(Op::min, start, out_.sub(extent, count));
    for (Value at = 0; at < in_.size();)
      at = is_skewed(at) ? skew(at) : is_separate(at) ? separate(at) : jam(at);
    for (const Value axis : in_.domain) out_.kernel.domain.push_back(copies_[0][axis]);
    out_.kernel.domain[axis_] = steps;
    return out_.kernel;
  }

 private:
  [[nodiscard]] bool is_separate(Value v) const { return opens_region(in_[v].op) && across_.divergent[v]; }

  [[nodiscard]] bool is_skewed(Value v) const {
    if (in_[v].op != Op::for_ || in_.known(in_[v].args[0]).value_or(0) < rows_ || across_.divergent[v])
      return false;
    const auto is_straight = [](const ir::Inst& inst) { return !is_loop(inst.op) && inst.op != Op::exit; };
    return skews_ && std::all_of(&in_[v + 1], &in_[in_.closer(v)], is_straight) &&
           indices_.slides_along(v, axis_);
  }

  void find_per_row() {
    Value own_until = 0;
    for (Value v = 0; v < in_.size(); ++v) {
      const ir::Inst& inst = in_[v];
      has_skewed_loop_ = has_skewed_loop_ || (v >= own_until && is_skewed(v));
      if (v >= own_until && (is_separate(v) || is_skewed(v))) own_until = end_of(in_, v);
      per_row_[v] = v < own_until || !across_.strides[v].uniform();
      const bool assigns = inst.op == Op::write || inst.op == Op::store_local;
      if (assigns || inst.op == Op::store || inst.op == Op::check || inst.op == Op::reserve)
        ir::for_each_operand(inst, [&](Value operand) { per_row_[v] = per_row_[v] || per_row_[operand]; });
      // Rows take turns in their own regions, so each would see what the one before had written there.
      shares_storage_ = shares_storage_ || (assigns && per_row_[v] && !per_row_[inst.args[0]]);
    }
  }

  void copy(Value v, unsigned row) {
    ir::Inst inst = in_[v];
    if (inst.op == Op::index && inst.imm == axis_) {
      copies_[row][v] = out_.add(first_row_, out_.integer(row));
    } else if (row > 0 && !per_row_[v]) {
      copies_[row][v] = copies_[0][v];
    } else {
      for (Value& arg : std::span(inst.args).first(inst.arity())) arg = copies_[row][arg];
      copies_[row][v] = out_.append(inst);
    }
  }

  Value copy_for_each_row(Value first, Value last) {
    for (unsigned row = 0; row < rows_; ++row) {
      for (Value v = first; v < last; ++v) copy(v, row);
    }
    return last;
  }

  Value jam(Value first) {
    Value last = first + 1;
    while (!in_lockstep_ && last < in_.size() && is_movable(in_, first) && is_movable(in_, last)) ++last;
    return copy_for_each_row(first, last);
  }

  /// Each row runs one step behind the one before, so that all read the same column of their windows at once.
  /// The steps in which only some rows take part are written out before and after the loop.
  Value skew(Value loop) {
    const std::int64_t steps = in_.known(in_[loop].args[0]).value_or(0);
    const std::int64_t lag = rows_ - 1;
    const auto take_step = [&](Value time, std::int64_t first_row, std::int64_t last_row) {
      for (auto row = static_cast<unsigned>(first_row); row <= last_row; ++row) {
        copies_[row][loop] = out_.sub(time, out_.integer(row));
        for (Value v = loop + 1; v < in_.closer(loop); ++v) copy(v, row);
      }
    };
    for (std::int64_t time = 0; time < lag; ++time) take_step(out_.integer(time), 0, time);
    const Value counter = out_.begin_for(out_.integer(steps - lag));
    take_step(out_.add(counter, out_.integer(lag)), 0, lag);
    out_.end();
    for (std::int64_t done = 0; done < lag; ++done) take_step(out_.integer(steps + done), done + 1, lag);
    return in_.closer(loop) + 1;
  }

  Value separate(Value opener) {
    if (!ir::opens_rare(in_, opener)) return copy_for_each_row(opener, end_of(in_, opener));
    // With a test for each row, LLVM would put off the later rows' work, and spill what they share.
    const Value condition = in_[opener].args[0];
    Value any = copies_[0][condition];
    for (unsigned row = 1; row < rows_; ++row) any = out_.op(Op::bit_or, any, copies_[row][condition]);
    out_.begin_if(any);
    copy_for_each_row(opener, end_of(in_, opener));
    ir::end_rare(out_);
    return end_of(in_, opener);
  }

  const ir::Kernel& in_;
  unsigned rows_;
  std::size_t axis_;
  bool in_lockstep_;
  bool skews_;
  analysis::Indices indices_{in_};
  analysis::Lanes across_;
  ir::Builder out_;
  /// For each row, the translation of each old value.
  std::vector<std::vector<Value>> copies_;
  /// Whether each row needs its own copy of an instruction.
  std::vector<bool> per_row_;
  bool has_skewed_loop_ = false;
  bool shares_storage_ = false;
  Value first_row_ = no_value;
};

}  // namespace

std::optional<ir::Kernel> unroll_and_jam(const ir::Kernel& kernel, const Jam& jam) {
  if (kernel.domain.size() <= jam.axis || !may_repeat(kernel)) return std::nullopt;
  if (kernel.known(kernel.domain[jam.axis]).value_or(ir::max_elements) < 4 * jam.rows) return std::nullopt;
  const std::optional<ir::Kernel> jammed = Jammer(kernel, jam).run();
  if (!jammed) return std::nullopt;
  const ir::Kernel shared =
      passes::checked("simplify", passes::simplify(passes::checked("unroll_and_jam", *jammed)));
  return passes::checked("hoist_invariants", passes::hoist_invariants(shared));
}

}  // namespace weft::cpu

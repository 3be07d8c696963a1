#include "schedule/cpu/strip_mine.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "analysis/lanes.h"
#include "analysis/ranges.h"
#include "ir/rare.h"
#include "ir/sum_order.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;

/// The plain loops of rare branches are not strip-mined, and can only follow the others.
std::vector<Value> find_loops(const Kernel& kernel) {
  const std::vector<bool> rare = ir::find_rare(kernel);
  std::vector<Value> loops;
  for (Value at = 0; at < kernel.size(); ++at) {
    if (ir::is_loop(kernel[at].op) && (!rare[at] || kernel[at].op == Op::reduce)) loops.push_back(at);
  }
  return loops;
}

/// The vars from before a loop that it writes.
std::set<Value> find_carried(const Kernel& kernel, Value loop) {
  std::set<Value> vars;
  for (Value at = loop; at < kernel.closer(loop); ++at) {
    if (kernel[at].op == Op::write && kernel[at].args[0] < loop) vars.insert(kernel[at].args[0]);
  }
  return vars;
}

/// Whether the code up to the last loop's end may run again and again, with every loop left unfinished.
bool can_repeat(const Kernel& kernel, const std::vector<Value>& loops, const analysis::Lanes& lanes) {
  std::vector<bool> unfinished(kernel.size());
  for (Value at = 0; at <= kernel.closer(loops.back()); ++at) {
    const Inst& inst = kernel[at];
    ir::for_each_operand(inst,
                         [&](Value operand) { unfinished[at] = unfinished[at] || unfinished[operand]; });
    const bool harmless = (is_scalar_op(inst.op) || inst.op == Op::read) && lanes.parent[at] == no_value;
    if (unfinished[at] && !harmless) return false;
    switch (inst.op) {
      case Op::store:
      case Op::atomic:
      case Op::local:
      case Op::loop:
      case Op::exit: return false;
      case Op::load:
        if (kernel.buffers[inst.imm].written) return false;
        break;
      case Op::check:
        // A later loop may count on all of an earlier one's checks.
        if (at > loops.front() && loops.size() > 1) return false;
        break;
      case Op::for_:
      case Op::reduce:
        if (lanes.parent[at] != no_value || !lanes.strides[inst.args[0]].uniform()) return false;
        break;
      case Op::yield: unfinished[at] = true; break;
      case Op::end:
        if (kernel[inst.args[0]].op != Op::for_) break;
        for (const Value var : find_carried(kernel, inst.args[0])) {
          // Kept in a local, a subscript would lose its stride.
          if (lanes.strides[var].affine()) return false;
          unfinished[var] = true;
        }
        break;
      default: break;
    }
  }
  return true;
}

/// A load of whole vectors that strides far at each of many steps, and that elements do not share; or
/// no_value. There is none if any load in a loop goes lane by lane, since each lane then has cache lines of
/// its own to use up.
Value find_far_striding_load(const Kernel& kernel, const std::vector<Value>& loops,
                             const analysis::Lanes& lanes, const Target& target) {
  constexpr double far_bytes = 512;
  const analysis::Indices indices(kernel);
  double elements = 1;
  bool is_sized = true;
  std::uint64_t long_axes = 0;
  for (std::size_t axis = 0; axis < kernel.domain.size(); ++axis) {
    elements *= static_cast<double>(indices.range(kernel.domain[axis]).high);
    is_sized = is_sized && kernel.known(kernel.domain[axis]);
    if (kernel.known(kernel.domain[axis]) != 1) long_axes |= std::uint64_t{1} << axis;
  }
  Value found = no_value;
  for (const Value loop : loops) {
    const analysis::LoopStrides strides = indices.strides_in(loop);
    const auto steps = static_cast<double>(indices.range(kernel[loop].args[0]).high);
    for (Value at = loop; at < kernel.closer(loop); ++at) {
      const Value index = kernel[at].args[0];
      if (kernel[at].op != Op::load || lanes.strides[index].uniform()) continue;
      if (!lanes.strides[index].dense()) return no_value;
      const auto bytes = static_cast<double>(size_of(kernel[at].type));
      const std::optional<std::int64_t> step = strides[index].step;
      const bool is_near = step && std::abs(static_cast<double>(*step)) * bytes <= far_bytes;
      const bool is_shared = (indices.sources(index).axes & long_axes) != long_axes;
      // Where windows overlap, there are fewer values than reads.
      const double reach = static_cast<double>(indices.range(index).high) + 1;
      const double own = is_sized ? std::min(steps, reach / elements) : steps;
      if (!is_near && !is_shared && strips_pay(target, elements * own * bytes, own)) found = at;
    }
  }
  return found;
}

class StripMiner final : public passes::Rewriter {
 public:
  explicit StripMiner(const Kernel& kernel)
      : Rewriter(kernel), ranges_(analysis::find_ranges(kernel)), last_loop_(find_loops(kernel).back()) {}

  Strips strips;

 private:
  void begin() override {
    strips.first_param = in.params.size();
    number_ = out.param({});
    shift_ = out.param({});
    zero_ = out.integer(0);
    needed_ = one_ = out.integer(1);
  }

  Value visit(Value at) override {
    if (at > last_loop_ || !ir::is_loop(in[at].op)) return copy(at);
    in[at].op == Op::reduce ? mine_reduce(at) : mine_for(at);
    if (at != last_loop_) return in.closer(at) + 1;

    const Value next = out.add(number_, one_);
    strips.unfinished = out.op(Op::lt, next, needed_);
    out.begin_if(strips.unfinished);
    for (const auto& [var, local] : saved_) out.store_local(local, zero_, out.read(var));
    out.end();
    out.begin_if(out.op(Op::eq, next, needed_));
    walk(in.closer(at) + 1, in.size());
    out.end();
    return in.size();
  }

  Value keep(DType type, std::int64_t count) {
    return *strips.kept.insert(out.local(type, out.integer(count))).first;
  }

  /// Saves a var after each strip, and gives it that value again if `resuming`.
  void resume(Value var, Value resuming) {
    const Value local = saved_.emplace_back(var, keep(out.type_of(var), 1)).second;
    out.begin_if(resuming);
    out.write(var, out.load_local(local, zero_));
    out.end();
  }

  /// The strips that `count` steps take. It is at least 1.
  Value strips_for(Value count) {
    return out.add(out.op(Op::shr, out.sub(out.op(Op::max, count, one_), one_), shift_), one_);
  }

  /// Opens a loop over piece number `piece` of `count` steps, and returns the step. The whole takes `needed`
  /// strips.
  Value begin_piece(Value piece, Value count, Value needed) {
    needed_ = out.op(Op::max, needed_, needed);
    const Value first = out.op(Op::shl, piece, shift_);
    const Value steps = out.op(Op::min, out.sub(count, first), out.op(Op::shl, one_, shift_));
    return out.add(first, out.begin_for(out.select(out.op(Op::lt, number_, needed), steps, zero_)));
  }

  void mine_for(Value loop) {
    for (const Value var : find_carried(in, loop)) resume(map[var], out.op(Op::lt, zero_, number_));
    const Value count = map[in[loop].args[0]];
    map[loop] = begin_piece(number_, count, strips_for(count));
    walk(loop + 1, in.closer(loop));
    out.end();
  }

  void combine(Value reduce, Value total, Value left, Value right) {
    out.site = in[reduce].site;
    out.fast = in[reduce].fast;
    const Value result = out.op(in[reduce].combine, left, right);
    out.fast = false;
    out.write(total, result);
  }

  /// Folds term `k` into the total, and closes the loop.
  void end_piece(Value reduce, Value total, Value k) {
    map[reduce] = k;
    walk(reduce + 1, in.closer(reduce));
    combine(reduce, total, out.read(total), map[in[in.closer(reduce)].args[1]]);
    out.end();
  }

  void mine_reduce(Value reduce) {
    const DType type = in[in.closer(reduce)].type;
    const Value total = out.var(out.constant(type, identity_of(in[reduce].combine, type)));
    // Integers wrap, so any order gives the same bits.
    if (is_float(type)) {
      mine_partials(reduce, total);
    } else {
      const Value count = map[in[reduce].args[0]];
      resume(total, out.op(Op::lt, zero_, number_));
      end_piece(reduce, total, begin_piece(number_, count, strips_for(count)));
    }
    map[in.closer(reduce)] = out.read(total);
  }

  /// Folds the partial results of ir/sum_order.h one after another, each in the same number of pieces.
  void mine_partials(Value reduce, Value total) {
    const Value count = map[in[reduce].args[0]];
    const Value block_terms = out.integer(ir::block_terms);
    const Value block_partials = out.integer(ir::block_partials);
    const Value is_short = out.op(Op::le, count, out.integer(ir::sequential_terms));
    const auto terms_from = [&](Value start) {
      const Value rounded_up =
          out.add(out.op(Op::min, out.sub(count, start), block_terms), out.integer(ir::block_partials - 1));
      return out.select(is_short, count, out.div(rounded_up, block_partials));
    };
    const Value blocks = out.add(out.div(out.sub(count, one_), block_terms), one_);
    const Value partials = out.select(is_short, one_, out.mul(blocks, block_partials));
    const Value pieces = strips_for(terms_from(zero_));
    // Strips that only other loops need are further pieces of the last partial.
    const Value last = out.sub(partials, one_);
    const Value partial = out.op(Op::min, out.div(number_, pieces), last);
    const Value piece = out.sub(number_, out.mul(partial, pieces));
    const Value start = out.add(out.mul(out.div(partial, block_partials), block_terms),
                                out.op(Op::rem, partial, block_partials));
    const Value stride = out.select(is_short, one_, block_partials);

    resume(total, out.op(Op::lt, zero_, piece));
    const Value step = begin_piece(piece, terms_from(start), out.mul(partials, pieces));
    end_piece(reduce, total, out.add(start, out.mul(step, stride)));
    out.begin_if(out.op(Op::eq, out.add(piece, one_), pieces));
    combine_partial(reduce, total, partial, out.op(Op::lt, partial, last));
    if (ir::is_redone_in_order(in, reduce) && ranges_[in[reduce].args[0]].high > ir::sequential_terms)
      redo_unless_finite(reduce, total, out.op(Op::eq, partial, last));
    out.end();
  }

  void redo_unless_finite(Value reduce, Value total, Value complete) {
    const DType type = out.type_of(total);
    const Value size = out.op(Op::abs, out.read(total));
    const Value finite = out.op(Op::lt, size, out.number(type, INFINITY));
    out.begin_if(out.op(Op::bit_and, complete, out.op(Op::bit_not, finite)));
    const Value again = out.var(out.number(type, 0));
    end_piece(reduce, again, out.begin_for(map[in[reduce].args[0]]));
    out.write(total, out.read(again));
    ir::end_rare(out);
  }

  /// Partials are combined as a binary counter carries: pending[level] holds the result of 2^level of them.
  /// The last one takes in all that are pending.
  void combine_partial(Value reduce, Value total, Value partial, Value more_follow) {
    const std::int64_t blocks =
        std::max<std::int64_t>(ranges_[in[reduce].args[0]].high, 0) / ir::block_terms + 1;
    const std::int64_t levels = std::bit_width(static_cast<std::uint64_t>(blocks * ir::block_partials)) + 1;
    const Value pending = keep(out.type_of(total), levels);
    const Value level = out.begin_for(out.integer(levels));
    const Value bits = out.op(Op::shr, partial, level);
    out.begin_if(out.op(Op::eq, out.op(Op::bit_and, bits, one_), one_));
    const Value earlier = out.load_local(pending, level);
    combine(reduce, total, earlier, out.read(total));
    out.begin_else();
    out.store_local(pending, level, out.read(total));
    out.exit(level, out.op(Op::bit_or, more_follow, out.op(Op::eq, bits, zero_)));
    out.end();
    out.end();
  }

  std::vector<analysis::Range> ranges_;
  Value last_loop_;
  Value number_ = no_value;
  Value shift_ = no_value;
  Value zero_ = no_value;
  Value one_ = no_value;
  /// The most strips that any loop so far takes.
  Value needed_ = no_value;
  /// Vars, and the locals that keep them.
  std::vector<std::pair<Value, Value>> saved_;
};

}  // namespace

bool strips_pay(const Target& target, double bytes, double steps) {
  return bytes >= static_cast<double>(target.second_cache_bytes) &&
         steps > static_cast<double>(target.prefetch_streams);
}

bool suits_strip_mining(const Kernel& kernel, std::size_t lane_axis, const Target& target) {
  const std::vector<Value> loops = find_loops(kernel);
  if (loops.empty() || kernel.size() > longest_strip_mined) return false;
  const analysis::Lanes lanes = analysis::classify_lanes(kernel, lane_axis);
  return can_repeat(kernel, loops, lanes) && find_far_striding_load(kernel, loops, lanes, target) != no_value;
}

Strips strip_mine(Kernel& kernel, std::size_t lane_axis, const Target& target) {
  StripMiner miner(kernel);
  const Value load =
      find_far_striding_load(kernel, find_loops(kernel), analysis::classify_lanes(kernel, lane_axis), target);
  miner.strips.buffer = kernel[load].imm;
  kernel = miner.run();
  return miner.strips;
}

}  // namespace weft::cpu

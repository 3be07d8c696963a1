#include "schedule/cpu/split_counters.h"

#include <map>

#include "analysis/lanes.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::no_value;
using ir::Op;
using ir::Value;

/// For each var, the loop that gets a copy of it.
using Splits = std::map<Value, Value>;

/// The varying vars that start the same in all lanes, and are first written in a divergent loop that runs
/// once.
Splits find_candidates(const ir::Kernel& kernel, const analysis::Lanes& lanes) {
  Splits splits;
  std::vector<bool> written(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    if (kernel[v].op != Op::write || written[kernel[v].args[0]]) continue;
    const Value var = kernel[v].args[0];
    written[var] = true;
    if (!lanes.strides[var].varying() || lanes.strides[kernel[var].args[0]].varying()) continue;
    Value outermost = no_value;
    for (Value region = lanes.parent[v]; region != lanes.parent[var]; region = lanes.parent[region]) {
      if (ir::is_loop(kernel[region].op)) outermost = region;
    }
    if (outermost != no_value && lanes.divergent[outermost]) splits[var] = outermost;
  }
  return splits;
}

class Splitter final : public passes::Rewriter {
 public:
  Splitter(const ir::Kernel& kernel, const Splits& splits) : Rewriter(kernel), splits_(splits) {}

  /// The new var that stands for each old one in its loop.
  std::map<Value, Value> copies;

 private:
  Value visit(Value at) override {
    const ir::Inst& inst = in[at];
    for (const auto& [var, loop] : splits_) {
      if (loop == at) copies[var] = out.var(map[in[var].args[0]]);
    }
    const auto split =
        inst.op == Op::read || inst.op == Op::write ? splits_.find(inst.args[0]) : splits_.end();
    if (split == splits_.end() || at < split->second || at > in.closer(split->second)) return copy(at);
    if (inst.op == Op::write) copy(at);
    ir::Inst access = translated(at);
    access.args[0] = copies[split->first];
    map[at] = out.append(access);
    return at + 1;
  }

  const Splits& splits_;
};

/// Turns `while a && b` into two exits if only one of the two differs between lanes.
class ExitSplitter final : public passes::Rewriter {
 public:
  ExitSplitter(const ir::Kernel& kernel, std::size_t lane_axis)
      : Rewriter(kernel), lanes_(analysis::classify_lanes(kernel, lane_axis)) {}

 private:
  Value visit(Value at) override {
    if (in[at].op != Op::exit) return copy(at);
    const ir::Inst& condition = in[in[at].args[1]];
    const bool negated = condition.op == Op::bit_not;
    const ir::Inst& test = negated ? in[condition.args[0]] : condition;
    if (test.op != (negated ? Op::bit_and : Op::bit_or)) return copy(at);
    Value same = test.args[0];
    Value differing = test.args[1];
    if (lanes_.strides[differing].uniform()) std::swap(same, differing);
    if (!lanes_.strides[same].uniform() || lanes_.strides[differing].uniform()) return copy(at);
    for (const Value side : {same, differing})
      out.exit(map[in[at].args[0]], negated ? out.op(Op::bit_not, map[side]) : map[side]);
    return at + 1;
  }

  analysis::Lanes lanes_;
};

}  // namespace

ir::Kernel split_counters(const ir::Kernel& kernel, std::size_t lane_axis) {
  Splits splits = find_candidates(kernel, analysis::classify_lanes(kernel, lane_axis));
  if (splits.empty()) return kernel;
  Splitter trial(kernel, splits);
  const analysis::Lanes lanes = analysis::classify_lanes(trial.run(), lane_axis);
  std::erase_if(splits,
                [&](const auto& split) { return lanes.strides[trial.copies[split.first]].varying(); });
  return passes::remove_dead_code(ExitSplitter(Splitter(kernel, splits).run(), lane_axis).run());
}

}  // namespace weft::cpu

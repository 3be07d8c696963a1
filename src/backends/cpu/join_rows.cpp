#include "backends/cpu/join_rows.h"

#include <algorithm>

#include "backends/cpu/plan.h"
#include "ir/builder.h"
#include "passes/passes.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

bool may_repeat(const ir::Kernel& kernel) {
  return std::ranges::none_of(kernel.insts, [&](const ir::Inst& inst) {
    return inst.op == Op::check || inst.op == Op::atomic || inst.op == Op::local ||
           (inst.op == Op::load && kernel.buffers[inst.imm].written);
  });
}

bool differs_by_row(const ir::Kernel& kernel, const schedule::Lanes& rows, Value v) {
  const ir::Inst& inst = kernel[v];
  const auto differs = [&](Value value) { return !rows.spread[value].uniform(); };
  if (inst.op == Op::store || inst.op == Op::write) return differs(inst.args[0]) || differs(inst.args[1]);
  return differs(v);
}

}  // namespace

std::optional<ir::Kernel> join_rows(const ir::Kernel& kernel, unsigned rows) {
  if (kernel.domain.size() < 2 || !may_repeat(kernel)) return std::nullopt;
  const std::int64_t extent = known_value(kernel, kernel.domain[1]).value_or(0);
  if (extent < 4 * rows) return std::nullopt;
  const schedule::Lanes across = schedule::classify_lanes(kernel, 1);
  if (std::ranges::count(across.divergent, true) > 0) return std::nullopt;

  ir::Builder b;
  b.kernel.params = kernel.params;
  b.kernel.buffers = kernel.buffers;
  const Value steps = b.integer((extent - 1) / rows + 1);
  const Value step = b.emit(Op::index, i64, {}, 1);
  const Value start = b.mul(step, b.integer(rows));
  const Value first_row = b.op(Op::min, start, b.integer(extent - rows));

  std::vector copies(rows, std::vector<Value>(kernel.size()));
  for (Value v = 0; v < kernel.size(); ++v) {
    for (unsigned row = 0; row < rows; ++row) {
      ir::Inst inst = kernel[v];
      if (inst.op == Op::index && inst.imm == 1) {
        copies[row][v] = b.add(first_row, b.integer(row));
      } else if (row > 0 && !differs_by_row(kernel, across, v)) {
        copies[row][v] = copies[0][v];
      } else {
        for (Value& arg : std::span(inst.args).first(inst.arity())) arg = copies[row][arg];
        copies[row][v] = b.append(inst);
      }
    }
  }
  for (const Value axis : kernel.domain) b.kernel.domain.push_back(copies[0][axis]);
  b.kernel.domain[1] = steps;
  return passes::simplify(b.kernel);
}

}  // namespace weft::cpu

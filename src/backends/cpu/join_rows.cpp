#include "backends/cpu/join_rows.h"

#include <algorithm>

#include "backends/cpu/order.h"
#include "backends/cpu/plan.h"
#include "ir/builder.h"
#include "ir/invariant.h"
#include "ir/rare.h"
#include "passes/passes.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

bool may_repeat(const ir::Kernel& kernel) {
  return std::ranges::none_of(kernel.insts, [&](const ir::Inst& inst) {
    return inst.op == Op::atomic || inst.op == Op::local ||
           (inst.op == Op::load && kernel.buffers[inst.imm].written);
  });
}

bool differs_by_row(const ir::Kernel& kernel, const schedule::Lanes& rows, Value v) {
  const ir::Inst& inst = kernel[v];
  const auto differs = [&](Value value) { return !rows.spread[value].uniform(); };
  if (inst.op == Op::store || inst.op == Op::write || inst.op == Op::check)
    return std::ranges::any_of(std::span(inst.args).first(inst.arity()), differs);
  return differs(v);
}

}  // namespace

std::optional<ir::Kernel> join_rows(const ir::Kernel& kernel, unsigned rows) {
  if (kernel.domain.size() < 2 || !may_repeat(kernel)) return std::nullopt;
  if (known_value(kernel, kernel.domain[1]).value_or(ir::max_elements) < 4 * rows) return std::nullopt;
  const schedule::Lanes across = schedule::classify_lanes(kernel, 1);
  // Each row gets its own copy of a rare branch, so there they may part.
  std::vector<bool> apart(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    if (apart[v] || !across.divergent[v]) continue;
    if (!ir::opens_rare(kernel, v)) return std::nullopt;
    std::fill(apart.begin() + v, apart.begin() + kernel.closer(v) + 1, true);
  }

  ir::Builder b;
  b.kernel.params = kernel.params;
  b.kernel.buffers = kernel.buffers;
  std::vector copies(rows, std::vector<Value>(kernel.size()));
  Value first_row = ir::no_value;
  const auto copy = [&](Value v, unsigned row) {
    ir::Inst inst = kernel[v];
    if (inst.op == Op::index && inst.imm == 1) {
      copies[row][v] = b.add(first_row, b.integer(row));
    } else if (row > 0 && !apart[v] && !differs_by_row(kernel, across, v)) {
      copies[row][v] = copies[0][v];
    } else {
      for (Value& arg : std::span(inst.args).first(inst.arity())) arg = copies[row][arg];
      copies[row][v] = b.append(inst);
    }
  };
  for (const Value v : ir::find_dependencies(kernel, kernel.domain)) copy(v, 0);
  const Value extent = copies[0][kernel.domain[1]];
  const Value count = b.integer(rows);
  const Value steps = b.div(b.add(extent, b.integer(rows - 1)), count);
  const Value start = b.mul(b.emit(Op::index, i64, {}, 1), count);
  first_row = b.op(Op::min, start, b.sub(extent, count));

  // Straight-line code goes a row at a time. Ordering for registers then lets later rows use each shared
  // value while it is at hand.
  for (Value first = 0, last = 0; first < kernel.size(); first = last) {
    last = (apart[first] ? kernel.closer(first) : first) + 1;
    while (last < kernel.size() && is_movable(kernel, first) && is_movable(kernel, last)) ++last;
    if (apart[first]) {
      // With a test for each row, LLVM would put off the later rows' work, and spill what they share.
      const Value condition = kernel[first].args[0];
      Value any = copies[0][condition];
      for (unsigned row = 1; row < rows; ++row) any = b.op(Op::bit_or, any, copies[row][condition]);
      b.begin_if(any);
    }
    for (unsigned row = 0; row < rows; ++row) {
      for (Value v = first; v < last; ++v) copy(v, row);
    }
    if (apart[first]) ir::end_rare(b);
  }
  for (const Value axis : kernel.domain) b.kernel.domain.push_back(copies[0][axis]);
  b.kernel.domain[1] = steps;
  return passes::simplify(b.kernel);
}

}  // namespace weft::cpu

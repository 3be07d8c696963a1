#include "array/signs.h"

#include "analysis/signs.h"

namespace weft::detail {
namespace {

using ir::Op;
using Signs = runtime::Buffer::Signs;

/// The buffers with these numbers each hold `elements` floats.
bool are_positive(const Lowering& checks, const std::vector<std::size_t>& numbers, std::int64_t elements) {
  Lowering out(checks.device());
  out.locate(Operation::current().site);
  const ir::Value element = out.axis(out.runtime_size(elements));
  ir::Value positive = out.truth(true);
  for (const std::size_t k : numbers) {
    const DType type = checks.kernel.buffers[k].type;
    const ir::Value x = out.get(out.bind(checks.inputs().buffers[k], type, false), element).re;
    const ir::Value sign = out.op(Op::copysign, out.number(type, 1), x);
    positive = out.op(Op::bit_and, positive, out.op(Op::lt, out.number(type, 0), sign));
  }
  out.check(positive, {}, {});
  return out.passes();
}

}  // namespace

bool holds_by_signs(const Lowering& checks, std::int64_t elements) {
  const std::vector<runtime::BufferPtr>& buffers = checks.inputs().buffers;
  std::vector<bool> positive(buffers.size());
  const auto hold = [&] {
    return analysis::checks_hold_by_sign(checks.kernel, checks.inputs().scalars, positive);
  };
  std::vector<std::size_t> unknown;
  for (std::size_t k = 0; k < buffers.size(); ++k) {
    const DType type = checks.kernel.buffers[k].type;
    positive[k] = buffers[k]->signs() == Signs::positive;
    const bool read_whole = std::cmp_equal(buffers[k]->bytes() / size_of(type), elements);
    if (buffers[k]->signs() == Signs::unknown && is_float(type) && read_whole) unknown.push_back(k);
  }
  if (hold()) return true;
  for (const std::size_t k : unknown) positive[k] = true;
  if (unknown.empty() || !hold()) return false;
  // Test only the buffers that must be positive. One that is only squared, say, may well have negative
  // values.
  std::vector<std::size_t> needed;
  for (const std::size_t k : unknown) {
    positive[k] = false;
    if (hold()) continue;
    positive[k] = true;
    needed.push_back(k);
  }
  const bool found = are_positive(checks, needed, elements);
  for (const std::size_t k : needed) buffers[k]->remember(found ? Signs::positive : Signs::any);
  return found;
}

}  // namespace weft::detail

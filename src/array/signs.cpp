#include "array/signs.h"

#include "analysis/signs.h"
#include "array/job.h"

namespace weft::detail {
namespace {

using ir::Op;
using Signs = runtime::Buffer::Signs;

/// Whether stored vectors of floats, which have one length, hold no negative number and no -0.
bool are_positive(const Nodes& arrays) {
  const Extent& elements = arrays.front()->shape[0];
  Job job(*arrays.front()->device, {}, Reason::alone);
  for (const NodePtr& array : arrays) job.read(array, Use::anywhere);
  return job.passes([&](Lowering& out, Index&) {
    out.locate(Operation::current().site);
    const ir::Value index = out.axis(out.runtime_size(elements.known()));
    ir::Value positive = out.truth(true);
    for (const NodePtr& array : arrays) {
      const ir::Value sign = out.op(Op::copysign, out.number(array->type, 1), out.element(array, index).re);
      positive = out.op(Op::bit_and, positive, out.op(Op::lt, out.number(array->type, 0), sign));
    }
    out.check(positive, {}, {});
  });
}

}  // namespace

bool holds_by_signs(const ir::Kernel& checks, const runtime::Inputs& inputs, std::int64_t elements) {
  const std::vector<runtime::BufferPtr>& buffers = inputs.buffers;
  std::vector<bool> positive(buffers.size());
  const auto hold = [&] { return analysis::checks_hold_by_sign(checks, inputs.scalars, positive); };
  std::vector<std::size_t> unknown;
  for (std::size_t k = 0; k < buffers.size(); ++k) {
    const DType type = checks.buffers[k].type;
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
  Nodes arrays;
  for (const std::size_t k : needed)
    arrays.push_back(stored_node(checks.buffers[k].type, {elements}, buffers[k]));
  const bool found = are_positive(arrays);
  for (const std::size_t k : needed) buffers[k]->remember(found ? Signs::positive : Signs::any);
  return found;
}

}  // namespace weft::detail

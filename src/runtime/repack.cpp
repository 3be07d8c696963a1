#include "runtime/repack.h"

#include <algorithm>

#include "ir/builder.h"
#include "support/error.h"

namespace weft::runtime {
namespace {

/// An odd number of cache lines, so that successive rows fall in different cache sets. Short rows stay
/// as they are, since padding would multiply their size.
std::int64_t choose_pitch(std::int64_t length, std::int64_t element_bytes) {
  const std::int64_t line = 64 / element_bytes;
  return length < 4 * line ? length : (((length + line - 1) / line) | 1) * line;
}

}  // namespace

Transposition plan_repack(const BufferPtr& source, DType type, std::int64_t stride, std::int64_t reach) {
  ensure(stride > 0, "a repack's stride is not positive");
  const auto element_bytes = static_cast<std::int64_t>(size_of(type));
  const std::int64_t count = std::min(static_cast<std::int64_t>(source->bytes()) / element_bytes, reach);
  const std::int64_t rows = std::min(stride, count);
  const std::int64_t length = count == 0 ? 0 : (count - 1) / stride + 1;

  Transposition plan;
  plan.pitch = choose_pitch(length, element_bytes);
  plan.copy = std::make_shared<Buffer>(source->context(), rows * plan.pitch * element_bytes);
  plan.inputs.buffers = {source, plan.copy};

  ir::Builder b;
  // No size is specialised to a constant, so this kernel is compiled once for each element type.
  const auto argument = [&](std::int64_t value) {
    plan.inputs.scalars.push_back(ir::to_bits(value));
    return b.param({.bakeable = false, .bounded = true, .high = ir::max_elements});
  };
  const std::uint32_t from = b.buffer(type, false);
  const std::uint32_t to = b.buffer(type, true);
  const ir::Value column = b.axis(argument(length));
  const ir::Value row = b.axis(argument(rows));
  const ir::Value index = b.add(b.mul(column, argument(rows)), row);
  b.begin_if(b.op(ir::Op::lt, index, argument(count)));
  const ir::Value target = b.add(b.mul(row, argument(plan.pitch)), column);
  b.store(to, target, b.load(from, index));
  b.end();
  plan.kernel = std::move(b.kernel);
  return plan;
}

}  // namespace weft::runtime

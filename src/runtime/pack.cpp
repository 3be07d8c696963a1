#include "runtime/pack.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "passes/rewriter.h"
#include "runtime/context.h"
#include "support/error.h"

namespace weft::runtime {
namespace {

constexpr ir::Param offset_param{.bakeable = false, .bounded = true, .high = ir::max_elements};

/// Where an old buffer's values are now.
struct PackedBuffer {
  std::uint32_t buffer = 0;
  std::optional<std::uint32_t> offset_param{};
};

class Redirector final : public passes::Rewriter {
 public:
  Redirector(const ir::Kernel& kernel, const ir::Kernel& declared, const std::vector<PackedBuffer>& packed)
      : Rewriter(kernel), packed_(packed) {
    out.kernel.params = declared.params;
    out.kernel.buffers = declared.buffers;
  }

 private:
  ir::Value visit(ir::Value at) override {
    ir::Inst inst = translated(at);
    if (inst.op == ir::Op::load || inst.op == ir::Op::store || inst.op == ir::Op::atomic) {
      const auto [buffer, offset] = packed_[inst.imm];
      inst.imm = buffer;
      if (offset) inst.args[0] = out.add(inst.args[0], out.emit(ir::Op::param, i64, {}, *offset));
    }
    map[at] = out.append(inst);
    return at + 1;
  }

  const std::vector<PackedBuffer>& packed_;
};

std::int64_t count_values(const Buffer& buffer, DType type) {
  return static_cast<std::int64_t>(buffer.bytes() / size_of(type));
}

/// Buffers can share a pack if they have the same element type, and are either all written or all only read.
using PackKey = std::pair<DType, bool>;

/// The members of each pack. Written buffers are the last choice, since they are also copied back.
std::map<PackKey, std::vector<std::size_t>> choose_packs(const ir::Kernel& kernel, const Inputs& inputs,
                                                         std::size_t most) {
  std::vector<std::size_t> order(kernel.buffers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) {
    return std::pair(kernel.buffers[k].written, inputs.buffers[k]->bytes());
  });
  std::map<PackKey, std::vector<std::size_t>> packs;
  std::size_t left = order.size();
  for (const std::size_t k : order) {
    if (left <= most) break;
    std::vector<std::size_t>& members = packs[{kernel.buffers[k].type, kernel.buffers[k].written}];
    if (!members.empty()) --left;
    members.push_back(k);
  }
  if (left > most) {
    fail(Code::unsupported,
         "one kernel uses arrays of {} types, counting inputs and results apart, but this device can pass it "
         "only {} arrays; evaluate part of the expression first",
         left, most);
  }
  std::erase_if(packs, [](const auto& pack) { return pack.second.size() == 1; });
  return packs;
}

}  // namespace

Packing plan_packing(const ir::Kernel& kernel, const Inputs& inputs, std::size_t most) {
  Packing packing;
  packing.inputs = {.scalars = inputs.scalars, .buffers = {}, .in_place = inputs.in_place};
  packing.kernel.params = kernel.params;
  const auto declare = [&](const BufferPtr& buffer, ir::BufferParam declared) {
    packing.inputs.buffers.push_back(buffer);
    packing.kernel.buffers.push_back(declared);
    return static_cast<std::uint32_t>(packing.kernel.buffers.size() - 1);
  };

  std::vector<PackedBuffer> packed(kernel.buffers.size());
  for (const auto& [key, members] : choose_packs(kernel, inputs, most)) {
    const ir::BufferParam declared{key.first, key.second};
    std::size_t bytes = 0;
    for (const std::size_t k : members) bytes += inputs.buffers[k]->bytes();
    const auto pack = std::make_shared<Buffer>(inputs.buffers[0]->context(), bytes);
    const std::uint32_t number = declare(pack, declared);
    std::int64_t offset = 0;
    for (const std::size_t k : members) {
      packed[k] = {number, static_cast<std::uint32_t>(packing.kernel.params.size())};
      packing.kernel.params.push_back(offset_param);
      packing.inputs.scalars.push_back(ir::to_bits(offset));
      packing.parts.push_back({inputs.buffers[k], pack, declared, offset});
      offset += count_values(*inputs.buffers[k], declared.type);
    }
  }
  for (std::size_t k = 0; k < packed.size(); ++k) {
    if (!packed[k].offset_param) packed[k].buffer = declare(inputs.buffers[k], kernel.buffers[k]);
  }
  packing.kernel = Redirector(kernel, packing.kernel, packed).run();
  return packing;
}

std::pair<ir::Kernel, Inputs> plan_filling(const Packing::Part& part) {
  const DType type = part.declared.type;
  ir::Builder b;
  const std::uint32_t from = b.buffer(type, false);
  const std::uint32_t to = b.buffer(type, true);
  const ir::Value i = b.axis(b.param(offset_param));
  const ir::Value target = b.add(i, b.param(offset_param));
  b.store(to, target, b.load(from, i));
  return {std::move(b.kernel),
          Inputs{.scalars = {ir::to_bits(count_values(*part.original, type)), ir::to_bits(part.offset)},
                 .buffers = {part.original, part.pack}}};
}

}  // namespace weft::runtime

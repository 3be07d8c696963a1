#include "backends/cpu/accumulators.h"

#include <algorithm>

#include "backends/cpu/codegen/frame.h"

namespace weft::cpu {

using ir::Op;

std::vector<Accumulator> find_accumulators(const ir::Kernel& kernel) {
  std::vector<Accumulator> found;
  for (const ir::Inst& inst : kernel.insts) {
    if (inst.op == Op::atomic && std::ranges::count(found, inst.imm, &Accumulator::buffer) == 0)
      found.push_back({inst.imm, inst.type, inst.combine});
  }
  for (const ir::Inst& inst : kernel.insts) {
    if (inst.op != Op::load && inst.op != Op::store && inst.op != Op::atomic) continue;
    const auto touched = std::ranges::find(found, inst.imm, &Accumulator::buffer);
    if (touched != found.end() && (inst.op != Op::atomic || inst.combine != touched->combine)) return {};
  }
  return found;
}

PrivateBuffers::PrivateBuffers(std::span<const Accumulator> accumulators, const runtime::Arguments& arguments)
    : accumulators_(accumulators),
      arguments_(arguments),
      buffers_(arguments.buffers.begin(), arguments.buffers.end()) {
  for (const auto& [buffer, type, combine] : accumulators) {
    // The slack keeps another thread's copy out of the last cache line.
    buffers_[buffer] = copies_.emplace_back(arguments.bytes[buffer] + 2 * alignment).data();
    with_type(type, [&]<class T>(T) {
      // Adding 0 would turn a -0 into 0.
      const T nothing = std::floating_point<T> && combine == Op::add
                            ? static_cast<T>(-0.0)
                            : ir::from_bits<T>(ir::identity_of(combine, type));
      std::fill_n(static_cast<T*>(buffers_[buffer]), arguments.bytes[buffer] / sizeof(T), nothing);
    });
  }
}

void PrivateBuffers::merge() const {
  for (const auto& [buffer, type, combine] : accumulators_) {
    with_type(type, [&]<class T>(T) {
      T* const totals = static_cast<T*>(arguments_.buffers[buffer]);
      const T* const own = static_cast<const T*>(buffers_[buffer]);
      const std::size_t count = arguments_.bytes[buffer] / sizeof(T);
      // The usual case, which is worth a loop with no call.
      if constexpr (std::floating_point<T>) {
        if (combine == Op::add) return void(std::transform(own, own + count, totals, totals, std::plus<T>()));
      }
      for (std::size_t k = 0; k < count; ++k) {
        const std::array operands{ir::to_bits(totals[k]), ir::to_bits(own[k])};
        totals[k] = ir::from_bits<T>(ir::evaluate(combine, type, type, operands));
      }
    });
  }
}

}  // namespace weft::cpu

#include <fmt/core.h>

#include <algorithm>

#include "ir/kernel.h"

namespace weft::ir {
namespace {

bool has_name(Op op) {
  switch (op) {
    case Op::store:
    case Op::atomic:
    case Op::write:
    case Op::reserve:
    case Op::store_local:
    case Op::if_:
    case Op::else_:
    case Op::exit:
    case Op::end:
    case Op::check: return false;
    default: return true;
  }
}

/// Constants are shown in place. The verifier prints broken kernels, so the operand may not exist.
std::string operand(const Kernel& kernel, Value value) {
  if (value < kernel.size() && kernel[value].op == Op::constant) {
    return to_string(kernel[value].imm, kernel[value].type);
  }
  return fmt::format("%{}", value);
}

std::string describe(const Kernel& kernel, Value value) {
  const Inst& inst = kernel[value];
  std::string text;
  if (inst.op == Op::loop || inst.op == Op::block) {
    text = fmt::format("%{} = ", value);
  } else if (has_name(inst.op)) {
    text = fmt::format("%{}: {} = ", value, name_of(inst.type));
  }
  text += name_of(inst.op);
  if (inst.op == Op::reduce || inst.op == Op::atomic) text += fmt::format(".{}", name_of(inst.combine));
  if (inst.fast) text += ".fast";
  if (inst.op == Op::param) text += fmt::format(" p{}", inst.imm);
  if (inst.op == Op::index || inst.op == Op::check) text += fmt::format(" #{}", inst.imm);
  if (is_access(inst.op)) text += fmt::format(" b{}", inst.imm);
  const char* separator = " ";
  for (int k = closes_region(inst.op) ? 1 : 0; k < inst.arity(); ++k) {
    text += separator + operand(kernel, inst.args.at(k));
    separator = ", ";
  }
  return text;
}

}  // namespace

std::string to_string(const Kernel& kernel) {
  std::string text = "kernel over (";
  for (std::size_t axis = 0; axis < kernel.domain.size(); ++axis) {
    text += (axis > 0 ? ", " : "") + operand(kernel, kernel.domain[axis]);
  }
  text +=
      kernel.padding == no_value ? ")\n" : fmt::format("), padded by {}\n", operand(kernel, kernel.padding));
  for (std::size_t k = 0; k < kernel.buffers.size(); ++k) {
    const BufferParam& buffer = kernel.buffers[k];
    text += fmt::format("  b{}: {}[]{}\n", k, name_of(buffer.type), buffer.written ? " written" : "");
  }
  int depth = 1;
  for (Value value = 0; value < kernel.size(); ++value) {
    const Inst& inst = kernel[value];
    if (inst.op == Op::constant) continue;
    if (closes_region(inst.op)) depth = std::max(depth - 1, 1);
    text += fmt::format("{:{}}{}", "", 2 * depth, describe(kernel, value));
    if (inst.op == Op::param && inst.imm < kernel.params.size() && kernel.params[inst.imm].bounded) {
      text += fmt::format(" in [{}, {}]", kernel.params[inst.imm].low, kernel.params[inst.imm].high);
    }
    text += '\n';
    if (opens_region(inst.op)) ++depth;
  }
  return text;
}

}  // namespace weft::ir

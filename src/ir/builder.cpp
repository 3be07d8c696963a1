#include "ir/builder.h"

#include <algorithm>

#include "support/error.h"

namespace weft::ir {

Value Builder::append(const Inst& inst) {
  const Value position = kernel.size();
  if (closes_region(inst.op)) {
    ensure(!open_.empty() && open_.back() == inst.args[0], "a region is closed out of turn");
    kernel.insts[open_.back()].imm = position;
    open_.pop_back();
  }
  if (opens_region(inst.op)) open_.push_back(position);
  kernel.insts.push_back(inst);
  return position;
}

Value Builder::emit(Op op, DType type, std::initializer_list<Value> args, std::uint64_t imm) {
  Inst inst{
      .op = op, .type = type, .fast = fast && is_float(type) && is_scalar_op(op), .site = site, .imm = imm};
  std::copy(args.begin(), args.end(), inst.args.begin());
  return append(inst);
}

Value Builder::param(const Param& param) {
  kernel.params.push_back(param);
  return emit(Op::param, param.type, {}, kernel.params.size() - 1);
}

Value Builder::axis(Value extent) {
  kernel.domain.push_back(extent);
  return emit(Op::index, i64, {}, kernel.domain.size() - 1);
}

std::uint32_t Builder::buffer(DType type, bool written) {
  kernel.buffers.push_back({type, written});
  return static_cast<std::uint32_t>(kernel.buffers.size() - 1);
}

Value Builder::op(Op op, Value a, Value b, Value c) {
  const TypeRule rule = scalar_op(op).rule;
  return emit(op, rule == TypeRule::compare ? boolean : type_of(rule == TypeRule::select ? b : a), {a, b, c});
}

Value Builder::load(std::uint32_t buffer, Value index) {
  return emit(Op::load, kernel.buffers[buffer].type, {index}, buffer);
}

void Builder::store(std::uint32_t buffer, Value index, Value value) {
  emit(Op::store, type_of(value), {index, value}, buffer);
}

void Builder::atomic(Op combine, std::uint32_t buffer, Value index, Value value) {
  emit(Op::atomic, type_of(value), {index, value}, buffer);
  kernel.insts.back().combine = combine;
}

Value Builder::local(DType type, Value count) {
  const Value local = emit(Op::local, type);
  reserve(local, count);
  return local;
}

Value Builder::begin_reduce(Op combine, Value count) {
  const Value counter = emit(Op::reduce, i64, {count});
  kernel.insts.back().combine = combine;
  kernel.insts.back().fast = fast;
  return counter;
}

void Builder::truncate(Value size) {
  kernel.insts.resize(size);
  std::erase_if(open_, [size](Value opener) { return opener >= size; });
}

}  // namespace weft::ir

#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

Nodes Group::each_vector(const std::function<Node(unsigned)>& make) const {
  Nodes vectors;
  for (unsigned p = 0; p < plan.interleave; ++p) vectors.push_back(make(p));
  return vectors;
}

Type Group::vector_type(DType type) const {
  if (type != boolean) return vector_of(out.value_type(type));
  return vector_of(out.integer_type(target.mask_registers ? 1 : target.vector_bits / plan.width));
}

Node Group::lane_numbers(Type element, unsigned vector) {
  Nodes numbers;
  for (unsigned k = 0; k < plan.width; ++k)
    numbers.push_back(LLVMConstInt(element, vector * plan.width + k, 0));
  return LLVMConstVector(numbers.data(), plan.width);
}

Node Group::vector(const Pack& pack, unsigned number) {
  if (pack.varying()) return pack.vectors[number];
  Node same = out.splat(pack.type == boolean ? to_mask(pack.scalar) : pack.scalar, plan.width);
  if (pack.uniform()) return same;
  return out.add(same,
                 out.mul(lane_numbers(out.value_type(i64), number), out.splat(pack.stride, plan.width)));
}

Nodes Group::vectors(const Pack& pack) {
  return each_vector([&](unsigned p) { return vector(pack, p); });
}

Node Group::operand(const Pack& pack, unsigned number) {
  return pack.type == boolean ? from_mask(vector(pack, number)) : vector(pack, number);
}

Node Group::stride_of(const Pack& pack) { return pack.uniform() ? out.integer(0) : pack.stride; }

Node Group::to_mask(Node conditions) {
  return out.resize(conditions, element_type(vector_type(boolean)), true);
}

Node Group::to_memory(DType type, Node value) {
  if (type != boolean) return value;
  return out.resize(lanes_of(value) == 0 ? value : from_mask(value), out.memory_type(boolean), false);
}

Node Group::from_memory(DType type, Node stored) {
  if (type != boolean) return stored;
  Node condition = out.compare(LLVMIntNE, stored, 0);
  return lanes_of(stored) == 0 ? condition : to_mask(condition);
}

Nodes Group::active() {
  if (!mask_slots.empty()) return load_vectors(vector_type(boolean), mask_slots);
  Type element = out.integer_type(target.vector_bits / plan.width);
  Node limit = out.splat(out.resize(count, element, false), plan.width);
  return each_vector(
      [&](unsigned p) { return to_mask(out.compare(LLVMIntSLT, lane_numbers(element, p), limit)); });
}

Nodes Group::active_where(const Nodes& masks, bool set) {
  const Nodes current = active();
  return each_vector([&](unsigned p) { return out.both(current[p], set ? masks[p] : out.invert(masks[p])); });
}

Node Group::any(const Nodes& masks) {
  Node merged = masks[0];
  for (unsigned p = 1; p < plan.interleave; ++p) merged = out.either(merged, masks[p]);
  return out.compare(LLVMIntNE, out.pack_bits(from_mask(merged)), 0);
}

Node Group::all_active() {
  if (mask_slots.empty()) return out.compare(LLVMIntEQ, count, plan.group_size());
  const Nodes current = active();
  return out.invert(any(each_vector([&](unsigned p) { return out.invert(current[p]); })));
}

Node Group::holds_throughout(const std::function<Node(unsigned)>& condition) {
  return out.invert(any(active_where(each_vector([&](unsigned p) { return to_mask(condition(p)); }), false)));
}

Nodes Group::blend(const Nodes& fresh, const Nodes& old) {
  const Nodes current = active();
  return each_vector([&](unsigned p) { return out.select(from_mask(current[p]), fresh[p], old[p]); });
}

Nodes Group::load_vectors(Type type, const Nodes& slots) {
  return each_vector([&](unsigned p) { return out.load(type, slots[p]); });
}

void Group::store_vectors(const Nodes& vectors, const Nodes& slots) {
  for (unsigned p = 0; p < plan.interleave; ++p) out.store(vectors[p], slots[p]);
}

Node Group::bits_of(const Nodes& masks) {
  Node bits = out.integer(0);
  for (unsigned p = 0; p < plan.interleave; ++p) {
    Node offset = out.integer(std::int64_t{p} * plan.width);
    bits = out.either(bits, out.binary(LLVMShl, out.pack_bits(from_mask(masks[p])), offset));
  }
  return bits;
}

Node Group::active_bits() {
  if (!mask_slots.empty()) return bits_of(active());
  return out.binary(LLVMLShr, out.integer(-1), out.sub(out.integer(64), count));
}

Node Group::lane_array(std::size_t number) {
  Node& array = lane_arrays_[number];
  if (array == nullptr) array = out.slot(out.value_type(i64), plan.group_size());
  return array;
}

void Group::spill(const std::vector<Pack>& operands) {
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const Pack& pack = operands[k];
    for (unsigned p = 0; pack.varying() && p < plan.interleave; ++p) {
      Node stored = to_memory(pack.type, pack.vectors[p]);
      out.store(stored, out.address(LLVMTypeOf(stored), lane_array(k + 1), out.integer(p)));
    }
  }
}

void Group::run_lowest(Node bits, const std::vector<Pack>& operands, const LaneBody& body) {
  Node lane = out.intrinsic("cttz", {bits, out.constant(boolean, 1)});
  const auto scalar_of = [&](std::size_t k) {
    const Pack& pack = operands[k];
    if (!pack.varying())
      return pack.uniform() ? pack.scalar : out.add(pack.scalar, out.mul(lane, pack.stride));
    Type type = out.memory_type(pack.type);
    return from_memory(pack.type, out.load(type, out.address(type, lane_array(k + 1), lane)));
  };
  Nodes scalars;
  for (std::size_t k = 0; k < operands.size(); ++k) scalars.push_back(scalar_of(k));
  body(lane, scalars);
}

void Group::lowest_lane(const Nodes& masks, const std::vector<Pack>& operands, const LaneBody& body) {
  spill(operands);
  run_lowest(bits_of(masks), operands, body);
}

void Group::each_lane(const std::vector<Pack>& operands, const LaneBody& body) {
  spill(operands);
  const auto step = [&](Node bits) {
    run_lowest(bits, operands, body);
    return out.both(bits, out.sub(bits, out.integer(1)));
  };
  const auto remain = [&](Node bits) { return out.compare(LLVMIntNE, bits, 0); };
  Node bits = active_bits();
  out.when(remain(bits), Odds::likely, [&] { out.repeat(bits, step, remain); });
}

Nodes Group::map_lanes(DType result, const std::vector<Pack>& operands,
                       const std::function<Node(const Nodes&)>& body) {
  Type element = out.memory_type(result);
  each_lane(operands, [&](Node lane, const Nodes& scalars) {
    out.store(to_memory(result, body(scalars)), out.address(element, lane_array(0), lane));
  });
  return each_vector([&](unsigned p) {
    Node address = out.address(vector_of(element), lane_array(0), out.integer(p));
    return from_memory(result, out.freeze(out.load(vector_of(element), address)));
  });
}

}  // namespace weft::cpu

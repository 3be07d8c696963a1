// Code for a group of elements that run together, one in each lane: their values, and which are active.
#pragma once
#include <functional>
#include <map>
#include <vector>

#include "backends/cpu/codegen/writer.h"
#include "schedule/cpu/plan.h"

namespace weft::cpu {

/// One value of every lane. It is uniform (`scalar`), affine (`scalar` + lane * `stride`) or varying.
struct Pack {
  DType type = boolean;
  Node scalar = nullptr;
  Node stride = nullptr;
  /// One for each of the interleaved vectors. Bools are masks.
  Nodes vectors = {};

  [[nodiscard]] bool varying() const { return scalar == nullptr; }
  [[nodiscard]] bool uniform() const { return scalar != nullptr && stride == nullptr; }
};

/// A mask is a vector whose lanes are all ones or all zeros. Without mask registers, LLVM would pack and
/// unpack a vector of i1 that lived from one block to the next, so such vectors are only made where used.
class Group {
 public:
  Group(Writer& writer, const Plan& chosen, const Target& machine)
      : out(writer), plan(chosen), target(machine) {}

  Writer& out;
  const Plan& plan;
  const Target& target;
  /// How many lanes hold elements. It is less than the group's size at the end of a row.
  Node count = nullptr;
  /// The slots of the innermost divergent region's mask. Outside any, the first `count` lanes are active.
  Nodes mask_slots;

  /// Calls `make` for each vector.
  Nodes each_vector(const std::function<Node(unsigned)>& make) const;
  [[nodiscard]] Type vector_of(Type element) const { return LLVMVectorType(element, plan.width); }
  [[nodiscard]] Type vector_type(DType type) const;
  Node vector(const Pack& pack, unsigned number);
  Nodes vectors(const Pack& pack);
  /// As `vector`, with bools as vectors of i1.
  Node operand(const Pack& pack, unsigned number);
  Node stride_of(const Pack& pack);

  Node to_mask(Node conditions);
  Node from_mask(Node mask) { return out.compare(LLVMIntSLT, mask, 0); }
  /// Between a scalar or vector and its form in memory, where bools are bytes.
  Node to_memory(DType type, Node value);
  Node from_memory(DType type, Node stored);

  Nodes active();
  /// The active lanes where `masks` is set, or where it is not.
  Nodes active_where(const Nodes& masks, bool set = true);
  Node any(const Nodes& masks);
  Node all_active();
  /// Whether a condition, given for each vector as a vector of i1, holds in every active lane.
  Node holds_throughout(const std::function<Node(unsigned)>& condition);
  /// `fresh` in the active lanes, and `old` in the others.
  Nodes blend(const Nodes& fresh, const Nodes& old);

  Nodes load_vectors(Type type, const Nodes& slots);
  void store_vectors(const Nodes& vectors, const Nodes& slots);

  /// Emits a loop over the active lanes, lowest first. `body` gets the lane and each operand's scalar.
  using LaneBody = std::function<void(Node lane, const Nodes& scalars)>;
  void each_lane(const std::vector<Pack>& operands, const LaneBody& body);
  /// As each_lane, for only the lowest lane that is set in `masks`. There must be one.
  void lowest_lane(const Nodes& masks, const std::vector<Pack>& operands, const LaneBody& body);
  /// As each_lane, collecting a result for each active lane.
  Nodes map_lanes(DType result, const std::vector<Pack>& operands,
                  const std::function<Node(const Nodes&)>& body);

 private:
  Node lane_numbers(Type element, unsigned vector);
  Node bits_of(const Nodes& masks);
  Node active_bits();
  void spill(const std::vector<Pack>& operands);
  /// Runs `body` on the spilled operands, for the lowest lane among `bits`.
  void run_lowest(Node bits, const std::vector<Pack>& operands, const LaneBody& body);
  /// Room for one value of each lane. Lane loops do not nest, so they all share these.
  Node lane_array(std::size_t number);

  std::map<std::size_t, Node> lane_arrays_;
};

}  // namespace weft::cpu

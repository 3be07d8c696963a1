// Writes one LLVM function. It uses LLVM's C interface, whose headers cost nothing to compile.
#pragma once
#include <llvm-c/Core.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/cpu/codegen/frame.h"

namespace weft::cpu {

using Node = LLVMValueRef;
using Nodes = std::vector<Node>;
using Type = LLVMTypeRef;
using Block = LLVMBasicBlockRef;

/// How often a condition holds.
enum class Odds : std::uint8_t { unknown, likely, unlikely };

/// Operations take scalars or vectors alike. Conditions are i1.
class Writer {
 public:
  /// Starts an empty module that holds the kernel's entry.
  Writer();
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  [[nodiscard]] LLVMModuleRef module() const { return module_; }
  [[nodiscard]] Node parameter(unsigned number) const { return LLVMGetParam(function_, number); }
  void set_attribute(std::string_view name, std::string_view value);

  [[nodiscard]] Type integer_type(unsigned bits) const { return LLVMIntTypeInContext(context_, bits); }
  [[nodiscard]] Type pointer_type() const { return LLVMPointerTypeInContext(context_, 0); }
  [[nodiscard]] Type value_type(DType type) const;
  /// As value_type, but bool takes a byte.
  [[nodiscard]] Type memory_type(DType type) const;

  [[nodiscard]] Node integer(std::int64_t value) const;
  [[nodiscard]] Node constant(DType type, ir::Bits bits) const;
  /// `value` in the type of `model`, in every lane.
  Node integer_like(Node model, std::int64_t value);
  Node float_like(Node model, double value);

  Node binary(LLVMOpcode opcode, Node a, Node b) { return LLVMBuildBinOp(builder_, opcode, a, b, ""); }
  Node add(Node a, Node b) { return binary(LLVMAdd, a, b); }
  Node sub(Node a, Node b) { return binary(LLVMSub, a, b); }
  Node mul(Node a, Node b) { return binary(LLVMMul, a, b); }
  Node both(Node a, Node b) { return binary(LLVMAnd, a, b); }
  Node either(Node a, Node b) { return binary(LLVMOr, a, b); }
  Node invert(Node a) { return LLVMBuildNot(builder_, a, ""); }
  Node negate_float(Node a) { return LLVMBuildFNeg(builder_, a, ""); }
  Node compare(LLVMIntPredicate how, Node a, Node b) { return LLVMBuildICmp(builder_, how, a, b, ""); }
  Node compare(LLVMIntPredicate how, Node a, std::integral auto b) {
    return compare(how, a, integer_like(a, b));
  }
  Node compare(LLVMRealPredicate how, Node a, Node b) { return LLVMBuildFCmp(builder_, how, a, b, ""); }
  Node select(Node condition, Node a, Node b) { return LLVMBuildSelect(builder_, condition, a, b, ""); }
  /// Turns an undefined value into an arbitrary one, which is safe to compute with.
  Node freeze(Node a) { return LLVMBuildFreeze(builder_, a, ""); }
  /// Converts each lane to `element`.
  Node convert(LLVMOpcode opcode, Node a, Type element);
  Node resize(Node a, Type element, bool is_signed);
  /// The same bits as another type, which may have another number of lanes.
  Node reinterpret(Node a, Type type) { return LLVMBuildBitCast(builder_, a, type, ""); }
  /// One bit for each lane of a vector of conditions.
  Node pack_bits(Node conditions);

  /// Calls llvm.NAME, whose overloaded types default to that of the first argument.
  Node intrinsic(std::string_view name, Nodes arguments, std::vector<Type> overloads = {});
  /// Calls a pure function that LLVM knows nothing of. It returns the type of its first argument.
  Node call(const std::string& name, Nodes arguments);

  Node splat(Node scalar, unsigned lanes);
  /// Lane k of the result is lane first + k * step of `a` followed by `b`.
  Node slice(Node a, Node b, int first, int step, unsigned lanes);
  Node shuffle(Node a, Node b, std::span<const int> lanes);
  Node extract(Node vector, unsigned lane);
  Node insert(Node vector, Node scalar, unsigned lane);

  /// Stack memory that lasts as long as the function.
  Node slot(Type type, std::int64_t count = 1);
  /// Lets a later call of `slot` have one that held a single value. LLVM walks the whole function for each
  /// slot that it turns into registers, so a long function must not have many.
  void release(Node slot) { idle_slots_[LLVMGetAllocatedType(slot)].push_back(slot); }
  Node address(Type element, Node base, Node index);
  Node byte_address(Node base, std::size_t offset);
  /// Both assume no more than the alignment of one lane.
  Node load(Type type, Node address);
  Node store(Node value, Node address);
  /// Attaches a hint such as `invariant.load` or `nontemporal`.
  void annotate(Node instruction, std::string_view hint, Nodes operands = {});
  /// Atomically replaces the value at an address with `update` of it.
  void update_atomically(Type type, Node address, const std::function<Node(Node)>& update);

  [[nodiscard]] Block new_block() { return LLVMAppendBasicBlockInContext(context_, function_, ""); }
  void enter(Block block) { LLVMPositionBuilderAtEnd(builder_, block); }
  void jump(Block block) { LLVMBuildBr(builder_, block); }
  void continue_in(Block block);
  /// Goes to `target` if the condition holds, and otherwise carries on.
  void jump_if(Node condition, Block target, Odds odds = Odds::unknown);
  void jump_unless(Node condition, Block target, Odds odds = Odds::unknown);
  /// Returns from the function.
  void finish(Status status);
  void finish_if(Node condition, Status status, const std::function<void()>& report = {});
  void when(Node condition, Odds odds, const std::function<void()>& then);
  /// Branches, and merges what the two sides return.
  Nodes choose(Node condition, Odds odds, const std::function<Nodes()>& then,
               const std::function<Nodes()>& otherwise);
  /// do state = step(state) while (more(state))
  void repeat(Node initial, const std::function<Node(Node)>& step, const std::function<Node(Node)>& more);

 private:
  void branch(Node condition, Block then, Block otherwise, Odds odds);

  LLVMContextRef context_;
  LLVMModuleRef module_;
  LLVMBuilderRef builder_;
  Node function_;
  /// The branch that ends the first block, which holds the slots.
  Node after_slots_;
  std::map<Type, Nodes> idle_slots_;
};

/// 0 for a scalar.
[[nodiscard]] unsigned lanes_of(Node node);
[[nodiscard]] Type element_type(Type type);
[[nodiscard]] unsigned element_bits(Type type);

}  // namespace weft::cpu

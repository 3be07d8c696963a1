#include "backends/cpu/codegen/writer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"

namespace weft::cpu {
namespace {

unsigned count_of(const auto& items) { return static_cast<unsigned>(items.size()); }

Type shaped_like(Node model, Type element) {
  return lanes_of(model) == 0 ? element : LLVMVectorType(element, lanes_of(model));
}

std::vector<Type> types_of(const Nodes& nodes) {
  std::vector<Type> types(nodes.size());
  std::ranges::transform(nodes, types.begin(), LLVMTypeOf);
  return types;
}

void add_attribute(Node function, std::string_view name, std::uint64_t value = 0) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(context, kind, value));
}

}  // namespace

unsigned lanes_of(Node node) {
  Type type = LLVMTypeOf(node);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

Type element_type(Type type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned element_bits(Type type) {
  const LLVMTypeKind kind = LLVMGetTypeKind(element_type(type));
  if (kind == LLVMIntegerTypeKind) return LLVMGetIntTypeWidth(element_type(type));
  return kind == LLVMFloatTypeKind ? 32 : 64;
}

Writer::Writer()
    : context_(LLVMContextCreate()),
      module_(LLVMModuleCreateWithNameInContext("weft", context_)),
      builder_(LLVMCreateBuilderInContext(context_)) {
  LLVMContextSetDiscardValueNames(context_, 1);
  Type position = integer_type(64);
  std::array parameters{pointer_type(), position, position, position, position};
  function_ = LLVMAddFunction(module_, entry_name,
                              LLVMFunctionType(integer_type(8), parameters.data(), count_of(parameters), 0));
  add_attribute(function_, "nounwind");
  enter(new_block());
  Block start = new_block();
  after_slots_ = LLVMBuildBr(builder_, start);
  enter(start);
}

Writer::~Writer() {
  LLVMDisposeBuilder(builder_);
  LLVMContextDispose(context_);
}

void Writer::set_attribute(std::string_view name, std::string_view value) {
  LLVMAddAttributeAtIndex(
      function_, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context_, name.data(), name.size(), value.data(), value.size()));
}

Type Writer::value_type(DType type) const { return type == boolean ? integer_type(1) : memory_type(type); }

Type Writer::memory_type(DType type) const {
  if (type == f32) return LLVMFloatTypeInContext(context_);
  if (type == f64) return LLVMDoubleTypeInContext(context_);
  return integer_type(static_cast<unsigned>(8 * size_of(type)));
}

Node Writer::integer(std::int64_t value) const { return constant(i64, ir::to_bits(value)); }

Node Writer::constant(DType type, ir::Bits bits) const {
  return LLVMConstBitCast(LLVMConstInt(integer_type(element_bits(value_type(type))), bits, 0),
                          value_type(type));
}

Node Writer::integer_like(Node model, std::int64_t value) {
  return splat(LLVMConstInt(element_type(LLVMTypeOf(model)), ir::to_bits(value), 1), lanes_of(model));
}

Node Writer::float_like(Node model, double value) {
  return splat(LLVMConstReal(element_type(LLVMTypeOf(model)), value), lanes_of(model));
}

Node Writer::convert(LLVMOpcode opcode, Node a, Type element) {
  return LLVMBuildCast(builder_, opcode, a, shaped_like(a, element), "");
}

Node Writer::resize(Node a, Type element, bool is_signed) {
  return LLVMBuildIntCast2(builder_, a, shaped_like(a, element), is_signed ? 1 : 0, "");
}

Node Writer::pack_bits(Node conditions) {
  return resize(LLVMBuildBitCast(builder_, conditions, integer_type(lanes_of(conditions)), ""),
                integer_type(64), false);
}

Node Writer::intrinsic(std::string_view name, Nodes arguments, std::vector<Type> overloads) {
  const std::string full_name = fmt::format("llvm.{}", name);
  const unsigned id = LLVMLookupIntrinsicID(full_name.data(), full_name.size());
  ensure(id != 0, "LLVM lacks an intrinsic");
  if (overloads.empty()) overloads.push_back(LLVMTypeOf(arguments[0]));
  Node callee = LLVMGetIntrinsicDeclaration(module_, id, overloads.data(), overloads.size());
  return LLVMBuildCall2(builder_, LLVMGlobalGetValueType(callee), callee, arguments.data(),
                        count_of(arguments), "");
}

Node Writer::call(const std::string& name, Nodes arguments) {
  std::vector<Type> types = types_of(arguments);
  Type signature = LLVMFunctionType(types[0], types.data(), count_of(types), 0);
  Node callee = LLVMGetNamedFunction(module_, name.c_str());
  if (callee == nullptr) {
    callee = LLVMAddFunction(module_, name.c_str(), signature);
    for (const char* attribute : {"nounwind", "willreturn", "nobuiltin", "nonlazybind", "memory"}) {
      add_attribute(callee, attribute);
    }
  }
  return LLVMBuildCall2(builder_, signature, callee, arguments.data(), count_of(arguments), "");
}

Node Writer::splat(Node scalar, unsigned lanes) {
  if (lanes == 0) return scalar;
  Node first = insert(LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes)), scalar, 0);
  return slice(first, nullptr, 0, 0, lanes);
}

Node Writer::slice(Node a, Node b, int first, int step, unsigned lanes) {
  std::vector<int> sources(lanes);
  for (int& source : sources) source = std::exchange(first, first + step);
  return shuffle(a, b, sources);
}

Node Writer::shuffle(Node a, Node b, std::span<const int> lanes) {
  Nodes sources;
  for (const int lane : lanes) sources.push_back(constant(i32, ir::to_bits(lane)));
  return LLVMBuildShuffleVector(builder_, a, b != nullptr ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                LLVMConstVector(sources.data(), count_of(sources)), "");
}

Node Writer::extract(Node vector, unsigned lane) {
  return LLVMBuildExtractElement(builder_, vector, integer(lane), "");
}

Node Writer::insert(Node vector, Node scalar, unsigned lane) {
  return LLVMBuildInsertElement(builder_, vector, scalar, integer(lane), "");
}

Node Writer::slot(Type type, std::int64_t count) {
  if (Nodes& idle = idle_slots_[type]; count == 1 && !idle.empty()) {
    Node reused = idle.back();
    idle.pop_back();
    return reused;
  }
  Block current = LLVMGetInsertBlock(builder_);
  LLVMPositionBuilderBefore(builder_, after_slots_);
  Node memory = LLVMBuildAlloca(builder_, count == 1 ? type : LLVMArrayType2(type, ir::to_bits(count)), "");
  if (count > 1) LLVMSetAlignment(memory, alignment);
  enter(current);
  return memory;
}

Node Writer::address(Type element, Node base, Node index) {
  return LLVMBuildGEP2(builder_, element, base, &index, 1, "");
}

Node Writer::byte_address(Node base, std::size_t offset) {
  return address(integer_type(8), base, constant(u64, offset));
}

Node Writer::load(Type type, Node address) {
  Node value = LLVMBuildLoad2(builder_, type, address, "");
  LLVMSetAlignment(value, std::max(element_bits(type) / 8, 1U));
  return value;
}

Node Writer::store(Node value, Node address) {
  Node instruction = LLVMBuildStore(builder_, value, address);
  LLVMSetAlignment(instruction, std::max(element_bits(LLVMTypeOf(value)) / 8, 1U));
  return instruction;
}

void Writer::annotate(Node instruction, std::string_view hint, Nodes operands) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context_, hint.data(), hint.size()),
                  LLVMMDNodeInContext(context_, operands.data(), count_of(operands)));
}

void Writer::update_atomically(Type type, Node address, const std::function<Node(Node)>& update) {
  Type raw = integer_type(element_bits(type));
  Block retry = new_block();
  continue_in(retry);
  Node seen = load(raw, address);
  LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
  Node wanted = convert(LLVMBitCast, update(convert(LLVMBitCast, seen, type)), raw);
  Node exchange = LLVMBuildAtomicCmpXchg(builder_, address, seen, wanted, LLVMAtomicOrderingMonotonic,
                                         LLVMAtomicOrderingMonotonic, 0);
  jump_unless(LLVMBuildExtractValue(builder_, exchange, 1, ""), retry, Odds::likely);
}

void Writer::branch(Node condition, Block then, Block otherwise, Odds odds) {
  Node instruction = LLVMBuildCondBr(builder_, condition, then, otherwise);
  if (odds == Odds::unknown) return;
  constexpr std::string_view kind = "branch_weights";
  Node often = constant(i32, 2000);
  Node seldom = constant(i32, 1);
  if (odds == Odds::unlikely) std::swap(often, seldom);
  annotate(instruction, "prof", {LLVMMDStringInContext(context_, kind.data(), kind.size()), often, seldom});
}

void Writer::continue_in(Block block) {
  jump(block);
  enter(block);
}

void Writer::jump_if(Node condition, Block target, Odds odds) {
  Block next = new_block();
  branch(condition, target, next, odds);
  enter(next);
}

void Writer::jump_unless(Node condition, Block target, Odds odds) {
  Block next = new_block();
  branch(condition, next, target, odds);
  enter(next);
}

void Writer::finish(Status status) { LLVMBuildRet(builder_, constant(u8, static_cast<ir::Bits>(status))); }

void Writer::finish_if(Node condition, Status status, const std::function<void()>& report) {
  Block after = new_block();
  jump_unless(condition, after, Odds::unlikely);
  if (report) report();
  finish(status);
  enter(after);
}

void Writer::when(Node condition, Odds odds, const std::function<void()>& then) {
  Block after = new_block();
  jump_unless(condition, after, odds);
  then();
  continue_in(after);
}

Nodes Writer::choose(Node condition, Odds odds, const std::function<Nodes()>& then,
                     const std::function<Nodes()>& otherwise) {
  Block second = new_block();
  Block after = new_block();
  jump_unless(condition, second, odds);
  Nodes results = then();
  std::array sources{LLVMGetInsertBlock(builder_), second};
  jump(after);
  enter(second);
  const Nodes others = otherwise();
  sources[1] = LLVMGetInsertBlock(builder_);
  continue_in(after);
  for (std::size_t k = 0; k < results.size(); ++k) {
    std::array incoming{results[k], others[k]};
    results[k] = LLVMBuildPhi(builder_, LLVMTypeOf(incoming[0]), "");
    LLVMAddIncoming(results[k], incoming.data(), sources.data(), 2);
  }
  return results;
}

void Writer::repeat(Node initial, const std::function<Node(Node)>& step,
                    const std::function<Node(Node)>& more) {
  Node state = slot(LLVMTypeOf(initial));
  store(initial, state);
  Block top = new_block();
  continue_in(top);
  Node next = step(load(LLVMTypeOf(initial), state));
  store(next, state);
  jump_if(more(next), top);
  release(state);
}

}  // namespace weft::cpu

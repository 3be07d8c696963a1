#pragma once
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "ir/kernel.h"

namespace weft::ir {

/// Appends instructions to a kernel exactly as asked. It folds nothing, so the structure of a traced
/// kernel does not depend on its arguments' values and can serve as a cache key.
class Builder {
 public:
  Kernel kernel;
  /// Stamped on each instruction that the helpers below make.
  std::uint32_t site = 0;
  bool fast = false;

  /// Appends an instruction as it is, and links a closer to its opener.
  Value append(const Inst& inst);
  Value emit(Op op, DType type, std::initializer_list<Value> args = {}, std::uint64_t imm = 0);
  [[nodiscard]] DType type_of(Value value) const { return kernel[value].type; }

  Value constant(DType type, Bits bits) { return emit(Op::constant, type, {}, bits); }
  /// `value`, converted to `type`.
  Value number(DType type, double value) { return constant(type, convert(to_bits(value), f64, type)); }
  Value integer(std::int64_t value) { return constant(i64, to_bits(value)); }
  Value truth(bool value) { return constant(boolean, to_bits(value)); }
  /// Declares a new scalar argument and reads it.
  Value param(const Param& param);
  /// Adds an axis to the domain and returns the element's position along it.
  Value axis(Value extent);
  /// Declares a buffer and returns its number.
  std::uint32_t buffer(DType type, bool written);

  /// A scalar operation whose type follows from its operands.
  Value op(Op op, Value a, Value b = no_value, Value c = no_value);
  Value add(Value a, Value b) { return op(Op::add, a, b); }
  Value sub(Value a, Value b) { return op(Op::sub, a, b); }
  Value mul(Value a, Value b) { return op(Op::mul, a, b); }
  Value div(Value a, Value b) { return op(Op::div, a, b); }
  Value select(Value condition, Value a, Value b) { return op(Op::select, condition, a, b); }
  Value cast(Value a, DType type) { return type_of(a) == type ? a : emit(Op::cast, type, {a}); }

  Value load(std::uint32_t buffer, Value index);
  void store(std::uint32_t buffer, Value index, Value value);
  void atomic(Op combine, std::uint32_t buffer, Value index, Value value);

  Value var(Value initial) { return emit(Op::var, type_of(initial), {initial}); }
  Value read(Value var) { return emit(Op::read, type_of(var), {var}); }
  void write(Value var, Value value) { emit(Op::write, type_of(var), {var, value}); }

  /// Declares a local and reserves `count` values.
  Value local(DType type, Value count);
  void reserve(Value local, Value count) { emit(Op::reserve, type_of(local), {local, count}); }
  Value load_local(Value local, Value index) { return emit(Op::load_local, type_of(local), {local, index}); }
  void store_local(Value local, Value index, Value value) {
    emit(Op::store_local, type_of(local), {local, index, value});
  }

  Value begin_if(Value condition) { return emit(Op::if_, boolean, {condition}); }
  Value begin_else() { return emit(Op::else_, boolean, {open_.back()}); }
  Value begin_for(Value count) { return emit(Op::for_, i64, {count}); }
  Value begin_loop() { return emit(Op::loop, boolean); }
  Value begin_block() { return emit(Op::block, boolean); }
  void exit(Value target, Value condition) { emit(Op::exit, boolean, {target, condition}); }
  void end() { emit(Op::end, boolean, {open_.back()}); }
  Value begin_reduce(Op combine, Value count);
  /// Closes the innermost reduce and returns its result.
  Value yield(Value term) { return emit(Op::yield, type_of(term), {open_.back(), term}); }

  /// The regions that are open, outermost first.
  [[nodiscard]] const std::vector<Value>& open_regions() const { return open_; }
  /// Drops the instructions from `size` on. Regions opened before that must still be open.
  void truncate(Value size);

 private:
  std::vector<Value> open_;
};

}  // namespace weft::ir

// Hand-built kernels for the passes' tests.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>

#include "ir/builder.h"
#include "passes/passes.h"
#include "passes/rewriter.h"
#include "support/program.h"

namespace weft::test {

using ir::Kernel;
using ir::Op;
using ir::Value;

class Sample : public ir::Builder {
 public:
  /// A buffer of positive numbers that have fractions, if the type allows.
  std::uint32_t data(DType type, std::int64_t count, bool written = false) {
    std::vector<ir::Bits>& values = program_.buffers.emplace_back(count);
    for (std::int64_t k = 0; k < count; ++k) {
      values[k] = ir::convert(ir::to_bits(static_cast<double>(k * 37 % 101 + 7) / 7), f64, type);
    }
    return buffer(type, written);
  }

  /// A param that is only known to lie in a range.
  Value bounded(std::int64_t value, std::int64_t low = 1, DType type = i64) {
    program_.scalars.push_back(ir::convert(ir::to_bits(value), i64, type));
    return param({.type = type, .bakeable = false, .bounded = true, .low = low, .high = (1LL << 31) - 1});
  }

  /// Adds the only axis.
  Value elements(std::int64_t count) { return elements(integer(count), count); }
  Value elements(Value extent, std::int64_t count) {
    count_ = count;
    return element_ = axis(extent);
  }
  Value input(DType type) { return load(data(type, count_), element_); }
  void output(Value value) { store(data(type_of(value), count_, true), element_, value); }

  Value plus(Value a, double b) { return add(a, number(type_of(a), b)); }
  Value times(Value a, double b) { return mul(a, number(type_of(a), b)); }
  /// Checks a subscript.
  Value checked(Value index, Value extent) {
    emit(Op::check, boolean, {op(Op::in_range, index, extent), index}, checks_++);
    return index;
  }

  /// Expects the optimised kernel to give the same answer as the raw one, and returns it.
  passes::Prepared prepared() {
    program_.kernel = kernel;
    EXPECT_TRUE(agrees_with_reference(optimised_interpreter(), program_));
    return passes::optimize(kernel);
  }
  Kernel optimised() { return prepared().kernel; }

 private:
  Program program_;
  Value element_ = ir::no_value;
  std::int64_t count_ = 0;
  std::uint64_t checks_ = 0;
};

inline std::int64_t count(const Kernel& kernel, Op op) {
  return std::ranges::count(kernel.insts, op, &ir::Inst::op);
}

/// How many instructions of a kind lie inside at least one loop.
inline std::int64_t count_in_loops(const Kernel& kernel, Op op) {
  std::int64_t found = 0;
  Value end = 0;
  for (Value at = 0; at < kernel.size(); ++at) {
    found += at < end && kernel[at].op == op ? 1 : 0;
    if (ir::is_loop(kernel[at].op)) end = std::max(end, kernel.closer(at));
  }
  return found;
}

}  // namespace weft::test

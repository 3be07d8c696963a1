#include "matlab/arrayfun/index_arrays.h"

#include <algorithm>
#include <cmath>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/lowering.h"

namespace weft::matlab {
namespace {

using ir::Op;

/// A smaller call runs quickly anyway, and would only need more kernels.
constexpr std::int64_t min_inspected = 4096;
/// An argument is read back from its device, which pays for a small one if it is broadcast this far.
constexpr std::int64_t min_broadcast = 32768;

template <class T>
bool is_index(T number) {
  const auto x = static_cast<double>(number);
  return x == std::floor(x) && std::abs(x) < 0x1p31 && (x != 0 || !std::signbit(x));
}

template <class T>
Facts facts_of(const runtime::Buffer& buffer, const Extents& shape) {
  const std::int64_t count = count_of(shape).known();
  std::vector<T> chunk;
  const auto read = [&](std::int64_t first, std::int64_t length) {
    chunk.resize(static_cast<std::size_t>(std::min(length, count - first)));
    buffer.download(chunk.data(), static_cast<std::size_t>(first) * sizeof(T), chunk.size() * sizeof(T));
  };
  read(0, min_inspected);
  if (!std::ranges::all_of(chunk, is_index<T>)) return {};

  Facts affine{.base = static_cast<std::int64_t>(chunk.front())};
  std::int64_t distance = 1;
  for (const Extent& extent : shape) {
    read(extent.is(1) ? 0 : distance, 1);
    if (!is_index(chunk.front())) return {};
    affine.strides.push_back(static_cast<std::int64_t>(chunk.front()) - affine.base);
    distance *= extent.known();
  }

  std::vector<std::int64_t> at(shape.size());
  std::int64_t expected = affine.base;
  for (std::int64_t first = 0; first < count; first += std::ssize(chunk)) {
    read(first, std::clamp<std::int64_t>(first, min_inspected, 1 << 18));
    for (const T x : chunk) {
      if (!is_index(x) || static_cast<std::int64_t>(x) != expected) return {};
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        expected += affine.strides[axis];
        if (++at[axis] < shape[axis].known()) break;
        expected -= affine.strides[axis] * std::exchange(at[axis], 0);
      }
    }
  }
  return affine;
}

}  // namespace

bool is_worth_inspecting(const Value& a, std::int64_t elements, const ir::Kernel& kernel) {
  const Numeric& numeric = a.numeric();
  const std::int64_t count = a.count().known();
  if (numeric.facts || numeric.range || !numeric.node || count < 2 || a.is_char()) return false;
  if (!is_float(numeric.type) && !is_integer(numeric.type)) return false;
  if (count < min_inspected && elements < min_broadcast) return false;
  const auto [expression, buffer] = numeric.node->state();
  if (!expression) return buffer != nullptr;
  // The passes see through a formula of the position. Another has to be stored first, which must cost little
  // beside the call.
  const bool is_heavy = std::ranges::any_of(kernel.insts, ir::is_loop, &ir::Inst::op);
  return expression->reads_memory && (buffer || is_heavy || count <= elements / 8);
}

bool becomes_integer(const ir::Kernel& kernel, ir::Value value) {
  std::vector<bool> derived(kernel.size());
  derived[value] = true;
  for (ir::Value at = value + 1; at < kernel.size(); ++at) {
    const ir::Inst& inst = kernel[at];
    if (std::ranges::none_of(inst.args, [&](ir::Value arg) { return arg != ir::no_value && derived[arg]; }))
      continue;
    if (inst.op == Op::load ||
        (inst.op == Op::cast && inst.type == i64 && is_float(kernel[inst.args[0]].type)))
      return true;
    derived[inst.op == Op::write ? inst.args[0] : at] = inst.type != boolean && !ir::is_math(inst.op);
  }
  return false;
}

void inspect(const Value& a) {
  const Numeric& numeric = a.numeric();
  const runtime::BufferPtr buffer = detail::evaluate(numeric.node);
  numeric.facts = with_type(numeric.type, [&]<class T>(T) {
    if constexpr (std::same_as<T, bool>) {
      return Facts{};
    } else {
      return facts_of<T>(*buffer, numeric.shape);
    }
  });
}

Array best_form(const Value& a) {
  const auto& facts = a.numeric().facts;
  if (!facts || facts->strides.empty()) return operand(a);
  const auto formula = [affine = *facts, type = a.type()](detail::Lowering& out, detail::Index& index) {
    // The value must be known to be small when these numbers are arguments. A cast to i32 tells the compiler
    // so, but hides that neighbouring elements read neighbouring values. Short steps therefore stay outside.
    constexpr std::int64_t short_step = 16;
    ir::Value start = out.number_of(affine.base);
    ir::Value steps = out.integer(0);
    for (std::size_t axis = 0; axis < affine.strides.size(); ++axis) {
      const std::int64_t stride = affine.strides[axis];
      if (stride == 0) continue;
      const ir::Value at = index.axes(out)[axis];
      if (stride == 1) {
        steps = out.add(steps, at);
      } else if (axis == 0 && std::abs(stride) <= short_step) {
        steps = out.mul(at, out.op(Op::min, out.op(Op::max, out.number_of(stride), out.integer(-short_step)),
                                   out.integer(short_step)));
      } else {
        start = out.add(start, out.mul(at, out.number_of(stride)));
      }
    }
    return detail::Scalar{out.cast(out.add(out.cast(out.cast(start, i32), i64), steps), type)};
  };
  return detail::derive(a.type(), a.shape(), {.formula = formula, .work = detail::arithmetic_work});
}

}  // namespace weft::matlab

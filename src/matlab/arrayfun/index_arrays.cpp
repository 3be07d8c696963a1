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

/// Reads an array from its device, in pieces that grow, so that an irregular one costs little.
template <class T>
class Inspector {
 public:
  Inspector(const runtime::Buffer& buffer, std::int64_t count) : buffer_(buffer), count_(count) {}

  Facts facts_of(std::vector<std::int64_t> extents) {
    constexpr std::size_t most_axes = 3;
    constexpr std::int64_t shortest_run = 8;
    const bool is_list = std::ranges::count(extents, count_) == 1;
    for (std::vector<std::int64_t> runs;;) {
      Facts guess = guess_for(extents);
      const std::int64_t regular = guess.strides.empty() ? 0 : count_regular(guess);
      if (regular == count_) return guess;
      // Where a flattened grid first breaks its pattern, its next axis takes a step.
      const std::int64_t done = runs.empty() ? 1 : count_ / extents.back();
      if (!is_list || runs.size() + 1 == most_axes || regular < std::max(shortest_run, 2 * done) ||
          regular % done != 0 || count_ % regular != 0) {
        return {};
      }
      runs.push_back(regular / done);
      extents = runs;
      extents.push_back(count_ / regular);
    }
  }

 private:
  void read(std::int64_t first, std::int64_t length) {
    piece_.resize(static_cast<std::size_t>(std::min(length, count_ - first)));
    buffer_.download(piece_.data(), static_cast<std::size_t>(first) * sizeof(T), piece_.size() * sizeof(T));
  }

  /// From the first step along each axis. It has no strides if one of those elements is no small whole
  /// number.
  Facts guess_for(const std::vector<std::int64_t>& extents) {
    read(0, 1);
    if (!is_index(piece_.front())) return {};
    Facts guess{.extents = extents, .base = static_cast<std::int64_t>(piece_.front())};
    std::int64_t distance = 1;
    for (const std::int64_t extent : extents) {
      read(extent == 1 ? 0 : distance, 1);
      if (!is_index(piece_.front())) return {};
      guess.strides.push_back(static_cast<std::int64_t>(piece_.front()) - guess.base);
      distance *= extent;
    }
    return guess;
  }

  /// How many elements, from the first on, are as guessed.
  std::int64_t count_regular(const Facts& guess) {
    const auto axis = static_cast<std::size_t>(
        std::ranges::find_if(guess.extents, [](std::int64_t extent) { return extent != 1; }) -
        guess.extents.begin());
    const std::int64_t run = guess.extents[axis];
    for (std::int64_t first = 0; first < count_; first += std::ssize(piece_)) {
      read(first, std::clamp<std::int64_t>(first, 256, 1 << 15));
      for (std::int64_t k = 0; k < std::ssize(piece_);) {
        std::int64_t expected = guess.base;
        for (std::int64_t rest = first + k, d = 0; rest != 0; rest /= guess.extents[d++])
          expected += rest % guess.extents[d] * guess.strides[d];
        const std::int64_t end = std::min<std::int64_t>(std::ssize(piece_), k + run - (first + k) % run);
        for (; k < end; ++k, expected += guess.strides[axis]) {
          if (!is_exactly(piece_[k], expected)) return first + k;
        }
      }
    }
    return count_;
  }

  static bool is_exactly(T x, std::int64_t number) {
    return number == static_cast<std::int32_t>(number) &&
           ir::to_bits(static_cast<double>(x)) == ir::to_bits(static_cast<double>(number));
  }

  const runtime::Buffer& buffer_;
  std::int64_t count_;
  std::vector<T> piece_;
};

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
  std::vector<std::int64_t> extents;
  for (const Extent& extent : numeric.shape) extents.push_back(extent.known());
  numeric.facts = with_type(numeric.type, [&]<class T>(T) {
    if constexpr (std::same_as<T, bool>) {
      return Facts{};
    } else {
      return Inspector<T>(*buffer, a.count().known()).facts_of(extents);
    }
  });
}

Array best_form(const Value& a) {
  const auto& facts = a.numeric().facts;
  if (!facts || facts->strides.empty()) return operand(a);
  const Extents grid(facts->extents.begin(), facts->extents.end());
  const bool is_flattened = !same(grid, a.shape());
  const auto formula = [affine = *facts, grid, is_flattened, type = a.type()](
                           detail::Lowering& out, detail::Index& own, const detail::Expression&) {
    std::optional<detail::Index> in_grid;
    detail::Index& index = is_flattened ? in_grid.emplace(grid, own.linear(out)) : own;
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

#include "ops/host_partials.h"

#include <algorithm>
#include <cmath>

#include "array/evaluate.h"
#include "platform/standard_arithmetic.h"
#include "support/types.h"
#include "weft/array.h"

namespace weft::detail {
namespace {

using ir::Op;

/// Leaves the `before` results of each of the `after` groups side by side at the start.
template <class T>
void fold_pairs(T* values, std::int64_t before, std::int64_t count, std::int64_t after, auto combine) {
  for (std::int64_t group = 0; group < after; ++group) {
    T* const x = values + group * before * count;
    for (std::int64_t left = count; left > 1; left = (left + 1) / 2) {
      const std::int64_t pairs = left / 2;
      if (before == 1) {
        for (std::int64_t k = 0; k < pairs; ++k) x[k] = combine(x[2 * k], x[2 * k + 1]);
      } else {
        for (std::int64_t k = 0; k < pairs * before; k += before) {
          for (std::int64_t i = 0; i < before; ++i) x[k + i] = combine(x[2 * k + i], x[2 * k + before + i]);
        }
      }
      if (left % 2 == 1) std::copy_n(x + 2 * pairs * before, before, x + pairs * before);
    }
    if (group > 0) std::copy_n(x, before, values + group * before);
  }
}

/// Calls `use` with a function that has the meaning of the instruction.
template <class T>
void with_operator(Op op, const auto& use) {
  if constexpr (std::floating_point<T>) {
    if (op == Op::add) return use(std::plus<T>());
    if (op == Op::mul) return use(std::multiplies<T>());
    // Only the test for NaN becomes a branch, and that one is easy to predict.
    if (op == Op::min) return use([](T a, T b) { return std::min(std::isnan(a) ? b : a, b); });
    use([](T a, T b) { return std::max(std::isnan(a) ? b : a, b); });
  } else {
    // Unsigned arithmetic wraps.
    const auto widened = [&](auto f) {
      use([f](T a, T b) {
        return static_cast<T>(f(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
      });
    };
    if (op == Op::add) return widened(std::plus<>());
    if (op == Op::mul) return widened(std::multiplies<>());
    if (op == Op::bit_and) return widened(std::bit_and<>());
    if (op == Op::bit_or) return widened(std::bit_or<>());
    if (op == Op::min) return use([](T a, T b) { return std::min(a, b); });
    use([](T a, T b) { return std::max(a, b); });
  }
}

}  // namespace

Array combine_on_host(Op combine, DType type, runtime::Buffer& partials, std::int64_t before,
                      std::int64_t count, const Extents& result) {
  const std::int64_t results = count_of(result).known();
  void* const memory = partials.memory();
  const platform::StandardArithmetic arithmetic;
  with_type(part_type(type), [&]<class T>(T) {
    with_operator<T>(combine, [&](auto f) {
      // Only sums are complex, and their parts do not meet.
      fold_pairs(static_cast<T*>(memory), is_complex(type) ? 2 * before : before, count, results / before, f);
    });
  });

  if (results == 1) {
    Literal literal = read_literal(type, memory);
    literal.origin = Literal::Origin::data;
    return make_literal(type, literal, result, &partials.context());
  }
  const runtime::BufferPtr buffer = allocate(partials.context(), type, result);
  buffer->upload(0, memory, buffer->bytes());
  return make_stored(type, result, buffer);
}

Array as_literal(const Array& a) {
  const NodePtr node = a.node();
  return make_literal(node->type, peek(node, 0), node->shape, node->device);
}

}  // namespace weft::detail

#include "ops/scan_levels.h"

#include "array/evaluate.h"
#include "array/fusion.h"
#include "ops/generate.h"
#include "ops/rearrange.h"
#include "ops/reorder.h"

namespace weft::detail {
namespace {

constexpr std::int64_t block_length = 64;

Extents shape_of_totals(const Array& a, std::size_t axis) {
  return resized(extents_of(a), axis, (length_of(a, axis).known() - 1) / block_length + 1);
}

/// The block of one task. Tasks are numbered in the order of the blocks' totals in memory, so neighbouring
/// threads write neighbouring totals.
class Block {
 public:
  Block(const Input& input, const Extents& shape, std::size_t axis, const Term& task)
      : longest_(task.out(), static_cast<Lowering&>(task.out()).runtime_size(block_length)) {
    Term stride = task.like(1);
    for (std::size_t k = 0; k < axis; ++k) stride = shape[k].is(1) ? stride : stride * input.extent(k);
    const Term blocks = (input.extent(axis) - 1) / block_length + 1;
    const bool one_line = Line::count(shape, axis).is(1);
    number = one_line ? task : task / stride % blocks;
    line.emplace(input, shape, axis,
                 one_line ? task.like(0) : task % stride + task / stride / blocks * stride);
  }

  /// Calls `visit` with each element's place in the line, its value, and the running result. The first value
  /// passes through `start`. Returns the total.
  Term for_each(const Combine& combine, DType type, const std::function<Term(const Term&)>& start,
                const std::function<void(const Term& k, const Term& x, const Term& running)>& visit) const {
    const Term first = number * block_length;
    const Mutable running(Term().in(first.out(), type));
    repeat(minimum(minimum(line->length() - first, block_length), longest_), [&](const Term& step) {
      const Term x = (*line)[first + step];
      only_if(step > 0, [&] { running.set(combine(running.get(), x)); });
      only_if(step == 0, [&] { running.set(start(x)); });
      visit(first + step, x, running.get());
    });
    return running.get();
  }

  Term number;
  std::optional<Line> line;

 private:
  /// The block's length as a kernel argument. A constant would let the loop be unrolled, and the GPU's
  /// schedule can stage only a loop's loads in shared memory.
  Term longest_;
};

Term unchanged(const Term& x) { return x; }

/// The blocks' totals. If `overflow_flag` is given, a term that may overflow sets it.
Array find_totals(const Combine& combine, const Array& a, std::size_t axis, const NodePtr& overflow_flag) {
  std::vector<Result> results{{a.dtype(), shape_of_totals(a, axis)}};
  if (overflow_flag) results.push_back({.type = i32, .shape = {}, .started = overflow_flag});
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    const Block block(in[0], extents_of(a), axis, task);
    const Term safe = overflow_flag ? safe_summand(a.dtype(), block.line->length()) : Term();
    const Mutable too_large(Term().in(task.out(), boolean));
    out[0].set(task,
               block.for_each(combine, a.dtype(), unchanged, [&](const Term&, const Term& x, const Term&) {
                 if (overflow_flag) too_large.set(too_large.get() || is_unsafe_summand(x, safe));
               }));
    if (overflow_flag)
      only_if(too_large.get(),
              [&] { out[1].update(ir::Op::max, task.like(0), Term(1).in(task.out(), i32)); });
  };
  return run_tasks(count_of(results[0].shape), {a}, results, body)[0];
}

/// The running results within each block, and the blocks' totals.
std::vector<Array> scan_blocks(const Combine& combine, const Array& a, std::size_t axis) {
  const std::vector<Result> results{{a.dtype(), extents_of(a)}, {a.dtype(), shape_of_totals(a, axis)}};
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    const Block block(in[0], extents_of(a), axis, task);
    out[1].set(task, block.for_each(combine, a.dtype(), unchanged,
                                    [&](const Term& k, const Term&, const Term& running) {
                                      out[0].set(block.line->position(k), running);
                                    }));
  };
  return run_tasks(count_of(results[1].shape), {a}, results, body);
}

/// `levels` has the array, and then each level's running results.
Array add_carries(const Combine& combine, const std::vector<Array>& levels, std::size_t axis, bool rounds) {
  const Array& a = levels[0];
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    // The first pass has computed the terms too, which is no reason to store them.
    static_cast<Lowering&>(task.out()).policy = Lowering::Policy::fuse;
    const Block block(in[0], extents_of(a), axis, task);
    std::vector<std::pair<Term, Term>> carries;
    Term number = block.number;
    for (std::size_t level = 1; level < levels.size(); ++level, number = number / block_length) {
      const Term previous = block.line->position(maximum(number - 1, 0), in[level].extent(axis));
      carries.emplace_back(number % block_length != 0, in[level][previous]);
    }
    const auto carried = [&](const Term& x) {
      const Mutable result(x);
      for (const auto& carry : carries)
        only_if(carry.first, [&] { result.set(combine(carry.second, result.get())); });
      return result.get();
    };
    // An exact combination needs the carries only once.
    static_cast<void>(block.for_each(
        combine, a.dtype(), [&](const Term& x) { return rounds ? x : carried(x); },
        [&](const Term& k, const Term&, const Term& running) {
          out[0].set(block.line->position(k), rounds ? carried(running) : running);
        }));
  };
  return run_tasks(count_of(shape_of_totals(a, axis)), levels, {{a.dtype(), extents_of(a)}}, body)[0];
}

/// The scan reads its input twice. Cheap expressions are computed both times, and costly ones are stored. So
/// is a transpose, because only a kernel of its own reads and writes it with coalesced accesses.
Array for_two_passes(const Array& a) {
  const auto expression = a.node()->state().expression;
  if (!expression) return a;
  if (look_through_transposes(a).transposed && can_afford_storing(*a.node(), *expression))
    return Array(stage(a.node()));
  return expression->work < function_work ? a : Array(for_reuse(a.node()));
}

}  // namespace

std::optional<Array> scan_by_levels(const Combine& combine, const Array& a, std::size_t axis) {
  const Arithmetic* const rounding =
      kind_of(a.dtype()) >= Kind::real ? combine.target<Arithmetic>() : nullptr;
  if (rounding != nullptr && rounding->op != ir::Op::add) return std::nullopt;
  NodePtr overflow_flag;
  if (rounding != nullptr) {
    const runtime::BufferPtr buffer = allocate(a.device().context(), i32, {});
    poke(*buffer, i32, 0, {});
    overflow_flag = make_stored(i32, {}, buffer).node();
  }
  std::vector<Array> levels{for_two_passes(a)};
  for (Array totals = find_totals(combine, levels[0], axis, overflow_flag); !length_of(totals, axis).is(1);) {
    const std::vector<Array> scanned = scan_blocks(combine, totals, axis);
    levels.push_back(scanned[0]);
    totals = scanned[1];
  }
  // The last kernel is queued before the host waits for the flag, so the GPU stays busy.
  Array result = add_carries(combine, levels, axis, rounding != nullptr);
  if (overflow_flag && peek(overflow_flag, 0).re != 0) return std::nullopt;
  return result;
}

}  // namespace weft::detail

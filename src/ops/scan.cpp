#include "ops/scan.h"

#include "array/experiment.h"
#include "array/fusion.h"
#include "ops/generate.h"
#include "ops/sizes.h"
#include "runtime/backend.h"
#include "runtime/context.h"

namespace weft::detail {
namespace {

using Prepare = std::function<Term(const Term&)>;

constexpr std::int64_t longest_serial = 1024;
/// This many lines keep any device busy.
constexpr std::int64_t enough_lines = 16384;

Term as_it_is(const Term& x) { return x; }

bool needs_blocks(const Array& a, std::size_t axis) {
  return !is_traced(a) && length_of(a, axis).known() > longest_serial &&
         Line::count(extents_of(a), axis).known() < enough_lines && !sums_in_order();
}

/// Of each line's blocks of `size`: `count` of them from number `first` on, which have `steps` elements.
struct Blocks {
  std::int64_t size;
  std::int64_t first;
  std::int64_t count;
  std::int64_t steps;
};

/// Goes through each line of an array, whole or block by block.
struct Sweep {
  /// The values, then the heads if there are any.
  std::vector<Array> arrays;
  std::size_t axis;
  const Combine* combine;
  DType type;
  Prepare prepare = as_it_is;

  [[nodiscard]] bool has_heads() const { return arrays.size() == 2; }

  /// For each block its combination, then whether it has a head.
  [[nodiscard]] std::vector<Array> totals() const {
    std::vector<Result> results{{type, block_shape()}};
    if (has_heads()) results.push_back({boolean, block_shape()});
    return run_blocks(arrays, results, false);
  }

  /// `carries` is the scan of the totals, if the lines are cut into blocks.
  [[nodiscard]] Array running(const std::optional<Array>& carries) const {
    const std::vector<Result> results{{type, extents_of(arrays[0])}};
    if (!carries) return run(arrays, results, std::nullopt, true)[0];
    std::vector<Array> inputs = arrays;
    inputs.push_back(*carries);
    return run_blocks(inputs, results, true)[0];
  }

 private:
  /// Not a power of two, so that neighbouring lanes do not compete for one cache set. A GPU needs many
  /// blocks, and a CPU's prefetcher long ones.
  [[nodiscard]] std::int64_t block_length() const {
    const bool plenty = length_of(arrays[0], axis).known() >= 1 << 20;
    return plenty && !arrays[0].device().context().backend().is_gpu() ? 4072 : 248;
  }

  [[nodiscard]] Extents block_shape() const {
    const Extents shape = extents_of(arrays[0]);
    return resized(shape, axis, (shape[axis].known() + block_length() - 1) / block_length());
  }

  /// The full blocks, then the last of each line: with one length each, neither launch needs masks.
  [[nodiscard]] std::vector<Array> run_blocks(const std::vector<Array>& inputs, std::vector<Result> results,
                                              bool keeps_all) const {
    const std::int64_t length = length_of(arrays[0], axis).known();
    const std::int64_t size = block_length();
    const std::int64_t full = (length - 1) / size;
    const std::vector<Array> started = run(inputs, results, Blocks{size, 0, full, size}, keeps_all);
    for (std::size_t k = 0; k < results.size(); ++k) results[k].started = started[k].node();
    return run(inputs, results, Blocks{size, full, 1, length - full * size}, keeps_all);
  }

  [[nodiscard]] std::vector<Array> run(std::vector<Array> inputs, const std::vector<Result>& results,
                                       const std::optional<Blocks>& part, bool keeps_all) const {
    const Extents shape = extents_of(arrays[0]);
    const Extent lines = Line::count(shape, axis);
    const bool blocked = part.has_value();
    const std::size_t given = inputs.size();
    if (blocked) {
      for (const std::int64_t number : {part->first, part->count, part->steps}) {
        inputs.push_back(make_literal(i64, {.re = ir::to_bits(number), .origin = Literal::Origin::data}));
      }
    }
    const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Term length = in[0].extent(axis);
      const Term size = task.like(blocked ? static_cast<double>(part->size) : 1);
      const Term blocks = (length + size - 1) / size;
      const Term per_line = blocked ? in[given + 1].only() : task.like(1);
      const Line line(in[0], shape, axis, lines.is(1) ? task.like(0) : task / per_line);
      const Term block = blocked ? in[given].only() + (lines.is(1) ? task : task % per_line) : task.like(0);
      const Term first = block * size;
      const auto is_head = [&](const Term& k) { return in[1][line.position(k)]; };

      only_if(length > 0, [&] {
        const Mutable running(prepare(line[first]));
        const Mutable any_head(has_heads() ? is_head(first) : Term().in(task.out(), boolean));
        if (blocked && keeps_all) {
          only_if(block > 0 && !any_head.get(), [&] {
            running.set((*combine)(in[given - 1][line.position(block - 1, blocks)], running.get()));
          });
        }
        if (keeps_all) out[0].set(line.position(first), running.get());
        const auto step = [&](const Term& k) {
          const Term x = prepare(line[k]);
          if (has_heads()) {
            const Term before = running.get();
            running.set(x);
            any_head.set(any_head.get() || is_head(k));
            only_if(!is_head(k), [&] { running.set((*combine)(before, x)); });
          } else {
            running.set((*combine)(running.get(), x));
          }
          if (keeps_all) out[0].set(line.position(k), running.get());
        };
        // A count that is the same in every task tells `explain` how much is read.
        repeat((blocked ? in[given + 2].only() : length) - 1, [&](const Term& k) { step(first + 1 + k); });
        if (keeps_all) return;
        out[0].set(line.position(block, blocks), running.get());
        if (has_heads()) out[1].set(line.position(block, blocks), any_head.get());
      });
    };
    return run_tasks(blocked ? lines * part->count : lines, inputs, results, body);
  }
};

}  // namespace

Array scan(const Combine& combine, const Array& a, std::size_t axis, const std::optional<Array>& heads) {
  if (length_of(a, axis).is(1)) return a;
  const bool blocked = needs_blocks(a, axis) && !(heads && is_traced(*heads));
  Sweep sweep{{blocked ? Array(for_reuse(a.node())) : a}, axis, &combine, a.dtype()};
  if (heads) sweep.arrays.push_back(*heads);
  if (!blocked) return sweep.running(std::nullopt);
  const std::vector<Array> totals = sweep.totals();
  return sweep.running(scan(combine, totals[0], axis, heads ? std::optional(totals[1]) : std::nullopt));
}

Array running_summands(const Array& a, std::size_t axis) {
  Experiment* experiment = Experiment::current();
  if (experiment == nullptr || axis >= extents_of(a).size()) return a;
  return experiment->disturb(Experiment::Role::summand, a, laid_along(positions(length_of(a, axis)), axis));
}

Array scan(ir::Op combine, const Array& a, std::size_t axis) {
  return scan([combine](const Term& x, const Term& y) { return Term::apply(combine, {x, y}); },
              combine == ir::Op::add ? running_summands(a, axis) : a, axis);
}

Array combine_all(const Combine& combine, const Array& initial, const Array& vector, const Prepare& prepare) {
  const DType type = initial.dtype();
  if (needs_blocks(vector, 0)) {
    return combine_all(combine, initial, Sweep{{vector}, 0, &combine, type, prepare}.totals()[0], as_it_is);
  }
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    const Mutable total(in[1].only());
    repeat(in[0].count(), [&](const Term& k) { total.set(combine(total.get(), prepare(in[0][k]))); });
    out[0].set(task, total.get());
  };
  return run_tasks(Extent::fixed(1), {vector, initial}, {{type, {}}}, body)[0];
}

Array record_positions(const Array& extremes, std::size_t axis) {
  const auto where_changed = [axis](const Place& at, const Inputs& in) {
    std::vector<Term> axes = at.axes();
    const Term k = at.axis(axis);
    const Term now = in[0].at(axes);
    if (axis < axes.size()) axes[axis] = maximum(k - 1, 0);
    return select(now != in[0].at(axes) && !isnan(now), k, 0);
  };
  return scan(ir::Op::max, generate(i64, extents_of(extremes), {extremes}, arithmetic_work, where_changed),
              axis);
}

}  // namespace weft::detail

#include "ops/scan.h"

#include "array/fusion.h"
#include "ops/generate.h"

namespace weft::detail {
namespace {

/// Not a power of two, so that neighbouring lanes do not compete for one cache set.
constexpr std::int64_t block_length = 248;
constexpr std::int64_t longest_serial = 1024;
/// This many lines keep any device busy.
constexpr std::int64_t enough_lines = 16384;

/// The elements of `line` from `first` on, up to `count` of them, starting from `running`.
void scan_run(ir::Op combine, const Line& line, const Term& first, const Term& count, const Mutable& running,
              const Memory* results) {
  repeat(first, first + count, [&](const Term& k) {
    running.set(Term::apply(combine, {running.get(), line[k]}));
    if (results != nullptr) results->set(line.position(k), running.get());
  });
}

Array scan_serially(ir::Op combine, const Array& a, std::size_t axis) {
  const Extents shape = extents_of(a);
  return run_tasks(Line::count(shape, axis), {a}, {{a.dtype(), shape}},
                   [&](const Term& task, const Inputs& in, const Outputs& out) {
                     const Line line(in[0], shape, axis, task);
                     only_if(line.length() > 0, [&] {
                       const Mutable running(line[0]);
                       out[0].set(line.position(0), running.get());
                       scan_run(combine, line, 1, line.length() - 1, running, out.data());
                     });
                   })[0];
}

/// Totals each block, scans the totals, and then scans each block from the total before it.
Array scan_in_blocks(ir::Op combine, const Array& a, std::size_t axis) {
  const Extents shape = extents_of(a);
  const Extent blocks = (shape[axis].known() + block_length - 1) / block_length;
  const Extents totals_shape = resized(shape, axis, blocks);
  const auto pass = [&](const std::vector<Array>& inputs) {
    const bool final = inputs.size() == 2;
    const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Term per_line = (in[0].extent(axis) + (block_length - 1)) / block_length;
      const Line line(in[0], shape, axis, task / per_line);
      const Term block = task % per_line;
      const Term first = block * block_length;
      const Mutable running(line[first]);
      if (final) {
        const Term before = in[1][line.position(maximum(block - 1, 0), per_line)];
        running.set(select(block > 0, Term::apply(combine, {before, running.get()}), running.get()));
        out[0].set(line.position(first), running.get());
      }
      scan_run(combine, line, first + 1, minimum(line.length() - first, block_length) - 1, running,
               final ? out.data() : nullptr);
      if (!final) out[0].set(line.position(block, per_line), running.get());
    };
    return run_tasks(count_of(totals_shape), inputs, {{a.dtype(), final ? shape : totals_shape}}, body)[0];
  };
  return pass({a, scan(combine, pass({a}), axis)});
}

}  // namespace

Array scan(ir::Op combine, const Array& a, std::size_t axis) {
  const Extent length = length_of(a, axis);
  if (length.is(1)) return a;
  if (is_traced(a) || length.known() <= longest_serial ||
      Line::count(extents_of(a), axis).known() >= enough_lines) {
    return scan_serially(combine, a, axis);
  }
  return scan_in_blocks(combine, Array(for_reuse(a.node())), axis);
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

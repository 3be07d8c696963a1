// A merge sort: short runs are ordered by counting, and then merged pairwise. A whole array's merges are
// cut into chunks along the merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012).
#include "ops/sort.h"

#include <numbers>

#include "array/evaluate.h"
#include "ops/generate.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

/// Counting costs this many comparisons for each element, but has no branch and no scattered read.
constexpr std::int64_t run_length = 32;
constexpr std::int64_t chunk_length = 2 * run_length;

using Read = std::function<Term(const Term&)>;

class Sorter {
 public:
  Sorter(const Array& a, std::size_t axis, Less less, bool with_positions)
      : shape_(extents_of(a)), axis_(axis), less_(std::move(less)), results_{{a.dtype(), shape_}} {
    if (with_positions) results_.push_back({i64, shape_});
  }

  /// A comparison that is no order gives two elements one rank, and would leave some results unset.
  void distrust_comparison() {
    for (Result& result : results_) result.initial = constant(0, result.type);
  }

  /// The values, then the positions if wanted.
  [[nodiscard]] std::vector<Array> sort(const Array& a) const {
    const Extent length = shape_[axis_];
    std::vector<Array> state = order_runs(a);
    if (length.is_known() && length.known() <= run_length) return state;
    if (is_traced(a)) return merge_in_locals(state);
    for (std::int64_t width = run_length; width < length.known(); width *= 2)
      state = merge_pass(state, width);
    return state;
  }

 private:
  [[nodiscard]] Term before(const Term& a, const Term& b) const { return less_(a, b); }

  [[nodiscard]] std::vector<Array> order_runs(const Array& a) const {
    const bool one_line = Line::count(shape_, axis_).is(1);
    const bool one_run = shape_[axis_].is_known() && shape_[axis_].known() <= run_length;
    const auto place = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Term n = in[0].extent(axis_);
      const Line line(in[0], shape_, axis_, one_line ? task.like(0) : task / n);
      const Term k = one_line ? task : task % n;
      const Term first = one_run ? k.like(0) : k - (k & (run_length - 1));
      const Term value = line[k];
      // A loop, since a reduce could not hold the checks of a comparison that indexes an array.
      const Mutable place_in_line(first);
      repeat(minimum(n - first, run_length), [&](const Term& step) {
        const Term j = first + step;
        const Term other = line[j];
        place_in_line.set(place_in_line.get() +
                          select(j < k, !before(value, other), before(other, value)).to(i64));
      });
      const Term position = line.position(place_in_line.get());
      out[0].set(position, value);
      if (out.size() > 1) out[1].set(position, k);
    };
    return run_tasks(count_of(shape_), {Array(stage(a.node()))}, results_, place);
  }

  /// Takes `count` elements from the runs [left, middle) and [right, last): `move(step, from)` for each.
  void merge(const Read& key, const Term& left, const Term& middle, const Term& right, const Term& last,
             const Term& count, const std::function<void(const Term&, const Term&)>& move) const {
    const Mutable i(left);
    const Mutable j(right);
    repeat(count, [&](const Term& step) {
      const Term a = i.get();
      const Term b = j.get();
      const Term second =
          a >= middle || (b < last && before(key(minimum(b, last - 1)), key(minimum(a, last - 1))));
      move(step, select(second, b, a));
      i.set(a + (!second).to(i64));
      j.set(b + second.to(i64));
    });
  }

  [[nodiscard]] std::vector<Array> merge_pass(std::vector<Array> state, std::int64_t width) const {
    const auto chunk = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Term n = in[0].extent(axis_);
      const Term w = in.back().only();
      const Term chunks = (n + (chunk_length - 1)) / chunk_length;
      const Line line(in[0], shape_, axis_, task / chunks);
      const Read key = [&](const Term& k) { return in[0][line.position(k)]; };
      const Term start = task % chunks * chunk_length;
      const Term done = start & (2 * w - 1);
      const Term first = start - done;
      const Term middle = minimum(first + w, n);
      const Term last = minimum(middle + w, n);
      const Term from_left =
          bisect(maximum(done - (last - middle), 0), minimum(done, middle - first),
                 [&](const Term& i) { return !before(key(middle + done - 1 - i), key(first + i)); });
      merge(key, first + from_left, middle, middle + done - from_left, last, minimum(n - start, chunk_length),
            [&](const Term& step, const Term& from) {
              for (std::size_t k = 0; k < out.size(); ++k) {
                out[k].set(line.position(start + step), in[k][line.position(from)]);
              }
            });
    };
    state.push_back(make_literal(i64, {.re = ir::to_bits(width), .origin = Literal::Origin::data}));
    const std::int64_t chunks = (shape_[axis_].known() + chunk_length - 1) / chunk_length;
    return run_tasks(Line::count(shape_, axis_) * chunks, state, results_, chunk);
  }

  [[nodiscard]] std::vector<Array> merge_in_locals(const std::vector<Array>& state) const {
    const auto all_passes = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Line line(in[0], shape_, axis_, task);
      const Term n = line.length();
      // Each local has two halves, and the passes go back and forth between them.
      Outputs work;
      for (const Result& result : results_) work.emplace_back(result.type, 2 * n);
      repeat(n, [&](const Term& j) {
        for (std::size_t k = 0; k < work.size(); ++k) work[k].set(j, in[k][line.position(j)]);
      });
      const Mutable source(n.like(0));
      const Mutable width(n.like(run_length));
      const auto pass = [&] {
        const Term w = width.get();
        const Term base = source.get();
        repeat((n + 2 * w - 1) / (2 * w), [&](const Term& pair) {
          const Term first = pair * 2 * w;
          const Term middle = minimum(first + w, n);
          const Term last = minimum(middle + w, n);
          merge([&](const Term& j) { return work[0][base + j]; }, first, middle, middle, last, last - first,
                [&](const Term& step, const Term& from) {
                  for (const Memory& local : work) local.set(n - base + first + step, local[base + from]);
                });
        });
        source.set(n - base);
        width.set(2 * w);
      };
      repeat_while(n.out(), [&] { return width.get() < n; }, pass);
      repeat(n, [&](const Term& j) {
        for (std::size_t k = 0; k < work.size(); ++k) out[k].set(line.position(j), work[k][source.get() + j]);
      });
    };
    return run_tasks(Line::count(shape_, axis_), state, results_, all_passes);
  }

  Extents shape_;
  std::size_t axis_;
  Less less_;
  std::vector<Result> results_;
};

}  // namespace

Term precedes(const Term& a, const Term& b) {
  if (a.type() != b.type()) {
    // Rounding keeps the order, so only a tie needs the integers. The largest of them round to beyond their
    // range.
    const DType whole = a.type() == f64 ? b.type() : a.type();
    Term tie = a.to(whole) < b.to(whole);
    if (b.type() == f64) tie = tie || b == (whole == i64 ? 0x1p63 : 0x1p64);
    return select(a.to(f64) == b.to(f64), tie, precedes(a.to(f64), b.to(f64)));
  }
  if (a.type() == boolean) return (!a) && b;
  return is_float(a.type()) ? !(a >= b || isnan(a)) : a < b;
}

Term same_value(const Term& a, const Term& b) {
  return a.type() == b.type() ? a == b : !(precedes(a, b) || precedes(b, a));
}

Sorted sort(const Array& a, std::size_t axis, bool descending, bool with_positions) {
  if (length_of(a, axis).is(1)) return {a, expand(constant(0, i64), extents_of(a))};
  if (is_complex(a.dtype())) {
    const Array order = order_by({{abs(a), descending}, {ordering_angle(a), descending}}, axis);
    return {take_along(a, order, axis), order};
  }
  if (!is_traced(a) && length_of(a, axis).known() > run_length) {
    if (std::optional<Sorted> sorted = sort_by_library(a, axis, descending, with_positions)) return *sorted;
  }
  const Less less = [descending](const Term& x, const Term& y) {
    return descending ? precedes(y, x) : precedes(x, y);
  };
  const std::vector<Array> sorted = Sorter(a, axis, less, with_positions).sort(a);
  return {sorted.front(), with_positions ? sorted.back() : Array()};
}

Array ordering_angle(const Array& z) {
  const Array angle = arg(z);
  const auto principal = [](const Term& x) { return select(x == -std::numbers::pi, -x, x); };
  return map_terms(angle.dtype(), arithmetic_work, principal, angle);
}

Array order_with(const Less& less, const Array& a, std::size_t axis) {
  if (length_of(a, axis).is(1)) return expand(constant(0, i64), extents_of(a));
  Sorter sorter(a, axis, less, true);
  sorter.distrust_comparison();
  return sorter.sort(a).back();
}

Array order_by(const std::vector<SortKey>& keys, std::size_t axis) {
  Array order = sort(keys.back().values, axis, keys.back().descending, true).positions;
  for (std::size_t k = keys.size() - 1; k-- > 0;) {
    const Sorted next = sort(take_along(keys[k].values, order, axis), axis, keys[k].descending, true);
    order = take_along(order, next.positions, axis);
  }
  return order;
}

Array take_along(const Array& a, const Array& positions, std::size_t axis) {
  return generate(a.dtype(), extents_of(positions), {a, positions}, arithmetic_work,
                  [axis](const ElementIndex& at, const Inputs& in) {
                    std::vector<Term> axes = at.axes();
                    const Term position = in[1].at(axes);
                    axes.resize(std::max(axes.size(), axis + 1));
                    axes[axis] = position;
                    return in[0].at(axes);
                  });
}

}  // namespace weft::detail

// A long line is cut into blocks: one pass finds their totals, those are scanned into carries, and a last
// pass goes through each block again.
//
// Floating sums and products round, so a block that started from its carry could end above the next carry,
// and a running sum would fall. Instead each result combines the carry with the block's running result,
// and carries are found in order. A block's last result is then the next carry, bit for bit. A block whose
// own results might leave the range goes from left to right in both passes (see reorder.h).
#include "ops/scan.h"

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/reorder.h"
#include "ops/scan_levels.h"
#include "ops/sizes.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using Prepare = std::function<Term(const Term&)>;

constexpr std::int64_t longest_serial = 1024;
/// This many lines keep any device busy.
constexpr std::int64_t enough_lines = 16384;

Term unchanged(const Term& x) { return x; }

bool needs_blocks(const Array& a, std::size_t axis) {
  return !is_traced(a) && length_of(a, axis).known() > longest_serial &&
         Line::count(extents_of(a), axis).known() < enough_lines && !sums_in_order();
}

/// Whether plain loops on the host, one for each line, end before threads could gather and scatter the blocks
/// in two passes.
bool suits_plain_loops(const Array& a, std::size_t axis) {
  return !is_offloaded(a.device().context()) && Experiment::current() == nullptr &&
         (length_of(a, axis).known() <= 1 << 22 || Line::count(extents_of(a), axis).known() >= 4);
}

/// Of each line's blocks of `size`: `count` of them from number `first` on, which have `steps` elements.
struct Blocks {
  std::int64_t size;
  std::int64_t first;
  std::int64_t count;
  std::int64_t steps;
};

/// Goes through each line of an array, whole or block by block.
struct BlockedScan {
  /// The values, then the heads if there are any.
  std::vector<Array> arrays;
  std::size_t axis;
  const Combine* combine;
  DType type;
  Prepare prepare = unchanged;

  [[nodiscard]] bool has_heads() const { return arrays.size() == 2; }

  /// The operator if it is a floating sum or product, whose result depends on the order. Otherwise null.
  [[nodiscard]] const Arithmetic* rounding() const {
    return kind_of(type) >= Kind::real ? combine->target<Arithmetic>() : nullptr;
  }

  /// For each block its combination, then whether it has a head. If it rounds, then also the least and
  /// greatest max_norm of its running results, and the combined special parts of its terms.
  [[nodiscard]] std::vector<Array> totals() const {
    std::vector<Result> results{{type, block_shape()}};
    if (has_heads()) results.push_back({boolean, block_shape()});
    if (rounding() != nullptr) {
      for (const DType each : {part_type(type), part_type(type), type})
        results.push_back({each, block_shape()});
    }
    return run_blocks(arrays, results, false);
  }

  /// For a combination that rounds: the result up to the end of each block, and whether the block's
  /// results stay in range when they are combined with the carry.
  [[nodiscard]] std::vector<Array> carries_in_order(const std::optional<Array>& initial) const {
    const Arithmetic arithmetic = *rounding();
    const Extents shape = extents_of(arrays[0]);
    std::vector<Array> inputs = totals();
    const std::size_t special_parts = inputs.size() - 1;
    inputs.push_back(arrays[0]);
    if (initial) inputs.push_back(*initial);
    const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Line line(in[special_parts + 1], shape, axis, task);
      const Term blocks = in[0].extent(axis);
      const Mutable carry(initial ? in.back().only() : in[0][line.position(task.like(0), blocks)]);
      if (!initial) out[0].set(line.position(task.like(0), blocks), carry.get());
      repeat(task.like(initial ? 0 : 1), blocks, [&](const Term& block) {
        const Term at = line.position(block, blocks);
        const Term before = carry.get();
        const Term in_range =
            arithmetic.stays_in_range(before, in[special_parts - 2][at], in[special_parts - 1][at]);
        const Term head = has_heads() ? in[1][at] : in_range.like(0);
        carry.set(
            select(head, in[0][at], arithmetic(before, select(in_range, in[0][at], in[special_parts][at]))));
        only_if(!head && !in_range && !arithmetic.absorbs(before), [&] {
          const Term first = block * static_cast<double>(block_length());
          carry.set(before);
          repeat(first, minimum(first + static_cast<double>(block_length()), line.length()),
                 [&](const Term& k) { carry.set(arithmetic(carry.get(), prepare(line[k]))); });
        });
        out[0].set(at, carry.get());
        out[1].set(at, in_range);
      });
    };
    return run_tasks(Line::count(shape, axis), inputs, {{type, block_shape()}, {boolean, block_shape()}},
                     body);
  }

  /// With no carries, each line is one block.
  [[nodiscard]] Array running(const std::vector<Array>& carries) const {
    const std::vector<Result> results{{type, extents_of(arrays[0])}};
    if (carries.empty()) return run(arrays, results, std::nullopt, true)[0];
    std::vector<Array> inputs = arrays;
    inputs.insert(inputs.end(), carries.begin(), carries.end());
    return run_blocks(inputs, results, true)[0];
  }

  /// The running sums, with the bits that the two passes give. Nothing if one is so large that a block may
  /// have left the range.
  [[nodiscard]] std::optional<Array> sums_in_one_pass() const {
    const Extents shape = extents_of(arrays[0]);
    const Extent lines = Line::count(shape, axis);
    const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Line line(in[0], shape, axis, lines.is(1) ? task.like(0) : task);
      const Term length = line.length();
      const Term size = task.like(static_cast<double>(block_length()));
      // Unlike 0, adding -0 changes nothing.
      const Term nothing = -Term().in(task.out(), type);
      const Mutable carry(nothing);
      const Mutable is_large(Term().in(task.out(), boolean));
      repeat((length + size - 1) / size, [&](const Term& block) {
        const Mutable running(nothing);
        repeat(block * size, minimum(block * size + size, length), [&](const Term& k) {
          running.set(running.get() + line[k]);
          const Term sum = carry.get() + running.get();
          is_large.set(is_large.get() || max_norm(sum) > greatest_of(type) / 16);
          out[0].set(line.position(k), sum);
        });
        carry.set(carry.get() + running.get());
      });
      out[1].set(task, is_large.get());
    };
    const std::vector<Array> results = run_tasks(lines, arrays, {{type, shape}, {boolean, {lines}}}, body);
    const Array any_large = lines.is(1) ? results[1] : fold_all(ir::Op::bit_or, results[1]);
    return peek(any_large.node(), 0).re == 0 ? std::optional(results[0]) : std::nullopt;
  }

 private:
  /// The state of one task as it goes through its block.
  class BlockScanner {
   public:
    BlockScanner(const BlockedScan& plan, const Inputs& in, const Line& line, const Term& first)
        : plan_(&plan),
          in_(&in),
          line_(&line),
          running_(plan.prepare(line[first])),
          any_head_(plan.has_heads() ? is_head(first) : Term().in(first.out(), boolean)) {}

    /// `at` is the block's place among the carries, and `previous` that of the block before, if `follows`.
    void take_carry(const Term& follows, const Term& at, const Term& previous) {
      const Input& carries = (*in_)[plan_->arrays.size()];
      if (plan_->rounding() != nullptr) carry_ = Carry{Mutable(running_.get()), Mutable(follows.like(0))};
      only_if(follows && !any_head_.get(), [&] {
        const Term combined = (*plan_->combine)(carries[previous], running_.get());
        if (!carry_) return running_.set(combined);
        const Term in_range = (*in_)[plan_->arrays.size() + 1][at];
        carry_->value.set(carries[previous]);
        carry_->is_apart.set(in_range);
        running_.set(select(in_range, running_.get(), combined));
      });
    }

    void watch_range() {
      const Term x = running_.get();
      range_ = Range{Mutable(max_norm(x)), Mutable(max_norm(x)), Mutable(plan_->rounding()->special_part(x))};
    }

    void advance(const Term& k) {
      const Term x = plan_->prepare((*line_)[k]);
      const Term before = running_.get();
      const auto go_on = [&] { running_.set((*plan_->combine)(before, x)); };
      if (plan_->has_heads()) {
        running_.set(x);
        any_head_.set(any_head_.get() || is_head(k));
        only_if(!is_head(k), go_on);
      } else {
        go_on();
      }
      if (!range_) return;
      const Arithmetic& arithmetic = *plan_->rounding();
      if (arithmetic.op == ir::Op::mul)
        range_->least.set(minimum(range_->least.get(), max_norm(running_.get())));
      range_->most.set(maximum(range_->most.get(), max_norm(running_.get())));
      range_->special_part.set(arithmetic(range_->special_part.get(), arithmetic.special_part(x)));
    }

    [[nodiscard]] Term result() const {
      if (!carry_) return running_.get();
      return select(carry_->is_apart.get() && !any_head_.get(),
                    (*plan_->combine)(carry_->value.get(), running_.get()), running_.get());
    }

    void write_totals(const Outputs& out, const Term& at) const {
      std::size_t next = 0;
      out[next++].set(at, running_.get());
      if (plan_->has_heads()) out[next++].set(at, any_head_.get());
      if (!range_) return;
      for (const Mutable& part : {range_->least, range_->most, range_->special_part})
        out[next++].set(at, part.get());
    }

   private:
    struct Carry {
      Mutable value;
      /// The carry is combined with each result, and is not included in the running one.
      Mutable is_apart;
    };
    struct Range {
      Mutable least;
      Mutable most;
      Mutable special_part;
    };

    [[nodiscard]] Term is_head(const Term& k) const { return (*in_)[1][line_->position(k)]; }

    const BlockedScan* plan_;
    const Inputs* in_;
    const Line* line_;
    Mutable running_;
    Mutable any_head_;
    std::optional<Carry> carry_;
    std::optional<Range> range_;
  };

  /// Not a power of two, so that neighbouring lanes do not compete for one cache set. A GPU needs many
  /// blocks, unless one thread must find all their carries, and a CPU's prefetcher long ones.
  [[nodiscard]] std::int64_t block_length() const {
    const std::int64_t length = length_of(arrays[0], axis).known();
    const bool is_gpu = arrays[0].device().context().backend().is_gpu();
    return (is_gpu ? rounding() != nullptr && length >= 1 << 23 : length >= 1 << 20) ? 4072 : 248;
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
                                       const std::optional<Blocks>& subset, bool keeps_all) const {
    const Extents shape = extents_of(arrays[0]);
    const Extent lines = Line::count(shape, axis);
    const bool blocked = subset.has_value();
    const std::size_t given = inputs.size();
    if (blocked) {
      for (const std::int64_t number : {subset->first, subset->count, subset->steps}) {
        inputs.push_back(make_literal(i64, {.re = ir::to_bits(number), .origin = Literal::Origin::data}));
      }
    }
    const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
      const Term length = in[0].extent(axis);
      const Term size = task.like(blocked ? static_cast<double>(subset->size) : 1);
      const Term blocks = (length + size - 1) / size;
      const Term per_line = blocked ? in[given + 1].only() : task.like(1);
      const Line line(in[0], shape, axis, lines.is(1) ? task.like(0) : task / per_line);
      const Term block = blocked ? in[given].only() + (lines.is(1) ? task : task % per_line) : task.like(0);
      const Term first = block * size;
      only_if(length > 0, [&] {
        BlockScanner scanner(*this, in, line, first);
        const Term at = line.position(block, blocks);
        if (blocked && keeps_all) scanner.take_carry(block > 0, at, line.position(block - 1, blocks));
        if (!keeps_all && rounding() != nullptr) scanner.watch_range();
        if (keeps_all) out[0].set(line.position(first), scanner.result());
        // A count that is the same in every task tells `explain` how much is read.
        repeat((blocked ? in[given + 2].only() : length) - 1, [&](const Term& step) {
          const Term k = first + 1 + step;
          scanner.advance(k);
          if (keeps_all) out[0].set(line.position(k), scanner.result());
        });
        if (!keeps_all) scanner.write_totals(out, at);
      });
    };
    return run_tasks(blocked ? lines * subset->count : lines, inputs, results, body);
  }
};

}  // namespace

Array scan(const Combine& combine, const Array& a, std::size_t axis, const std::optional<Array>& heads) {
  if (length_of(a, axis).is(1)) return a;
  const bool blocked = needs_blocks(a, axis) && !(heads && is_traced(*heads));
  if (blocked && !heads && is_offloaded(a.device().context())) {
    if (const std::optional<Array> result = scan_by_levels(combine, a, axis)) return *result;
  }
  BlockedScan plan{{blocked ? Array(for_reuse(a.node())) : a}, axis, &combine, a.dtype()};
  if (heads) plan.arrays.push_back(*heads);
  if (!blocked) return plan.running({});
  if (const Arithmetic* arithmetic = combine.target<Arithmetic>();
      arithmetic != nullptr && !heads && suits_plain_loops(a, axis)) {
    // Integers wrap, so any order gives the same bits.
    if (plan.rounding() == nullptr) return plan.running({});
    if (arithmetic->op == ir::Op::add) {
      if (const std::optional<Array> sums = plan.sums_in_one_pass()) return *sums;
    }
  }
  if (plan.rounding() != nullptr) return plan.running(plan.carries_in_order(std::nullopt));
  const std::vector<Array> totals = plan.totals();
  return plan.running({scan(combine, totals[0], axis, heads ? std::optional(totals[1]) : std::nullopt)});
}

Array running_summands(const Array& a, std::size_t axis) {
  Experiment* experiment = Experiment::current();
  if (experiment == nullptr || axis >= extents_of(a).size()) return a;
  // A block's own results round far less than a plain loop's, so this noise alone must stand for the loop's.
  const Array term_count = positions(length_of(a, axis)) * constant(2, i64);
  return experiment->disturb(Experiment::Role::summand, a, laid_along(term_count, axis));
}

Array scan(ir::Op combine, const Array& a, std::size_t axis) {
  if (combine == ir::Op::add) return scan(Arithmetic{combine}, running_summands(a, axis), axis);
  if (combine == ir::Op::mul) return scan(Arithmetic{combine}, a, axis);
  return scan([combine](const Term& x, const Term& y) { return Term::apply(combine, {x, y}); }, a, axis);
}

Array combine_all(const Combine& combine, const Array& initial, const Array& vector, const Prepare& prepare) {
  const DType type = initial.dtype();
  if (needs_blocks(vector, 0)) {
    const BlockedScan plan{{vector}, 0, &combine, type, prepare};
    if (plan.rounding() == nullptr) return combine_all(combine, initial, plan.totals()[0], unchanged);
    return generate(type, {}, {plan.carries_in_order(initial)[0]}, arithmetic_work,
                    [](const ElementIndex& /*at*/, const Inputs& in) { return in[0][in[0].count() - 1]; });
  }
  const auto body = [&](const Term& task, const Inputs& in, const Outputs& out) {
    const Mutable total(in[1].only());
    repeat(in[0].count(), [&](const Term& k) { total.set(combine(total.get(), prepare(in[0][k]))); });
    out[0].set(task, total.get());
  };
  return run_tasks(Extent::fixed(1), {vector, initial}, {{type, {}}}, body)[0];
}

Array record_positions(const Array& extremes, std::size_t axis) {
  const auto where_changed = [axis](const ElementIndex& at, const Inputs& in) {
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

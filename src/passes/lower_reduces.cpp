#include <algorithm>
#include <bit>
#include <limits>

#include "analysis/ranges.h"
#include "ir/rare.h"
#include "ir/sum_order.h"
#include "passes/passes.h"
#include "passes/rewriter.h"
#include "passes/subscript_checks.h"

namespace weft::passes {
namespace {

class ReduceLowerer final : public Rewriter {
 public:
  ReduceLowerer(const Kernel& kernel, const KeepReduce& keep)
      : Rewriter(kernel),
        ranges_(find_ranges(kernel)),
        lowered_(kernel.size()),
        checks_(kernel.size(), no_value) {
    for (Value at = 0; at < in.size(); ++at) {
      if (in[at].op != Op::reduce || (keep && keep(in, at, ranges_[in[at].args[0]]))) continue;
      lowered_[at] = true;
      checks_[at] = find_subscript_checks(in, at);
      if (checks_[at] != no_value) lowered_[checks_[at]] = true;
    }
  }

 private:
  struct Reduction {
    Value opener;
    Value count;
    DType type;
    /// The var that receives the result.
    Value result;
  };

  Value visit(Value at) override {
    if (!lowered_[at]) return copy(at);
    if (in[at].op == Op::for_) return in.closer(at) + 1;
    const Value yield = in.closer(at);
    Reduction reduction{at, map[in[at].args[0]], in[yield].type, no_value};
    reduction.result = out.var(identity(reduction));
    const Range& count = ranges_[in[at].args[0]];
    if (ir::is_pairwise(in, at)) {
      fold_in_blocks(reduction, out.integer(ir::block_partials - 1), out.integer(ir::block_partials));
    } else if (!is_float(reduction.type) || count.high <= ir::sequential_terms) {
      // Integers wrap, so any order gives the same bits.
      fold_in_sequence(reduction);
    } else if (count.low > ir::sequential_terms) {
      fold_many(reduction);
    } else if (is_too_large_to_copy(at)) {
      fold_with_one_copy(reduction);
    } else {
      out.begin_if(is_short(reduction));
      fold_in_sequence(reduction);
      out.begin_else();
      fold_many(reduction);
      out.end();
    }
    map[yield] = out.read(reduction.result);
    return yield + 1;
  }

  Value identity(const Reduction& reduction) {
    return out.constant(reduction.type, identity_of(in[reduction.opener].combine, reduction.type));
  }

  Value combine(const Reduction& reduction, Value a, Value b) {
    const Inst& reduce = in[reduction.opener];
    out.site = reduce.site;
    out.fast = reduce.fast;
    const Value result = out.op(reduce.combine, a, b);
    out.fast = false;
    return result;
  }

  Value term(const Reduction& reduction, Value counter) {
    const Value yield = in.closer(reduction.opener);
    if (const Value checks = checks_[reduction.opener]; checks != no_value) {
      map[checks] = counter;
      walk(checks + 1, in.closer(checks));
    }
    map[reduction.opener] = counter;
    walk(reduction.opener + 1, yield);
    return map[in[yield].args[1]];
  }

  void fold_in_sequence(const Reduction& reduction) {
    const Value next = term(reduction, out.begin_for(reduction.count));
    out.write(reduction.result, combine(reduction, out.read(reduction.result), next));
    out.end();
  }

  Value is_short(const Reduction& reduction) {
    return out.op(Op::le, reduction.count, out.integer(ir::sequential_terms));
  }

  Value is_finite(Value x) {
    const Value size = out.op(Op::abs, x);
    return out.op(Op::lt, size, out.number(out.type_of(x), std::numeric_limits<double>::infinity()));
  }

  /// Copies at each level of a nest would grow exponentially.
  [[nodiscard]] bool is_too_large_to_copy(Value opener) const {
    constexpr std::size_t largest_copied_body = 400;
    const auto body = std::span(in.insts).first(in.closer(opener)).subspan(opener + 1);
    return body.size() > largest_copied_body || std::ranges::count(body, Op::reduce, &Inst::op) > 0;
  }

  void fold_many(const Reduction& reduction) {
    const Value mask = out.integer(ir::block_partials - 1);
    fold_in_blocks(reduction, mask, out.integer(ir::block_terms));
    if (!ir::is_redone_in_order(in, reduction.opener)) return;
    out.begin_if(out.op(Op::bit_not, is_finite(out.read(reduction.result))));
    Reduction again = reduction;
    again.result = out.var(identity(reduction));
    fold_in_sequence(again);
    out.write(reduction.result, out.read(again.result));
    checks_[reduction.opener] == no_value ? ir::end_rare(out) : out.end();
  }

  /// One block with one partial is a sequence.
  void fold_with_one_copy(const Reduction& reduction) {
    const Value zero = out.integer(0);
    const Value brief = is_short(reduction);
    const auto mask_for = [&](Value in_order) {
      return out.select(in_order, zero, out.integer(ir::block_partials - 1));
    };
    if (!ir::is_redone_in_order(in, reduction.opener)) {
      const Value mask = mask_for(brief);
      fold_in_blocks(reduction, mask, out.integer(ir::block_terms));
      return;
    }
    const Value attempt = out.begin_for(out.integer(2));
    const Value again = out.op(Op::lt, zero, attempt);
    const Value mask = mask_for(out.op(Op::bit_or, brief, again));
    const Value size = out.select(again, out.integer(ir::max_elements), out.integer(ir::block_terms));
    out.write(reduction.result, identity(reduction));
    fold_in_blocks(reduction, mask, size);
    out.exit(attempt, out.op(Op::bit_or, brief, is_finite(out.read(reduction.result))));
    out.end();
  }

  /// The result of the `count` terms from `first` on. Term k goes to partial `k & mask`.
  Value fold_block(const Reduction& reduction, Value mask, Value first, Value count) {
    // The partials, followed by each level of the tree that combines them.
    const Value tree = out.local(reduction.type, out.integer(2 * ir::block_partials - 1));
    const Value partials = out.integer(ir::block_partials);
    const Value cleared = out.begin_for(partials);
    out.store_local(tree, cleared, identity(reduction));
    out.end();

    const Value k = out.begin_for(count);
    const Value next = term(reduction, out.add(first, k));
    const Value partial = out.op(Op::bit_and, k, mask);
    out.store_local(tree, partial, combine(reduction, out.load_local(tree, partial), next));
    out.end();

    const Value node = out.begin_for(out.integer(ir::block_partials - 1));
    const Value left = out.add(node, node);
    const Value a = out.load_local(tree, left);
    const Value b = out.load_local(tree, out.add(left, out.integer(1)));
    const Value combined = combine(reduction, a, b);
    out.store_local(tree, out.add(node, partials), combined);
    out.end();
    return out.load_local(tree, out.integer(2 * ir::block_partials - 2));
  }

  Value is_bit_set(Value number, Value bit) {
    const Value one = out.integer(1);
    return out.op(Op::eq, out.op(Op::bit_and, out.op(Op::shr, number, bit), one), one);
  }

  void fold_in_blocks(const Reduction& reduction, Value mask, Value size) {
    const std::int64_t most = ranges_[in[reduction.opener].args[0]].high;
    const Value zero = out.integer(0);
    const std::int64_t least_size =
        ir::is_pairwise(in, reduction.opener) ? ir::block_partials : ir::block_terms;
    if (most <= least_size) {
      out.write(reduction.result, fold_block(reduction, mask, zero, reduction.count));
      return;
    }
    // Blocks are combined as a binary counter carries: pending[level] holds the result of 2^level blocks.
    const Value levels = out.integer(std::bit_width(static_cast<std::uint64_t>((most - 1) / least_size + 1)));
    const Value pending = out.local(reduction.type, levels);
    const Value one = out.integer(1);
    const Value blocks = out.add(out.div(out.sub(out.op(Op::max, reduction.count, one), one), size), one);

    const Value block = out.begin_for(blocks);
    const Value first = out.mul(block, size);
    const Value count = out.op(Op::min, size, out.sub(reduction.count, first));
    const Value carry = out.var(fold_block(reduction, mask, first, count));
    const Value level = out.begin_for(levels);
    out.begin_if(is_bit_set(block, level));
    const Value earlier = out.load_local(pending, level);
    out.write(carry, combine(reduction, earlier, out.read(carry)));
    out.begin_else();
    out.store_local(pending, level, out.read(carry));
    out.exit(level, out.truth(true));
    out.end();
    out.end();
    out.end();

    const Value last = out.begin_for(levels);
    out.exit(last, out.op(Op::eq, out.op(Op::shr, blocks, last), zero));
    out.begin_if(is_bit_set(blocks, last));
    const Value left = out.load_local(pending, last);
    out.write(reduction.result, combine(reduction, left, out.read(reduction.result)));
    out.end();
    out.end();
  }

  std::vector<Range> ranges_;
  /// The reduces that become loops, and the loops of checks that they take in.
  std::vector<bool> lowered_;
  /// For each reduce, its loop of checks.
  std::vector<Value> checks_;
};

}  // namespace

Kernel lower_reduces(const Kernel& kernel, const KeepReduce& keep) {
  return ReduceLowerer(kernel, keep).run();
}

Kernel lower_short_reduces(const Kernel& kernel) {
  return lower_reduces(
      kernel, [](const Kernel&, ir::Value, Range count) { return count.high > ir::sequential_terms; });
}

}  // namespace weft::passes

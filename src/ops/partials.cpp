#include "ops/partials.h"

#include <bit>
#include <limits>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/map.h"
#include "ir/sum_order.h"
#include "ops/arithmetic.h"
#include "ops/generate.h"
#include "ops/host_partials.h"
#include "ops/reorder.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// Partial results, laid out as {before, count, after} with the results on either side.
struct Partials {
  runtime::BufferPtr buffer;
  /// If not null: for each, a byte with the Flags of its terms.
  runtime::BufferPtr flags;
  std::int64_t before;
  std::int64_t count;
  std::int64_t after;
};

/// What is unusual about a term. A NaN counts as both infinities, which is what they add up to.
enum Flag : std::uint8_t { may_overflow = 1, plus_infinity = 2, minus_infinity = 4 };
constexpr double infinity = std::numeric_limits<double>::infinity();

std::int64_t pieces(std::int64_t count, std::int64_t size) { return (count + size - 1) / size; }

Term flags_of(const Term& x, const Term& safe) {
  const auto bit = [](const Term& condition, Flag flag) { return condition.to(u8) * flag; };
  return bit(is_unsafe_summand(x, safe), may_overflow) | bit(!(x < infinity), plus_infinity) |
         bit(!(x > -infinity), minus_infinity);
}

/// A fold as plain numbers, which a formula can capture. It has a bit for each axis that is longer than 1.
struct FoldAxes {
  explicit FoldAxes(const Folding& folding) : leading(folding.is_leading() ? 1 : 0) {
    for (std::size_t axis = 0; axis < folding.terms.size(); ++axis) {
      if (!folding.terms[axis].is(1)) folded |= 1U << axis;
      if (!extent_of(folding.result, axis).is(1)) kept |= 1U << axis;
    }
  }

  std::uint32_t folded = 0;
  std::uint32_t kept = 0;
  std::uint32_t leading;
};

/// Has an element for each partial of each block.
Extents shape_of_partials(const Folding& folding) {
  const Extent lanes = Extent::fixed(ir::block_partials);
  const Extent blocks = pieces(folding.count.known(), ir::block_terms);
  const Extent results = count_of(folding.result);
  return folding.is_leading() ? Extents{lanes, blocks, results} : Extents{results, lanes, blocks};
}

Partials partials_in(runtime::BufferPtr buffer, runtime::BufferPtr flags, const Folding& folding) {
  const std::int64_t results = count_of(folding.result).known();
  const std::int64_t count = pieces(folding.count.known(), ir::block_terms) * ir::block_partials;
  const bool leading = folding.is_leading();
  return {std::move(buffer), std::move(flags), leading ? 1 : results, count, leading ? results : 1};
}

/// One element of that shape.
class Partial {
 public:
  Partial(const ElementIndex& at, const Input& array, FoldAxes axes)
      : lane(at.axis(axes.leading != 0 ? 0 : 1)),
        count(lane.like(1)),
        array_(array),
        axes_(axes),
        start_(at.axis(axes.leading != 0 ? 1 : 2) * ir::block_terms),
        at_(std::bit_width(axes.folded | axes.kept)) {
    for (std::uint32_t rest = axes.folded; rest != 0; rest &= rest - 1)
      count = count * array.extent(std::countr_zero(rest));
    terms = minimum(count - start_, ir::block_terms);
    spread(at.axis(axes.leading != 0 ? 2 : 0), axes.kept, at_);
  }

  /// Its own term `k`.
  [[nodiscard]] Term term(const Term& k) const {
    const Term position = start_ + lane + k * ir::block_partials;
    if (axes_.kept == 0) return array_[position];
    std::vector<Term> at = at_;
    spread(position, axes_.folded, at);
    return array_.at(at);
  }

  Term lane;
  /// The number of terms in the result, and in the block.
  Term count;
  Term terms;

 private:
  /// Splits a linear position among some of the axes.
  void spread(Term position, std::uint32_t axes, std::vector<Term>& at) const {
    for (; axes != 0; axes &= axes - 1) {
      const auto axis = static_cast<std::size_t>(std::countr_zero(axes));
      at[axis] = position;
      if (std::has_single_bit(axes)) break;
      const Term extent = array_.extent(axis);
      at[axis] = position % extent;
      position = position / extent;
    }
  }

  Input array_;
  FoldAxes axes_;
  Term start_;
  std::vector<Term> at_;
};

Partials fold_blocks(Op combine, const Array& a, const Folding& folding) {
  // The operator is as wide as the rest, so that the closure has no padding.
  const auto formula = [op = static_cast<std::uint32_t>(combine), axes = FoldAxes(folding)](
                           const ElementIndex& at, const Inputs& in) {
    const Partial partial(at, in[0], axes);
    ir::Builder& out = partial.lane.out();
    // The steps that all partials take need no masks. In the last block, some take one more.
    const Term steps = partial.terms / ir::block_partials;
    const Mutable result(
        fold_terms(static_cast<Op>(op), steps, [&](const Term& k) { return partial.term(k); }));
    only_if(partial.lane < partial.terms % ir::block_partials, [&] {
      const Term before = result.get();
      result.set({out, emit_binary(out, static_cast<Op>(op), before.scalar(), partial.term(steps).scalar())});
    });
    return result.get();
  };
  // Each term is read once, so the work is not such that the input should be stored.
  const Array partials = generate(a.dtype(), shape_of_partials(folding), {a}, arithmetic_work, formula);
  return partials_in(evaluate(partials.node()), nullptr, folding);
}

Partials sum_blocks(const NodePtr& node, const Folding& folding) {
  Lowering out(*node->device);
  const Extents shape = shape_of_partials(folding);
  Index index = out.over_domain(shape, false);
  out.fast = fast_math();
  out.locate(Operation::current().site);
  const Partial partial({out, index, shape.size()}, {out, node}, FoldAxes(folding));
  const Term steps = (partial.terms - partial.lane + (ir::block_partials - 1)) / ir::block_partials;
  const Term safe = safe_summand(node->type, partial.count);
  const Mutable sum(identity(out, Op::add, node->type));
  const Mutable usual({out, out.truth(true)});
  repeat(steps, [&](const Term& k) {
    const Term x = partial.term(k);
    sum.set(sum.get() + x);
    usual.set(usual.get() && abs(x) <= safe);
  });
  const Mutable flags(Term().in(out, u8));
  rarely_if(!usual.get(), [&] {
    repeat(steps, [&](const Term& k) { flags.set(flags.get() | flags_of(partial.term(k), safe)); });
  });
  const auto store = [&](const Term& value) {
    runtime::BufferPtr buffer = allocate(out.device(), value.type(), shape);
    out.put(out.bind(buffer, value.type(), true), index.linear(out), value.scalar());
    return buffer;
  };
  const runtime::BufferPtr sums = store(sum.get());
  Partials partials = partials_in(sums, store(flags.get()), folding);
  out.run();
  return partials;
}

/// A single thread combines this many neighbouring partials.
constexpr std::int64_t narrow = 32;
/// A group of threads combines up to this many, which covers 2^39 terms in two kernels.
constexpr std::int64_t widest = std::int64_t{1} << 24;

/// Partials that are `stride` apart. A tree takes the first `width`, or all if there are fewer.
struct Leaves {
  Term first;
  Term stride;
  Term count;
  std::int64_t width;
};

Term combine_in_thread(Lowering& out, Op combine, const Storage& source, const Leaves& from) {
  // On the host the width is an argument, so that these loops stay loops and compile quickly. A GPU needs
  // them unrolled, to keep the tree in registers.
  const bool on_host = !is_offloaded(out.device());
  const auto loop_size = [&](std::int64_t size) {
    return Term(out, on_host ? out.runtime_size(size) : out.integer(size));
  };
  const Term last = from.count - 1;
  const Term leaves = loop_size(narrow);
  const Memory tree(source.type, last.like(narrow));
  repeat(leaves, [&](const Term& leaf) {
    const Term x = Memory(out, source)[from.first + from.stride * minimum(leaf, last)];
    tree.set(leaf, select(leaf <= last, x, identity(out, combine, source.type)));
  });
  repeat(loop_size(std::countr_zero(std::uint64_t{narrow})), [&](const Term& level) {
    repeat(leaves >> (level + 1), [&](const Term& pair) {
      const Term left = tree[pair + pair];
      tree.set(pair, {out, emit_binary(out, combine, left.scalar(), tree[pair + pair + 1].scalar())});
    });
  });
  return tree[0];
}

Term combine_tree(Lowering& out, Op combine, const Storage& source, const Leaves& from) {
  if (from.width == narrow) return combine_in_thread(out, combine, source, from);
  const Term result =
      fold_terms(combine, minimum(from.count, static_cast<double>(from.width)),
                 [&](const Term& leaf) { return Memory(out, source)[from.first + from.stride * leaf]; });
  for (const Value part : {result.scalar().re, result.scalar().im}) {
    if (part != ir::no_value) out.kernel.insts[part].imm = ir::pairwise;
  }
  return result;
}

/// Recomputes from left to right a pairwise `sum` that is not finite, if an overflow may be the cause.
Term repaired(const Term& sum, const Term& flags, const Term& count,
              const std::function<Term(const Term&)>& term) {
  const auto has = [&](Flag flag) { return (flags & flag) != 0; };
  const Mutable total(sum);
  only_if(has(may_overflow) && !(has(plus_infinity) && has(minus_infinity)), [&] {
    ir::Builder& out = sum.out();
    total.set(identity(out, Op::add, sum.type()));
    const Value k = out.begin_for(count.value());
    total.set(total.get() + term({out, k}));
    out.exit(k, (!is_finite(total.get())).value());
    out.end();
    total.set(total.get() +
              select(has(plus_infinity), infinity, select(has(minus_infinity), -infinity, sum.like(0))));
  });
  return total.get();
}

/// Some levels of the pairwise tree. One kernel serves every size, and every expression unless it repairs a
/// sum.
Partials fold_pairs(Op combine, const NodePtr& node, const Folding& folding, const Partials& from,
                    std::int64_t width) {
  const std::int64_t groups = pieces(from.count, width);
  Lowering out(*node->device);
  const auto size = [&](std::int64_t value) { return Term(out, out.runtime_size(value)); };
  const Term element(out, out.axis(size(from.before * groups * from.after).value()));
  const Term before = from.before == 1 && is_offloaded(out.device()) ? element.like(1) : size(from.before);
  const Term count = size(from.count);
  const Term group_count = size(groups);
  const Term outer = element / before;
  const Term first =
      width == widest && groups == 1 ? element.like(0) : outer % group_count * static_cast<double>(width);
  const Leaves leaves{element % before + before * (outer / group_count * count + first), before,
                      count - first, width};
  const auto store = [&](const Term& value) {
    runtime::BufferPtr buffer = allocate(out.device(), value.type(), {from.before, groups, from.after});
    out.put(out.bind(buffer, value.type(), true), element.value(), value.scalar());
    return buffer;
  };
  const auto combine_flags = [&] {
    return combine_tree(out, Op::bit_or, out.bind(from.flags, u8, false), leaves);
  };

  const Mutable result(combine_tree(out, combine, out.bind(from.buffer, node->type, false), leaves));
  Partials to{nullptr, nullptr, from.before, groups, from.after};
  if (from.flags && groups > 1) to.flags = store(combine_flags());
  if (from.flags && groups == 1) {
    // This second use of the terms is rare, so it must not cause them to be stored.
    out.policy = Lowering::Policy::fuse;
    rarely_if(!is_finite(result.get()), [&] {
      const std::vector<Value> at = Index(folding.result, element.value()).axes(out);
      result.set(repaired(result.get(), combine_flags(), size(folding.count.known()),
                          [&](const Term& k) { return Term(out, folding.term(out, node, at, k.value())); }));
    });
  }
  to.buffer = store(result.get());
  out.run();
  return to;
}

Array combine_partials(Op combine, const Array& a, const Folding& folding, Partials partials) {
  // A group of threads combines this many partials in a few rounds. Where the results are adjacent in memory,
  // single threads do better, since their loads coalesce.
  constexpr std::int64_t middling = 512;
  // An audit changes how kernels round, so it must see every step in one.
  const bool host_may_finish = !is_offloaded(a.device().context()) && Experiment::current() == nullptr;
  constexpr std::int64_t few = 1 << 16;
  for (bool first = true; partials.count > 1; first = false) {
    if (host_may_finish && partials.before * partials.count * partials.after <= few)
      return combine_on_host(combine, a.dtype(), *partials.buffer, partials.before, partials.count,
                             folding.result);
    const bool alone = first ? partials.before >= 16 : partials.before > 1 && partials.count <= narrow;
    const std::int64_t width = alone || !is_offloaded(a.device().context()) ? narrow
                               : first && partials.count > 2 * middling     ? middling
                                                                            : widest;
    partials = fold_pairs(combine, a.node(), folding, partials, width);
  }
  return make_stored(a.dtype(), folding.result, partials.buffer);
}

}  // namespace

Term identity(ir::Builder& out, Op combine, DType type) {
  const DType part = part_type(type);
  return {out, Scalar{out.constant(part, ir::identity_of(combine, part)),
                      is_complex(type) ? out.number(part, 0) : ir::no_value}};
}

Array parallel_fold(Op combine, const Array& a, const Folding& folding) {
  return combine_partials(combine, a, folding, fold_blocks(combine, a, folding));
}

Array sum_without_waiting(const Array& a, const Folding& folding) {
  return combine_partials(Op::add, a, folding, sum_blocks(a.node(), folding));
}

}  // namespace weft::detail

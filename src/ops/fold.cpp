#include "ops/fold.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "array/map.h"
#include "array/trace.h"
#include "ir/sum_order.h"
#include "ops/arithmetic.h"
#include "ops/generate.h"
#include "ops/reorder.h"
#include "ops/sizes.h"
#include "ops/term.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;
using Summand = std::function<Scalar(Value)>;

Scalar identity(Lowering& out, Op combine, DType type) {
  const DType part = part_type(type);
  return {out.constant(part, ir::identity_of(combine, part)),
          is_complex(type) ? out.number(part, 0) : ir::no_value};
}

Scalar emit_fold_in_order(Lowering& out, Op combine, DType type, Value count, const Summand& term) {
  const Scalar total = make_var(out, identity(out, combine, type));
  const Term next(out, term(out.begin_for(count)));
  write_var(out, total, Arithmetic{combine}({out, read_var(out, total)}, next).scalar());
  out.end();
  return read_var(out, total);
}

Scalar emit_fold(Lowering& out, Op combine, DType /*type*/, Value count, const Summand& term) {
  return fold_terms(combine, {out, count}, [&](const Term& k) { return Term(out, term(k.value())); })
      .scalar();
}

/// No product of some of the terms is smaller than that of all these.
Term shrinking_part(const Term& x) { return minimum(abs(x), 1); }

/// An overflow shows in the product itself, but a partial may also have lost digits as a subnormal.
Term is_sound_product(const Term& product, const Term& shrinkage) {
  return is_finite(product) && shrinkage >= least_of(product.type());
}

/// A real product that may be long.
Scalar emit_product(Lowering& out, Op combine, DType type, Value count, const Summand& term) {
  const Term n(out, count);
  const Mutable product(Term(out, emit_fold(out, combine, type, count, term)));
  const Term shrinkage =
      fold_terms(combine, n, [&](const Term& k) { return shrinking_part({out, term(k.value())}); });
  rarely_if(n > ir::sequential_terms && !is_sound_product(product.get(), shrinkage),
            [&] { product.set({out, emit_fold_in_order(out, combine, type, count, term)}); });
  return product.get().scalar();
}

/// Partial results, laid out as {before, count, after} with the results on either side.
struct Partials {
  runtime::BufferPtr buffer;
  std::int64_t before;
  std::int64_t count;
  std::int64_t after;
};

std::int64_t pieces(std::int64_t count, std::int64_t size) { return (count + size - 1) / size; }

/// One kernel element for each partial of each block.
Partials fold_blocks(Op combine, const NodePtr& node, const Folding& folding) {
  const Extent results = count_of(folding.result);
  const Extent lanes = Extent::fixed(ir::block_partials);
  const std::int64_t blocks = pieces(folding.count.known(), ir::block_terms);
  const bool leading = folding.is_leading();
  const Extents shape = leading ? Extents{lanes, blocks, results} : Extents{results, lanes, blocks};
  const runtime::BufferPtr buffer = allocate(*node->device, node->type, shape);

  Lowering out(*node->device);
  out.fast = fast_math();
  out.locate(Operation::current().site);
  Index index = out.over_domain(shape, false);
  const std::vector<Value> axes = index.axes(out);
  const Value lane = axes[leading ? 0 : 1];
  const Value start = out.mul(axes[leading ? 1 : 2], out.integer(ir::block_terms));
  const std::vector<Value> at = Index(folding.result, axes[leading ? 2 : 0]).axes(out);
  const Value stride = out.integer(ir::block_partials);
  const Summand term = [&](Value k) {
    return folding.term(out, node, at, out.add(out.add(start, lane), out.mul(k, stride)));
  };

  // The steps that all partials take need no masks. In the last block, some take one more.
  const Value terms =
      out.op(Op::min, out.sub(out.size_of(folding.count), start), out.integer(ir::block_terms));
  const Value steps = out.div(terms, stride);
  const Scalar partial = make_var(out, emit_fold(out, combine, node->type, steps, term));
  out.begin_if(out.op(Op::lt, lane, out.op(Op::rem, terms, stride)));
  write_var(out, partial, emit_binary(out, combine, read_var(out, partial), term(steps)));
  out.end();

  const Storage storage = out.bind(buffer, node->type, true);
  const Value position = index.linear(out);
  out.put(storage, position, read_var(out, partial));
  out.run();
  return {buffer, leading ? 1 : results.known(), blocks * ir::block_partials, leading ? results.known() : 1};
}

/// Each kernel of the pairwise tree joins this many neighbours.
constexpr std::int64_t width = ir::block_partials;

/// Partials that are `stride` apart. A tree takes the first `width`, or all if there are fewer.
struct Leaves {
  Storage source;
  Value first;
  Value stride;
  Value count;
};

Scalar emit_tree(Lowering& out, Op combine, const Leaves& from) {
  // On the host the width is an argument, so that these loops stay loops and compile quickly. A GPU needs
  // them unrolled, to keep the tree in registers.
  const bool on_host = out.device().backend().shares_host_memory();
  const auto loop_size = [&](std::int64_t size) {
    return on_host ? out.runtime_size(size) : out.integer(size);
  };
  const Value one = out.integer(1);
  const Value last = out.sub(from.count, one);
  const Scalar nothing = identity(out, combine, from.source.type);
  const Value leaves = loop_size(width);
  const Storage tree = out.make_local(from.source.type, out.integer(width));
  const Value leaf = out.begin_for(leaves);
  const Scalar x =
      out.get(from.source, out.add(from.first, out.mul(from.stride, out.op(Op::min, leaf, last))));
  out.put(tree, leaf, emit_select(out, out.op(Op::le, leaf, last), x, nothing));
  out.end();
  const Value level = out.begin_for(loop_size(std::countr_zero(std::uint64_t{width})));
  const Value pair = out.begin_for(out.op(Op::shr, leaves, out.add(level, one)));
  const Scalar left = out.get(tree, out.add(pair, pair));
  out.put(tree, pair, emit_binary(out, combine, left, out.get(tree, out.add(out.add(pair, pair), one))));
  out.end();
  out.end();
  return out.get(tree, out.integer(0));
}

/// The same tree over adjacent leaves, as the shortest reduce that has partials. Each partial gets one leaf,
/// so a GPU gives each leaf a thread, and the loads are coalesced.
Scalar emit_shared_tree(Lowering& out, Op combine, const Leaves& from) {
  const DType type = from.source.type;
  const Value present = out.op(Op::min, from.count, out.integer(width));
  const Scalar result = emit_fold(out, combine, type, out.integer(ir::sequential_terms + 1), [&](Value leaf) {
    const Scalar term = make_var(out, identity(out, combine, type));
    out.begin_if(out.op(Op::lt, leaf, present));
    write_var(out, term, out.get(from.source, out.add(from.first, leaf)));
    out.end();
    return read_var(out, term);
  });
  out.kernel.insts[result.re].imm = ir::partial_sum;
  return result;
}

/// A few levels of the pairwise tree. One kernel serves every size.
Partials fold_pairs(Op combine, DType type, const Partials& from) {
  const std::int64_t groups = pieces(from.count, width);
  runtime::Context& device = from.buffer->context();
  Partials to{allocate(device, type, {from.before, groups, from.after}), from.before, groups, from.after};
  const bool shared = !device.backend().shares_host_memory() && from.before == 1 && !is_complex(type);

  Lowering out(device);
  const Value element = out.axis(out.runtime_size(from.before * groups * from.after));
  const Value before = shared ? out.integer(1) : out.runtime_size(from.before);
  const Value count = out.runtime_size(from.count);
  const Value group_count = out.runtime_size(groups);
  const Value outer = out.div(element, before);
  const Value first = out.mul(out.op(Op::rem, outer, group_count), out.integer(width));
  const Value column = out.mul(out.div(outer, group_count), count);
  const Leaves leaves{
      .source = out.bind(from.buffer, type, false),
      .first = out.add(out.op(Op::rem, element, before), out.mul(before, out.add(column, first))),
      .stride = before,
      .count = out.sub(count, first)};
  const Scalar result = (shared ? emit_shared_tree : emit_tree)(out, combine, leaves);
  out.put(out.bind(to.buffer, type, true), element, result);
  out.run();
  return to;
}

Array fold_spread(Op combine, const Array& a, const Folding& folding) {
  Partials partials = fold_blocks(combine, a.node(), folding);
  while (partials.count > 1) partials = fold_pairs(combine, a.dtype(), partials);
  return make_stored(a.dtype(), folding.result, partials.buffer);
}

/// `results`, with those that are `doubtful` folded from left to right.
Array redone_in_order(Op combine, const Array& a, const Folding& folding, const Array& results,
                      const Array& doubtful) {
  if (peek(fold(Op::bit_or, doubtful, Folding(folding.result)).node(), 0).re == 0) return results;
  const Arithmetic join{combine};
  const auto essence = [join](const Term& x) { return join.essence(x); };
  const std::vector<NodePtr> in{
      a.node(), results.node(), doubtful.node(),
      fold_spread(combine, map_terms(a.dtype(), arithmetic_work, essence, a), folding).node()};
  const auto formula = [join, in, folding](Lowering& out, Index& index) {
    const std::vector<Value> at = index.axes(out);
    const Term essences(out, out.element(in[3], index));
    const Mutable result(Term(out, out.element(in[1], index)));
    only_if({out, out.element(in[2], index)}, [&] {
      const Mutable total(Term(out, identity(out, join.op, essences.type())));
      const Value k = out.begin_for(out.size_of(folding.count));
      total.set(join(total.get(), {out, folding.term(out, in[0], at, k)}));
      out.exit(k, join.absorbs(total.get()).value());
      out.end();
      // The essences cover the terms that the walk has taken too, so a product's sign is theirs alone.
      result.set(join(join.op == Op::mul ? abs(total.get()) : total.get(), essences));
    });
    return result.get().scalar();
  };
  return Array(stage(derive(a.dtype(), folding.result, {.inputs = in, .formula = formula}).node()));
}

Array checked_sum(const Array& a, const Folding& folding, const Array& sums) {
  if (all_finite(sums)) return sums;
  const DType type = a.dtype();
  if (is_complex(type))
    return make_complex(checked_sum(real(a), folding, real(sums)), checked_sum(imag(a), folding, imag(sums)));
  // Most often a term is itself Inf or NaN, and nothing has overflowed.
  const auto finite_size = [](const Term& x) { return select(is_finite(x), abs(x), 0); };
  const Array bound = fold_spread(Op::add, map_terms(type, arithmetic_work, finite_size, a), folding);
  const auto is_doubtful = [](const Term& sum, const Term& most) {
    return !is_finite(sum) && !is_finite(most * 2);
  };
  return redone_in_order(Op::add, a, folding, sums,
                         map_terms(boolean, arithmetic_work, is_doubtful, sums, bound));
}

Array checked_product(const Array& a, const Folding& folding, const Array& products) {
  const Array shrinkage =
      fold_spread(Op::mul, map_terms(a.dtype(), arithmetic_work, shrinking_part, a), folding);
  return redone_in_order(Op::mul, a, folding, products,
                         !map_terms(boolean, arithmetic_work, is_sound_product, products, shrinkage));
}

std::vector<bool> only_axis(std::size_t axis) {
  std::vector<bool> marked(axis + 1);
  marked.back() = true;
  return marked;
}

/// A long fold of captured data is done once, not by every element.
bool is_worth_hoisting(const Node& node, const Folding& folding) {
  return Trace::current() != nullptr && node.region == 0 && folding.count.known() > ir::sequential_terms;
}

}  // namespace

Folding::Folding(const Extents& shape) : folded(shape.size(), true), terms(shape), count(count_of(shape)) {}

Folding::Folding(const Extents& shape, std::vector<bool> folded_axes)
    : folded(std::move(folded_axes)), result(shape), terms(shape) {
  folded.resize(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    (folded[axis] ? result : terms)[axis] = Extent::fixed(1);
  count = count_of(terms);
}

Folding::Folding(const Extents& shape, std::size_t axis) : Folding(shape, only_axis(axis)) {}

Scalar Folding::term(Lowering& out, const NodePtr& node, std::vector<Value> at, Value k) const {
  if (is_single(result)) return out.element(node, k);
  Index inner(terms, k);
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    if (folded[axis]) at[axis] = inner.axes(out)[axis];
  }
  return out.element(node, std::move(at));
}

bool Folding::is_leading() const {
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (!terms[axis].is(1)) return true;
    if (!result[axis].is(1)) return false;
  }
  return true;
}

bool Folding::spreads_terms() const {
  if (Trace::current() != nullptr) return false;
  const std::int64_t results = count_of(result).known();
  if (results == 0) return false;
  // A result to a lane would stride through leading terms, and few results would leave lanes idle.
  if (count.known() > ir::block_terms) return is_leading() || results < 4096;
  return count.known() >= 512 && is_leading() && results >= 16;
}

Array fold(Op combine, const Array& a, const Folding& folding) {
  const NodePtr node =
      (combine == Op::add ? disturbed(Experiment::Role::summand, a, folding.count) : a).node();
  check_in_scope(node->region);
  const DType type = node->type;
  std::optional<Untraced> hoisted;
  if (is_worth_hoisting(*node, folding)) hoisted.emplace();

  const bool in_order = (combine == Op::mul && is_complex(type)) || (combine == Op::add && sums_in_order());
  if (folding.spreads_terms() && !in_order) {
    const Array terms(node);
    Array results = fold_spread(combine, terms, folding);
    if (kind_of(type) < Kind::real || combine > Op::mul) return results;
    return (combine == Op::add ? checked_sum : checked_product)(terms, folding, results);
  }
  const bool is_short = folding.count.is_known() && folding.count.known() <= ir::sequential_terms;
  const bool long_product = combine == Op::mul && is_float(type) && !is_short;
  const auto emit = in_order ? emit_fold_in_order : long_product ? emit_product : emit_fold;
  const auto formula = [emit, combine, node, folding](Lowering& out, Index& index) {
    const std::vector<Value> at = index.axes(out);
    return emit(out, combine, node->type, out.size_of(folding.count),
                [&](Value k) { return folding.term(out, node, at, k); });
  };
  return derive(type, folding.result, {.inputs = {node}, .formula = formula, .work = loop_work});
}

Array fold_position(Op combine, const Array& a, const Folding& folding) {
  const NodePtr node = a.node();
  check_in_scope(node->region);
  std::optional<Untraced> hoisted;
  if (is_worth_hoisting(*node, folding)) hoisted.emplace();

  if (folding.spreads_terms()) {
    const DeviceScope scope(a.device());
    // Computed twice in fast arithmetic, no element need equal the best.
    const Array terms(for_reuse(node));
    const Array best = fold(combine, terms, folding);
    const Array position = with_shape(positions(folding.count), folding.terms);
    return fold(Op::min, select(terms == best || best != best, position, folding.count.array()), folding);
  }
  const auto formula = [combine, node, folding](Lowering& out, Index& index) {
    const std::vector<Value> at = index.axes(out);
    const Value best = out.var(identity(out, combine, node->type).re);
    const Value where = out.var(out.integer(0));
    const Value k = out.begin_for(out.size_of(folding.count));
    const Value x = folding.term(out, node, at, k).re;
    const Value old = out.read(best);
    const Value next = out.op(combine, old, x);
    const Value changed = out.op(Op::ne, next, old);
    const Value better = out.op(Op::bit_and, changed, out.op(Op::eq, x, x));
    out.write(best, next);
    out.write(where, out.select(better, k, out.read(where)));
    out.end();
    return Scalar{out.read(where)};
  };
  return derive(i64, folding.result, {.inputs = {node}, .formula = formula, .work = loop_work});
}

}  // namespace weft::detail

#include "ops/fold.h"

#include <algorithm>
#include <optional>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "array/map.h"
#include "array/trace.h"
#include "ir/sum_order.h"
#include "ops/arithmetic.h"
#include "ops/generate.h"
#include "ops/partials.h"
#include "ops/rearrange.h"
#include "ops/reorder.h"
#include "ops/sizes.h"
#include "ops/term.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;
using Summand = std::function<Scalar(Value)>;

Scalar emit_fold_in_order(Lowering& out, Op combine, DType type, Value count, const Summand& term) {
  const Scalar total = make_var(out, identity(out, combine, type).scalar());
  const Term next(out, term(out.begin_for(count)));
  write_var(out, total, Arithmetic{combine}({out, read_var(out, total)}, next).scalar());
  out.end();
  return read_var(out, total);
}

Scalar emit_fold(Lowering& out, Op combine, DType /*type*/, Value count, const Summand& term) {
  return fold_terms(combine, {out, count}, [&](const Term& k) { return Term(out, term(k.value())); })
      .scalar();
}

/// The product of these, over all terms, is a lower bound on the magnitude of every partial product.
Term shrinking_part(const Term& x) { return minimum(abs(x), 1); }

/// An overflow shows in the product itself, but a partial may also have lost digits as a subnormal.
Term is_accurate_product(const Term& product, const Term& shrinkage) {
  return is_finite(product) && shrinkage >= least_of(product.type());
}

/// A real product of any length. If reordering may have left the range, it is redone from left to right.
Scalar emit_product(Lowering& out, Op combine, DType type, Value count, const Summand& term) {
  const Term n(out, count);
  const Mutable product(Term(out, emit_fold(out, combine, type, count, term)));
  const Term shrinkage =
      fold_terms(combine, n, [&](const Term& k) { return shrinking_part({out, term(k.value())}); });
  rarely_if(n > ir::sequential_terms && !is_accurate_product(product.get(), shrinkage),
            [&] { product.set({out, emit_fold_in_order(out, combine, type, count, term)}); });
  return product.get().scalar();
}

/// `results`, with those that are `suspect` folded from left to right.
Array redone_in_order(Op combine, const Array& a, const Folding& folding, const Array& results,
                      const Array& suspect) {
  if (peek(fold(Op::bit_or, suspect, Folding(folding.result)).node(), 0).re == 0) return results;
  const Arithmetic arithmetic{combine};
  const auto special_part = [arithmetic](const Term& x) { return arithmetic.special_part(x); };
  const Nodes inputs{
      a.node(), results.node(), suspect.node(),
      parallel_fold(combine, map_terms(a.dtype(), arithmetic_work, special_part, a), folding).node()};
  const auto formula = [arithmetic, folding](Lowering& out, Index& index, const Expression& self) {
    const Nodes& in = self.inputs;
    const std::vector<Value> at = index.axes(out);
    const Term special_parts(out, out.element(in[3], index));
    const Mutable result(Term(out, out.element(in[1], index)));
    only_if({out, out.element(in[2], index)}, [&] {
      const Mutable total(identity(out, arithmetic.op, special_parts.type()));
      const Value k = out.begin_for(out.size_of(folding.count));
      total.set(arithmetic(total.get(), {out, folding.term(out, in[0], at, k)}));
      out.exit(k, arithmetic.absorbs(total.get()).value());
      out.end();
      // The special parts include the terms that this loop has taken, so they alone give a product's sign.
      result.set(arithmetic(arithmetic.op == Op::mul ? abs(total.get()) : total.get(), special_parts));
    });
    return result.get().scalar();
  };
  return Array(stage(derive(a.dtype(), folding.result, {.inputs = inputs, .formula = formula}).node()));
}

Array checked_sum(const Array& a, const Folding& folding, const Array& sums) {
  if (all_finite(sums)) return sums;
  const DType type = a.dtype();
  if (is_complex(type))
    return make_complex(checked_sum(real(a), folding, real(sums)), checked_sum(imag(a), folding, imag(sums)));
  // Most often a term is itself Inf or NaN, and nothing has overflowed.
  const auto finite_size = [](const Term& x) { return select(is_finite(x), abs(x), 0); };
  const Array bound = parallel_fold(Op::add, map_terms(type, arithmetic_work, finite_size, a), folding);
  const auto is_suspect = [](const Term& sum, const Term& most) {
    return !is_finite(sum) && !is_finite(most * 2);
  };
  return redone_in_order(Op::add, a, folding, sums,
                         map_terms(boolean, arithmetic_work, is_suspect, sums, bound));
}

Array checked_product(const Array& a, const Folding& folding, const Array& products) {
  const Array shrinkage =
      parallel_fold(Op::mul, map_terms(a.dtype(), arithmetic_work, shrinking_part, a), folding);
  return redone_in_order(Op::mul, a, folding, products,
                         !map_terms(boolean, arithmetic_work, is_accurate_product, products, shrinkage));
}

std::vector<bool> only_axis(std::size_t axis) {
  std::vector<bool> marked(axis + 1);
  marked.back() = true;
  return marked;
}

/// Whether the terms are read from about as much memory as they would fill. The distances of all pairs of
/// points are not, and partial results for those would take more memory than the points do.
bool lies_in_memory(const Node& node) {
  const auto expression = node.state().expression;
  return !expression || expression->held_bytes >= static_cast<double>(count_of(node.shape).known());
}

/// A long fold of captured data is done once, not by every element.
bool is_worth_hoisting(const Node& node, const Folding& folding) {
  return Trace::current() != nullptr && node.region == 0 && folding.count.known() > ir::sequential_terms;
}

/// Whether the terms have loops of their own, as in `sum(sum(a, 1), 2)`, and are enough for the lanes and
/// threads that the results would leave idle.
bool has_few_heavy_results(const Node& node, const Folding& folding) {
  constexpr std::int64_t few = 256;
  if (Trace::current() != nullptr || count_of(folding.result).known() > few) return false;
  const auto expression = node.state().expression;
  return expression && expression->work >= loop_work && count_of(node.shape).known() > few;
}

/// Folds the source of a transpose along its other axis, so that the schedule suits the terms' real layout:
/// `sum(A')` is a sum of the rows of A. Gives nothing unless exactly one of the first two axes is folded.
std::optional<Array> fold_through_transpose(Op combine, const Array& a, const Folding& folding) {
  std::vector<bool> axes = folding.folded;
  if (Trace::current() != nullptr || axes.size() < 2 || axes[0] == axes[1]) return std::nullopt;
  const auto [source, transposed, conjugated] = look_through_transposes(a);
  if (!transposed || conjugated) return std::nullopt;
  axes[0].flip();
  axes[1].flip();
  return with_shape(fold(combine, source, Folding(extents_of(source), axes)), folding.result);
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

Numbers Folding::numbers() const {
  std::int64_t marks = 0;
  for (std::size_t axis = 0; axis < folded.size(); ++axis) marks |= std::int64_t{folded[axis]} << axis;
  Numbers all{count, Extent::fixed(marks), Extent::fixed(std::ssize(terms))};
  all.insert(all.end(), terms.begin(), terms.end());
  all.insert(all.end(), result.begin(), result.end());
  return all;
}

Folding Folding::from_numbers(const Expression& expression) {
  const Numbers& all = expression.numbers;
  const Extent* const terms = all.begin() + 3;
  const Extent* const result = terms + all[2].known();
  Folding folding{Extents()};
  folding.count = all[0];
  folding.terms = {terms, result};
  folding.result = {result, all.end()};
  for (std::size_t axis = 0; axis < folding.terms.size(); ++axis)
    folding.folded.push_back((all[1].known() >> axis & 1) != 0);
  return folding;
}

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

bool Folding::is_parallel(const Array& a) const {
  if (Trace::current() != nullptr) return false;
  const std::int64_t results = count_of(result).known();
  if (results == 0) return false;
  // The host combines the partials, so this takes one launch, as a loop would, and the terms fill the lanes.
  if (results == 1 && !is_offloaded(a.device().context())) return count.known() > ir::sequential_terms;
  // Fewer results than this leave a GPU idle, and sharing one among threads would scatter their loads.
  if (is_offloaded(a.device().context()) && !is_leading() && count.known() > ir::sequential_terms &&
      results < 65536 && lies_in_memory(*a.node())) {
    return true;
  }
  // With one result in each lane, leading terms would be read with a stride, and few results leave lanes
  // idle.
  if (count.known() > ir::block_terms) return is_leading() || results < 4096;
  return count.known() >= 512 && is_leading() && results >= 16;
}

Array fold(Op combine, const Array& a, const Folding& folding) {
  if (a.node()->form == Node::Form::literal && (combine == Op::bit_and || combine == Op::bit_or))
    return with_shape(a, folding.result);
  if (std::optional<Array> result = fold_through_transpose(combine, a, folding)) return *std::move(result);
  const NodePtr node =
      (combine == Op::add ? disturbed(Experiment::Role::summand, a, folding.count) : a).node();
  check_in_scope(node->region);
  const DType type = node->type;
  std::optional<Untraced> hoisted;
  if (is_worth_hoisting(*node, folding)) hoisted.emplace();

  const bool in_order = (combine == Op::mul && is_complex(type)) || (combine == Op::add && sums_in_order());
  if (folding.is_parallel(a) && !in_order) {
    const Array terms(node);
    if (combine == Op::add && is_float(type) && is_offloaded(a.device().context()) &&
        Experiment::current() == nullptr)
      return sum_without_waiting(terms, folding);
    Array results = parallel_fold(combine, terms, folding);
    if (kind_of(type) < Kind::real || !may_reassociate(combine)) return results;
    return (combine == Op::add ? checked_sum : checked_product)(terms, folding, results);
  }
  if (has_few_heavy_results(*node, folding)) (void)for_reuse(node);
  const bool is_short = folding.count.is_known() && folding.count.known() <= ir::sequential_terms;
  const bool long_product = combine == Op::mul && is_float(type) && !is_short;
  const auto emit = in_order ? emit_fold_in_order : long_product ? emit_product : emit_fold;
  const auto formula = [emit, combine](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& source = self.inputs[0];
    const Folding axes = Folding::from_numbers(self);
    const std::vector<Value> at = index.axes(out);
    return emit(out, combine, source->type, out.size_of(axes.count),
                [&](Value k) { return axes.term(out, source, at, k); });
  };
  return derive(type, folding.result,
                {.inputs = {node}, .formula = formula, .numbers = folding.numbers(), .work = loop_work});
}

Array fold_all(Op combine, const Array& a) { return fold(combine, a, Folding(extents_of(a))); }

Array fold_position(Op combine, const Array& a, const Folding& folding) {
  const NodePtr node = a.node();
  check_in_scope(node->region);
  std::optional<Untraced> hoisted;
  if (is_worth_hoisting(*node, folding)) hoisted.emplace();

  if (folding.is_parallel(a)) {
    const DeviceScope scope(a.device());
    // The terms are stored, since in fast arithmetic a second computation might not equal the extreme.
    const Array terms(for_reuse(node));
    const Array best = fold(combine, terms, folding);
    const Array position = with_shape(positions(folding.count), folding.terms);
    const auto if_best = [](const Term& x, const Term& extreme, const Term& k, const Term& none) {
      return select(x == extreme || isnan(extreme), k, none);
    };
    return fold(Op::min,
                map_terms(i64, arithmetic_work, if_best, terms, best, position, folding.count.array()),
                folding);
  }
  const auto formula = [combine](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& source = self.inputs[0];
    const Folding axes = Folding::from_numbers(self);
    const std::vector<Value> at = index.axes(out);
    const Value best = out.var(identity(out, combine, source->type).value());
    const Value where = out.var(out.integer(0));
    const Value k = out.begin_for(out.size_of(axes.count));
    const Value x = axes.term(out, source, at, k).re;
    const Value old = out.read(best);
    // While the best is NaN, any number beats it.
    const Value no_better = combine == Op::min ? out.op(Op::le, old, x) : out.op(Op::le, x, old);
    const Value better = out.op(Op::bit_and, out.op(Op::bit_not, no_better), out.op(Op::eq, x, x));
    out.write(best, out.select(better, x, old));
    out.write(where, out.select(better, k, out.read(where)));
    out.end();
    return Scalar{out.read(where)};
  };
  return derive(i64, folding.result,
                {.inputs = {node}, .formula = formula, .numbers = folding.numbers(), .work = loop_work});
}

}  // namespace weft::detail

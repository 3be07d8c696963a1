// A mean is first computed as the sum divided by the count. That is wrong in two rare cases: the sum of 1e308
// and 1e308 overflows, and the sum of three times 0.1, divided by 3, is not 0.1. One comparison with a sample
// of the terms finds the quotients that may be wrong, and only those are computed again with care.
#include "ops/mean.h"

#include <limits>
#include <optional>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "ir/sum_order.h"
#include "ops/generate.h"
#include "ops/host_partials.h"
#include "ops/reorder.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;

/// Terms divided by this cannot overflow a sum, however many there are.
constexpr double headroom = 2.0 * ir::max_elements;

/// Whether the quotient overflowed, or misses one of the terms by no more than a sum of equal terms can.
Term is_suspect(const Term& quotient, const Term& sample) {
  const double reach = ir::sequential_terms * epsilon_of(sample.type());
  return !is_finite(quotient) || (quotient != sample && abs(quotient - sample) <= abs(sample) * reach);
}

/// The mean in place of a suspect `quotient`. `scaled` is the mean of the terms divided by `headroom`.
Term corrected(const Term& quotient, const Term& scaled, const Term& sample, const Term& all_equal) {
  const Term size = minimum(abs(scaled) * headroom, greatest_of(scaled.type()));
  const Term restored = select(is_finite(scaled), copysign(size, scaled), scaled);
  return select(all_equal && !isnan(sample), sample, select(is_finite(quotient), quotient, restored));
}

/// Term `k` of a result. The sum has computed it before, but this second use must not cause all the terms to
/// be stored.
Term term_again(Lowering& out, const NodePtr& node, const Folding& folding, const std::vector<ir::Value>& at,
                const Term& k) {
  const Lowering::Policy policy = out.policy;
  if (policy != Lowering::Policy::planned) out.policy = Lowering::Policy::fuse;
  const Term x(out, folding.term(out, node, at, k.in(out, i64).value()));
  out.policy = policy;
  return x;
}

/// The last of one or more terms that is not skipped. The last holds a register for the shortest time.
Term sample_of(const std::function<Term(const Term&)>& term, const Term& count, Nans nans) {
  if (nans == Nans::included) return term(count - 1);
  const Mutable k(count - 1);
  const Mutable sample(term(k.get()));
  repeat_while(
      count.out(), [&] { return isnan(sample.get()) && k.get() > 0; },
      [&] {
        k.set(k.get() - 1);
        sample.set(term(k.get()));
      });
  return sample.get();
}

/// The sum of `terms`, which are computed from `a`, divided by the count.
Array plain_mean(const Array& terms, const Array& a, const Folding& folding, Nans nans) {
  if (nans == Nans::included)
    return fold(Op::add, terms, folding) / convert(folding.count.array(), a.dtype());
  const Array total = fold(Op::add, select(isnan(a), constant(0, a.dtype()), terms), folding);
  return total / convert(fold(Op::add, convert(!isnan(a), i64), folding), a.dtype());
}

/// For many terms and few results: the host looks for suspect quotients, and parallel folds correct them.
Array amended_by_kernels(const Array& quotient, const Array& a, const Folding& folding, Nans nans) {
  const DeviceScope scope(a.device());
  const DType type = a.dtype();
  const auto any_term = [folding, nans](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& node = self.inputs[0];
    const std::vector<ir::Value> at = index.axes(out);
    const auto term = [&](const Term& k) { return term_again(out, node, folding, at, k); };
    // One thread searches for the sample, so it gives up early.
    const Term searched = minimum(Term(out, out.size_of(folding.count)), nans == Nans::skipped ? 64 : 1);
    return sample_of(term, searched, nans).scalar();
  };
  // With the quotient on the host, the test is made there too.
  const bool on_host = quotient.node()->form == Node::Form::literal;
  Array first_sample = on_host && nans == Nans::included && a.node()->state().buffer
                           ? make_literal(type, peek(a.node(), 0), folding.result)
                           : derive(type, folding.result, {.inputs = {a.node()}, .formula = any_term});
  if (on_host) first_sample = as_literal(first_sample);
  const auto is_in_doubt = [](const Term& mean, const Term& x) { return is_suspect(mean, x) || isnan(x); };
  const Array suspect = map_terms(boolean, arithmetic_work, is_in_doubt, quotient, first_sample);
  if (peek(fold_all(Op::bit_or, suspect).node(), 0).re == 0) return quotient;

  const Array sample = nans == Nans::skipped ? fold(Op::max, a, folding) : first_sample;
  const Array scaled = plain_mean(a * constant(1 / headroom, type), a, folding, nans);
  const Array all_equal =
      fold(Op::bit_and, nans == Nans::skipped ? a == sample || isnan(a) : a == sample, folding);
  const Array careful = map_terms(type, arithmetic_work, corrected, quotient, scaled, sample, all_equal);
  return Array(stage(select(suspect, careful, quotient).node()));
}

/// For other shapes, and in kernels: each result corrects itself, in a rare branch.
Array amended_in_place(const Array& quotient, const Array& a, const Folding& folding, Nans nans) {
  const auto formula = [nans](Lowering& out, Index& index, const Expression& self) {
    const NodePtr& plain = self.inputs[0];
    const NodePtr& node = self.inputs[1];
    const Folding axes = Folding::from_numbers(self);
    const std::vector<ir::Value> at = index.axes(out);
    const auto term = [&](const Term& k) { return term_again(out, node, axes, at, k); };
    const Term count(out, out.size_of(axes.count));
    const auto fold_counted = [&](Op combine, double neutral, const std::function<Term(const Term&)>& f) {
      return fold_terms(combine, count, [&](const Term& k) {
        const Term x = term(k);
        return nans == Nans::skipped ? select(isnan(x), neutral, f(x)) : f(x);
      });
    };
    const Term usual(out, out.element(plain, index));
    const Mutable mean(usual);
    const auto amend = [&] {
      const Term sample = sample_of(term, count, nans);
      rarely_if(is_suspect(usual, sample), [&] {
        const Term total = fold_counted(Op::add, 0, [](const Term& x) { return x * (1 / headroom); });
        const Term all_equal = fold_counted(Op::bit_and, 1, [&](const Term& x) { return x == sample; });
        const Term counted = nans == Nans::skipped
                                 ? fold_counted(Op::add, 0, [&](const Term&) { return count.like(1); })
                                 : count;
        mean.set(corrected(usual, total / counted.to(node->type), sample, all_equal));
      });
    };
    axes.count.is_known() ? amend() : only_if(count > 0, amend);
    return mean.get().scalar();
  };
  return derive(a.dtype(), folding.result,
                {.inputs = {quotient.node(), a.node()},
                 .formula = formula,
                 .numbers = folding.numbers(),
                 .work = arithmetic_work});
}

/// A large sum across the columns is quickest in a kernel of its own, which reads memory in long runs.
bool is_better_stored(const Array& terms, const Folding& folding) {
  constexpr std::int64_t large = 1 << 17;
  // Terms that are broadcast from small arrays come from the caches, in any order.
  const auto expression = terms.node()->state().expression;
  if (expression && Trace::current() == nullptr &&
      expression->held_bytes < static_cast<double>(terms.numel()))
    return false;
  return Trace::current() == nullptr && !folding.is_leading() && folding.count.known() > 16 &&
         count_of(folding.result).known() * folding.count.known() >= large;
}

}  // namespace

Array average(const Array& a, const Folding& folding, Nans nans) {
  if (is_complex(a.dtype())) {
    // A number is skipped if either of its parts is NaN.
    const Array nan = constant(std::numeric_limits<double>::quiet_NaN(), part_type(a.dtype()));
    const auto average_of = [&](const Array& x) {
      return average(nans == Nans::skipped ? select(isnan(a), nan, x) : x, folding, nans);
    };
    return make_complex(average_of(real(a)), average_of(imag(a)));
  }
  std::optional<Untraced> hoisted;
  if (Trace::current() != nullptr && !is_traced(a) && folding.count.known() > ir::sequential_terms)
    hoisted.emplace();

  Array quotient = plain_mean(a, a, folding, nans);
  if (folding.count.is(0) || folding.count.is(1)) return quotient;
  if (folding.is_parallel(a)) return amended_by_kernels(quotient, a, folding, nans);
  return amended_in_place(is_better_stored(a, folding) ? Array(stage(quotient.node())) : quotient, a, folding,
                          nans);
}

}  // namespace weft::detail

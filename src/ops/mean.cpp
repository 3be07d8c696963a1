#include "ops/mean.h"

#include <optional>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "ir/sum_order.h"
#include "ops/generate.h"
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

/// A suspect mean, given also that of the terms divided by `headroom`.
Term settled(const Term& quotient, const Term& scaled, const Term& sample, const Term& all_equal) {
  const Term size = minimum(abs(scaled) * headroom, greatest_of(scaled.type()));
  const Term restored = select(is_finite(scaled), copysign(size, scaled), scaled);
  return select(all_equal, sample, select(is_finite(quotient), quotient, restored));
}

/// Term `k` of a result. The sum has computed it before, which is no reason to store all the terms.
Term term_again(Lowering& out, const NodePtr& node, const Folding& folding, const std::vector<ir::Value>& at,
                const Term& k) {
  const Lowering::Policy policy = std::exchange(out.policy, Lowering::Policy::fuse);
  const Term x(out, folding.term(out, node, at, k.in(out, i64).value()));
  out.policy = policy;
  return x;
}

/// For many terms and few results: the host looks for doubts, and whole kernels settle them.
Array amended_by_kernels(const Array& quotient, const Array& a, const Folding& folding) {
  const DeviceScope scope(a.device());
  const DType type = a.dtype();
  const auto any_term = [node = a.node(), folding](Lowering& out, Index& index) {
    return term_again(out, node, folding, index.axes(out), 0).scalar();
  };
  const Array sample = derive(type, folding.result, {.inputs = {a.node()}, .formula = any_term});
  const Array suspect = map_terms(boolean, arithmetic_work, is_suspect, quotient, sample);
  if (peek(fold(Op::bit_or, suspect, Folding(folding.result)).node(), 0).re == 0) return quotient;

  const Array scaled =
      fold(Op::add, a * constant(1 / headroom, type), folding) / convert(folding.count.array(), type);
  const Array careful = map_terms(type, arithmetic_work, settled, quotient, scaled, sample,
                                  fold(Op::bit_and, a == sample, folding));
  return Array(stage(select(suspect, careful, quotient).node()));
}

Array amended_in_place(const Array& quotient, const Array& a, const Folding& folding) {
  const auto formula = [plain = quotient.node(), node = a.node(), folding](Lowering& out, Index& index) {
    const std::vector<ir::Value> at = index.axes(out);
    const auto term = [&](const Term& k) { return term_again(out, node, folding, at, k); };
    const Term count(out, out.size_of(folding.count));
    const Term usual(out, out.element(plain, index));
    const Mutable mean(usual);
    const auto amend = [&] {
      // The last, which holds a register for the shortest time.
      const Term sample = term(count - 1);
      rarely_if(is_suspect(usual, sample), [&] {
        const Term total =
            fold_terms(Op::add, count, [&](const Term& k) { return term(k) * (1 / headroom); });
        const Term all_equal =
            fold_terms(Op::bit_and, count, [&](const Term& k) { return term(k) == sample; });
        mean.set(settled(usual, total / count.to(node->type), sample, all_equal));
      });
    };
    folding.count.is_known() ? amend() : only_if(count > 0, amend);
    return mean.get().scalar();
  };
  return derive(a.dtype(), folding.result,
                {.inputs = {quotient.node(), a.node()}, .formula = formula, .work = arithmetic_work});
}

/// A large sum across the columns is quickest in a kernel of its own, which reads memory in long runs.
bool is_better_stored(const Folding& folding) {
  constexpr std::int64_t large = 1 << 17;
  return Trace::current() == nullptr && !folding.is_leading() && folding.count.known() > 16 &&
         count_of(folding.result).known() * folding.count.known() >= large;
}

}  // namespace

Array average(const Array& a, const Folding& folding) {
  if (is_complex(a.dtype())) return make_complex(average(real(a), folding), average(imag(a), folding));
  std::optional<Untraced> hoisted;
  if (Trace::current() != nullptr && !is_traced(a) && folding.count.known() > ir::sequential_terms)
    hoisted.emplace();

  Array quotient = fold(Op::add, a, folding) / convert(folding.count.array(), a.dtype());
  if (folding.count.is(0) || folding.count.is(1)) return quotient;
  if (folding.is_parallel(a)) return amended_by_kernels(quotient, a, folding);
  return amended_in_place(is_better_stored(folding) ? Array(stage(quotient.node())) : quotient, a, folding);
}

}  // namespace weft::detail

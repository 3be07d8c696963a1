#include "ops/masked_update.h"

#include <unordered_map>

#include "array/fusion.h"
#include "array/map.h"
#include "ops/arithmetic.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

/// Rebuilds an expression on the selected elements as one on all elements. Formulas cannot fail, so the
/// others do no harm.
class Widener {
 public:
  Widener(const Pick& pick, const Extents& whole) : pick_(pick), whole_(whole) {}

  /// Adds the work of each of its operations to `work`.
  [[nodiscard]] bool can_widen(const NodePtr& node, int& work) {
    if (is_single(node->shape) || !widened_.emplace(node.get(), nullptr).second) return true;
    const auto expression = node->state().expression;
    if (!expression) return false;
    expressions_[node.get()] = expression;
    const NodePtr& first = expression->inputs.empty() ? node : expression->inputs.front();
    if (expression->access == Access::picks) {
      return expression->inputs.size() == 2 && expression->numbers.size() == 3 &&
             expression->inputs[1] == pick_.list && same(count_of(first->shape), count_of(whole_));
    }
    if (is_broadcast_scalar(*expression)) return true;
    work += expression->own_work;
    return expression->keeps_position() && expression->own_work <= function_work &&
           std::ranges::all_of(expression->inputs,
                               [&](const NodePtr& input) { return can_widen(input, work); });
  }

  [[nodiscard]] NodePtr widen(const NodePtr& node) {
    if (is_single(node->shape))
      return node->form == Node::Form::literal ? node : expand(Array(with_shape(node, {})), whole_).node();
    NodePtr& result = widened_.at(node.get());
    if (result) return result;
    const Expression& expression = *expressions_.at(node.get());
    if (expression.access == Access::picks) return result = with_shape(expression.inputs.front(), whole_);
    if (expression.access != Access::pointwise) return result = widen(expression.inputs.front());
    Expression wide{.formula = expression.formula,
                    .work = expression.own_work,
                    .linear = true,
                    .access = Access::pointwise};
    for (const NodePtr& input : expression.inputs) wide.inputs.push_back(widen(input));
    const FastScope arithmetic(expression.fast);
    return result = derive_node(node->type, whole_, std::move(wide));
  }

 private:
  static bool is_broadcast_scalar(const Expression& expression) {
    return expression.access == Access::broadcast && is_single(expression.inputs.front()->shape);
  }

  const Pick& pick_;
  const Extents& whole_;
  /// As they were when they were examined, since a node may be stored at any time.
  std::unordered_map<const Node*, std::shared_ptr<const Expression>> expressions_;
  std::unordered_map<const Node*, NodePtr> widened_;
};

}  // namespace

NodePtr blend_masked_update(const NodePtr& target, const Picks& picks, const NodePtr& value) {
  const Pick& pick = picks.front();
  if (picks.size() != 1 || !pick.mask || !same(count_of(pick.mask->shape), count_of(target->shape)))
    return nullptr;
  // An audit must find each operation where it was made.
  if (is_single(pick.shape) || thread_context.experiment != nullptr) return nullptr;
  // In the units of Expression::work. A pass over all elements also loads and stores them.
  constexpr std::int64_t gather_and_scatter = 64;
  constexpr std::int64_t pass = 4;
  const std::int64_t selected = count_of(pick.shape).known();
  const std::int64_t all = count_of(target->shape).known();
  if (all * pass > selected * gather_and_scatter) return nullptr;
  Widener widener(pick, target->shape);
  int work = 0;
  if (!widener.can_widen(value, work) || all * (work + pass) > selected * (work + gather_and_scatter))
    return nullptr;
  const auto choose = [](ir::Builder& out, std::span<const Scalar> x) {
    return emit_select(out, x[0].re, x[1], x[2]);
  };
  const Array mask(with_shape(pick.mask, target->shape));
  const NodePtr wide = widener.widen(value);
  return map(target->type, {mask, Array(is_single(wide->shape) ? with_shape(wide, {}) : wide), Array(target)},
             choose)
      .node();
}

}  // namespace weft::detail

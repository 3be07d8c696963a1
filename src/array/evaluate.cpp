#include "array/evaluate.h"

#include <algorithm>
#include <limits>

#include "array/fusion.h"
#include "array/retention.h"
#include "array/signs.h"
#include "array/trace.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "runtime/pool.h"

namespace weft {
namespace detail {
namespace {

using ElementBytes = std::array<std::byte, sizeof(std::complex<double>)>;

/// Whether a node keeps its expression after it is stored. Computing `iota` and its like is faster than
/// loading them, and such an expression keeps no memory alive.
bool outlives_evaluation(const Expression& expression) {
  constexpr int few_nodes = 16;
  return is_cheap(expression) && !expression.reads_memory && expression.size <= few_nodes;
}

/// Whether it is an input of such an expression. A kernel has already fused it, and any later one would too.
bool needs_no_storing(const Node& node) {
  const auto expression = node.state().expression;
  return expression && node.fused_into != 0 && outlives_evaluation(*expression);
}

void check_untraced(const Node& node) {
  if (node.region == 0) return;
  check_in_scope(node.region);
  reject(Code::tracing,
         "a traced value is only computed when the kernel runs, so the host cannot read it; use when, select "
         "or loop instead of C++ control flow, read captured arrays before arrayfun, or call the function "
         "outside arrayfun to step through it");
}

/// Lists the lazy nodes of an expression that no kernel has computed yet.
void find_unused(Node& node, std::vector<Node*>& found) {
  const auto expression = node.state().expression;
  if (!expression || node.fused_into != 0 || std::ranges::count(found, &node) > 0) return;
  found.push_back(&node);
  for (const NodePtr& input : expression->inputs) find_unused(*input, found);
}

void emit_check(Lowering& out, Index& index, const NodePtr& condition, const std::vector<NodePtr>& values,
                const Report& report) {
  std::vector<ir::Value> reported;
  reported.reserve(values.size());
  for (const NodePtr& value : values) {
    reported.push_back((is_single(value->shape) ? out.only_element(value) : out.element(value, index)).re);
  }
  out.check(out.element(condition, index).re, reported, report);
}

}  // namespace

runtime::BufferPtr evaluate(const NodePtr& node) {
  check_untraced(*node);
  if (node->form == Node::Form::literal) {
    auto buffer = allocate(common_device({&node, 1}), node->type, node->shape);
    poke(*buffer, node->type, 0, node->literal);
    return buffer;
  }
  auto [expression, buffer] = node->state();
  if (buffer) return buffer;

  buffer = allocate(*node->device, node->type, node->shape);
  if (buffer->bytes() > 0) {
    Lowering out(*node->device);
    // An earlier kernel fused this node, and its inputs with it. They are marked as used once, but only this
    // node is being reused, so they must not be stored too.
    if (node->fused_into != 0) out.policy = Lowering::Policy::fuse;
    Index index = out.over_domain(node->shape, is_linear(*node));
    const Scalar value = out.compute(*expression, index);
    const Storage result = out.bind(buffer, node->type, true);
    out.put(result, index.linear(out), value);
    out.run();
  }
  node->set_state({outlives_evaluation(*expression) ? expression : nullptr, buffer});
  return buffer;
}

void poke(runtime::Buffer& buffer, DType type, std::int64_t position, const Literal& value) {
  ElementBytes bytes{};
  write_literal(type, value, bytes.data());
  buffer.upload(static_cast<std::size_t>(position) * size_of(type), bytes.data(), size_of(type));
}

Literal peek(const NodePtr& node, std::int64_t position) {
  if (node->form == Node::Form::literal) return node->literal;
  check_untraced(*node);
  const auto [expression, buffer] = node->state();
  if (!buffer && !can_afford_storing(*node, *expression)) {
    const Untraced untraced;
    const auto formula = [node, position](Lowering& out, Index&) {
      return out.element(node, out.runtime_size(position));
    };
    return peek(derive(node->type, {}, {.inputs = {node}, .formula = formula}).node(), 0);
  }
  ElementBytes bytes{};
  const std::size_t size = size_of(node->type);
  (buffer ? buffer : evaluate(node))->peek(bytes.data(), static_cast<std::size_t>(position) * size, size);
  Literal literal = read_literal(node->type, bytes.data());
  literal.origin = Literal::Origin::data;
  return literal;
}

Array local_array(const Storage& local, Extents shape) {
  const auto formula = [local](Lowering& out, Index& index) { return out.get(local, index.linear(out)); };
  return derive(local.type, std::move(shape),
                {.formula = formula, .linear = true, .traced = true, .reads_memory = true});
}

void fill(const Storage& storage, const NodePtr& node, ir::Value first) {
  Trace& trace = Trace::active();
  trace.for_each(node->shape, is_linear(*node), [&](Index& index) {
    const Scalar value = trace.element(node, index);
    const ir::Value position = index.linear(trace);
    trace.put(storage, first == ir::no_value ? position : trace.add(first, position), value);
  });
}

NodePtr stage(const NodePtr& node) {
  if (node->form != Node::Form::array) return node;
  if (node->region == 0) {
    evaluate(node);
    return node;
  }
  check_in_scope(node->region);
  Trace& trace = Trace::active();
  const Storage local = trace.make_local(node->type, trace.size_of(count_of(node->shape)));
  fill(local, node);
  return local_array(local, node->shape).node();
}

bool require(const Array& condition, const std::vector<Array>& values, const Report& report) {
  const NodePtr node = condition.node();
  if (node->form == Node::Form::literal && node->literal.re != 0) return false;
  std::vector<NodePtr> reported(values.size());
  std::ranges::transform(values, reported.begin(), &Array::node);
  const bool tracing = Trace::current() != nullptr;

  if (node->form == Node::Form::literal && !tracing) {
    Fault fault;
    for (std::size_t k = 0; k < reported.size(); ++k) {
      fault.values.at(k) = peek(reported[k], 0).re;
      fault.types.at(k) = part_type(reported[k]->type);
    }
    report(fault);
  }
  const bool invariant =
      std::ranges::all_of(reported, [](const NodePtr& value) { return value->region == 0; });
  if (!tracing || (node->form == Node::Form::array && node->region == 0 && invariant)) {
    // The condition is the same for every element of a traced kernel, so try it once, now. If it fails, the
    // kernel still has to check it, since no element may ever reach this code.
    Lowering out(*node->device);
    Index index = out.over_domain(node->shape, is_linear(*node));
    std::vector<Node*> unused;
    find_unused(*node, unused);
    const auto expression = node->state().expression;
    emit_check(out, index, node, reported, report);
    const bool proven = holds_by_signs(out, count_of(node->shape).known());
    // Cheap work is faster to repeat than to store, so this check must not make its inputs look reused.
    if (proven || (expression && expression->work < function_work)) {
      for (Node* const input : unused) input->fused_into = 0;
    }
    if (proven) return false;
    if (!tracing) out.run();
    if (!tracing || out.passes()) return false;
  }
  Trace& trace = Trace::active();
  trace.for_each(node->shape, is_linear(*node),
                 [&](Index& index) { emit_check(trace, index, node, reported, report); });
  return true;
}

}  // namespace detail

Array eval(const Operand& a) {
  const detail::Operation operation("eval", a.where());
  return Array(detail::stage(a.node()));
}

std::int64_t Device::available_memory() const {
  detail::store_all_retainers();
  return std::min(context_->backend().memory().available + context_->pool().idle_bytes(), total_memory());
}

void Device::wait() const {
  const detail::Operation operation("wait", {});
  // Storing the newest first frees the intermediate results that only it refers to.
  for (const auto& pending : detail::Node::pending(*context_, std::numeric_limits<std::size_t>::max())) {
    const detail::NodePtr node = pending.lock();
    if (node && !detail::needs_no_storing(*node)) detail::evaluate(node);
  }
  context_->backend().wait();
}

}  // namespace weft

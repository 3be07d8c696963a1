#include "array/evaluate.h"

#include <algorithm>
#include <limits>

#include "array/fusion.h"
#include "array/job.h"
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

/// Whether it is an input of an expression that outlives its evaluation. A kernel has already fused it, and
/// any later one would too.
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

/// The array that a node only reshapes, and whose buffer it can share. Otherwise null.
NodePtr reshaped_from(const Node& node) {
  const auto expression = node.state().expression;
  if (!expression || expression->access != Access::reshape || outlives_evaluation(*expression))
    return nullptr;
  return expression->inputs.front();
}

/// Stores nodes of one shape and device, which are not empty.
void store_together(std::span<const NodePtr> nodes, Reason reason) {
  Job job(*nodes.front()->device, nodes.front()->shape, reason);
  for (const NodePtr& node : nodes) job.store(node);
  job.run([](Lowering&, Index&) {});
}

/// Whether the few elements that the host reads are better computed alone. So they are in an array that grows
/// by a row in each turn of a loop, since storing that would copy it.
bool is_better_peeked(Node& node, const Expression& expression) {
  constexpr double large_bytes = 1 << 15;
  constexpr int few = 4;
  if (!can_afford_storing(node, expression)) return true;
  return expression.work == 0 && expression.reads_memory && bytes_of(node) >= large_bytes &&
         node.peeks++ < few;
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

/// Whether a condition that the host can evaluate holds. If not, `report` is called, unless `is_trial`.
bool holds_now(const NodePtr& condition, const std::vector<NodePtr>& values, const Report& report,
               bool is_trial) {
  const auto read_all = [&](Job& job) {
    job.read(condition, Use::own_element);
    for (const NodePtr& value : values)
      job.read(value, is_single(value->shape) ? Use::anywhere : Use::own_element);
  };
  const auto emit = [&](Lowering& out, Index& index) { emit_check(out, index, condition, values, report); };
  {
    Job proof(*condition->device, condition->shape, Reason::inspection);
    read_all(proof);
    proof.prepare(emit);
    if (holds_by_signs(proof.kernel(), proof.inputs(), count_of(condition->shape).known())) return true;
  }
  Job job(*condition->device, condition->shape, Reason::demand);
  read_all(job);
  if (is_trial) return job.passes(emit);
  job.run(emit);
  return true;
}

}  // namespace

runtime::BufferPtr evaluate(const NodePtr& node, Reason reason) {
  check_untraced(*node);
  if (node->form == Node::Form::literal) {
    auto buffer = allocate(common_device({&node, 1}), node->type, node->shape);
    poke(*buffer, node->type, 0, node->literal);
    return buffer;
  }
  if (runtime::BufferPtr buffer = node->state().buffer) return buffer;
  if (count_of(node->shape).is(0)) {
    keep_result(*node, allocate(*node->device, node->type, node->shape));
  } else if (const NodePtr source = reshaped_from(*node)) {
    keep_result(*node, evaluate(source, reason));
  } else {
    store_together({&node, 1}, reason);
  }
  return node->state().buffer;
}

void evaluate_all(std::span<const NodePtr> nodes, Reason reason) {
  for (const NodePtr& node : nodes) {
    if (node->form != Node::Form::array || node->state().buffer) continue;
    Nodes alike;
    for (const NodePtr& other : nodes) {
      if (other->device == node->device && other->form == node->form && same(other->shape, node->shape))
        alike.push_back(other);
    }
    alike.size() == 1 || count_of(node->shape).is(0) ? void(evaluate(node, reason))
                                                     : store_together(alike, reason);
  }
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
  if (!buffer && is_better_peeked(*node, *expression)) {
    const Untraced untraced;
    const auto formula = [](Lowering& out, Index&, const Expression& self) {
      return out.element(self.inputs[0], out.runtime_size(self.numbers[0].known()));
    };
    const NodePtr element =
        derive_node(node->type, {}, {.inputs = {node}, .formula = formula, .numbers = {position}});
    evaluate(element);
    return peek(element, 0);
  }
  ElementBytes bytes{};
  const std::size_t size = size_of(node->type);
  (buffer ? buffer : evaluate(node))->peek(bytes.data(), static_cast<std::size_t>(position) * size, size);
  Literal literal = read_literal(node->type, bytes.data());
  literal.origin = Literal::Origin::data;
  return literal;
}

Array local_array(const Storage& local, Extents shape) {
  const auto formula = [local](Lowering& out, Index& index, const Expression&) {
    return out.get(local, index.linear(out));
  };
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
    if (holds_now(node, reported, report, tracing)) return false;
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
    if (node && !detail::needs_no_storing(*node)) detail::evaluate(node, detail::Reason::cut);
  }
  context_->backend().wait();
}

}  // namespace weft

#include "array/cuts.h"

#include <algorithm>
#include <ranges>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/graph.h"
#include "array/lowering.h"
#include "array/reuse.h"
#include "platform/fork.h"

namespace weft::detail {
namespace {

/// From this size on, an expression is cut at an operation where one was cut before.
constexpr int least_cut_nodes = 128;
/// A part that is no larger than this hardly adds to a kernel by being emitted twice.
constexpr int few_nodes = 8;
constexpr int max_work = 1'000'000;
/// Dead arrays may take this much more memory than the live lazy ones would if they were stored.
constexpr double spare_bytes = 8.0 * 1024 * 1024;
/// In R, dead arrays look alive until they are collected. So whatever holds them, an expression keeps at most
/// this much alive, or this many arrays as large as its largest.
constexpr double max_held_bytes = 256.0 * 1024 * 1024;
constexpr double max_held_arrays = 8;

/// Guarded by platform::lock_state.
std::uint64_t nodes_made = 0;

Chance chance_to_cut(const Node& node) { return chance_of(node, 0); }
Chance chance_to_accumulate(const Node& node) { return chance_of(node, 2); }

bool is_dead(const Graph::Vertex& vertex) {
  return vertex.buffer() && !vertex.is_held_outside() && vertex.buffer().use_count() == 1;
}

/// Whether the vertex is what the new node's operation gave in an earlier turn of a loop. A launch has come
/// between them, which tells it from the earlier terms of one long sum.
bool is_earlier_turn(const Graph::Vertex& vertex, const Node& node, const Expression& expression) {
  return vertex.expression != nullptr && !vertex.buffer() && vertex->usage.ancestry == node.usage.ancestry &&
         vertex.expression->after_kernel != expression.after_kernel;
}

void learn_if_accumulating(const Node& node, const Expression& expression) {
  constexpr int several = 3;
  const Graph graph(expression.inputs);
  const auto turns = std::ranges::count_if(graph.vertices(), [&](const Graph::Vertex& vertex) {
    return is_earlier_turn(vertex, node, expression);
  });
  if (turns >= several && std::ranges::count_if(graph.vertices(), is_dead) >= turns)
    learn_reuse(chance_to_accumulate(node));
}

bool is_accumulating(const Node& node, const Expression& expression) {
  return !expression.traced && !expression.in_experiment && predicts_reuse(chance_to_accumulate(node));
}

/// Null unless the node is known to accumulate, and its last turn is still lazy.
NodePtr last_turn_of(const Node& node, const Expression& expression) {
  const Graph graph(expression.inputs);
  if (!is_accumulating(node, expression)) return nullptr;
  for (const Graph::Vertex& vertex : graph.vertices() | std::views::reverse) {
    if (is_earlier_turn(vertex, node, expression)) return *vertex.node;
  }
  return nullptr;
}

bool is_past_size(const Node& node, const Expression& expression) {
  return expression.size > max_fused_nodes ||
         (expression.size >= least_cut_nodes && !expression.traced && !expression.in_experiment &&
          predicts_reuse(chance_to_cut(node)));
}

bool holds_too_much(const Node& node, Expression& expression) {
  const Graph graph(expression.inputs);
  double held = 0;
  double dead = 0;
  // The operands look alive even if they are temporaries, so the result stands in for them.
  double unstored = expression.traced ? 0 : bytes_of(node);
  SmallVector<const runtime::Buffer*, 32> buffers;
  for (const Graph::Vertex& vertex : graph.vertices()) {
    if (vertex.expression != nullptr) {
      const bool is_operand = std::ranges::count(expression.inputs, *vertex.node) > 0;
      if (vertex->region == 0 && vertex.is_held_outside() && !is_operand) unstored += bytes_of(**vertex.node);
    } else if (vertex.buffer() && std::ranges::count(buffers, vertex.buffer().get()) == 0) {
      const auto bytes = static_cast<double>(buffers.emplace_back(vertex.buffer().get())->bytes());
      held += bytes;
      if (is_dead(vertex)) dead += bytes;
    }
  }
  expression.held_bytes = held;
  if (!expression.traced && dead > std::max(unstored, expression.largest_bytes) + spare_bytes) return true;
  return held > std::max(max_held_bytes, max_held_arrays * expression.largest_bytes);
}

bool is_too_large(const Node& node, Expression& expression) {
  {
    const auto lock = platform::lock_state();
    expression.size = count_emitted(expression, max_fused_nodes);
    if (is_past_size(node, expression)) {
      if (!expression.traced && !expression.in_experiment) learn_reuse(chance_to_cut(node));
      return true;
    }
  }
  return expression.held_bytes > spare_bytes && holds_too_much(node, expression);
}

}  // namespace

bool estimate_size(const Node& node, Expression& expression) {
  const Expression* largest = nullptr;
  expression.own_work = expression.work;
  expression.flat = expression.access == Access::pointwise;
  ++nodes_made;
  for (const NodePtr& input : expression.inputs) {
    const auto& [lazy, buffer] = input->locked_state();
    if (lazy) {
      expression.size += lazy->size;
      expression.work = std::min(expression.work + lazy->work, max_work);
      expression.linear =
          expression.linear && (lazy->linear || input->shape.size() <= 1 || is_single(input->shape));
      expression.flat = expression.flat && lazy->flat;
      expression.reads_memory = expression.reads_memory || lazy->reads_memory;
      expression.held_bytes += lazy->held_bytes;
      expression.largest_bytes = std::max(expression.largest_bytes, lazy->largest_bytes);
      if (largest == nullptr || lazy->size > largest->size) largest = lazy.get();
      continue;
    }
    ++expression.size;
    ++nodes_made;
    if (!buffer) continue;
    expression.reads_memory = true;
    expression.held_bytes += static_cast<double>(buffer->bytes());
    expression.largest_bytes = std::max(expression.largest_bytes, static_cast<double>(buffer->bytes()));
  }
  expression.serial = nodes_made;
  expression.after_kernel = last_kernel_serial();
  // Coupled arrays share most of their nodes, so the sum doubles at each step. What the others add to the
  // largest is nearly always newer than it. Where that is wrong, plan_stores splits the expression.
  if (expression.flat && largest != nullptr && !expression.traced) {
    const std::uint64_t newer = std::min<std::uint64_t>(nodes_made - largest->serial, max_fused_nodes);
    expression.size = std::min(expression.size, largest->size + static_cast<int>(newer));
  }
  expression.flat = expression.flat || expression.size <= few_nodes;
  expression.held_bytes = std::min(expression.held_bytes, expression.size * expression.largest_bytes);
  return is_past_size(node, expression) || expression.held_bytes > expression.largest_bytes + spare_bytes ||
         (largest != nullptr && is_accumulating(node, expression));
}

bool cut_to_size(const Node& node, Expression& expression) {
  if (const NodePtr last = last_turn_of(node, expression)) evaluate(last);
  if (!is_too_large(node, expression)) return false;
  if (expression.traced) return true;
  if (!expression.in_experiment) learn_if_accumulating(node, expression);
  std::vector<std::pair<int, NodePtr>> inputs;
  for (const NodePtr& input : expression.inputs) {
    if (const auto lazy = input->state().expression) inputs.emplace_back(-lazy->size, input);
  }
  std::ranges::stable_sort(inputs, {}, &std::pair<int, NodePtr>::first);
  for (const auto& entry : inputs) {
    evaluate(entry.second, Reason::cut);
    if (!is_too_large(node, expression)) break;
  }
  return false;
}

}  // namespace weft::detail

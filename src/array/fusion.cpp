#include "array/fusion.h"

#include <algorithm>
#include <unordered_set>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/retention.h"
#include "array/trace.h"
#include "runtime/context.h"
#include "weft/error_fields.h"

namespace weft::detail {
namespace {

/// Bounds compile time, stack depth, and the buffers that one kernel takes.
constexpr int max_size = 192;
/// Below this much memory, fusion ignores what an expression keeps alive or would take to store.
constexpr double modest_bytes = 256.0 * 1024 * 1024;
/// An expression may keep this many arrays as large as its largest alive.
constexpr double max_held_arrays = 8;
/// In a trace, arrays this small are computed by the kernel itself, where they can live in registers.
constexpr std::int64_t small_count = 64;
constexpr int max_work = 1'000'000;

bool is_small(const Extents& shape) { return is_known(shape) && count_of(shape).known() <= small_count; }

void add_inputs(Expression& expression) {
  for (const NodePtr& input : expression.inputs) {
    const auto [lazy, buffer] = input->state();
    expression.size += lazy ? lazy->size : 1;
    expression.linear = expression.linear && is_linear(*input);
    if (lazy) {
      expression.work = std::min(expression.work + lazy->work, max_work);
      expression.reads_memory = expression.reads_memory || lazy->reads_memory;
      expression.held_bytes += lazy->held_bytes;
    } else if (buffer) {
      expression.reads_memory = true;
      expression.held_bytes += static_cast<double>(buffer->bytes());
    }
  }
}

/// An expression's `size` and `held_bytes` count a shared input once for each use. This counts them exactly.
class ExactSize {
 public:
  explicit ExactSize(const Expression& expression) {
    Seen seen;
    visit_inputs(expression, seen);
  }

  [[nodiscard]] bool too_large() const {
    return size > max_size || held_bytes > std::max(modest_bytes, max_held_arrays * largest_);
  }

  int size = 1;
  double held_bytes = 0;

 private:
  using Seen = std::unordered_set<const Node*>;

  void visit_inputs(const Expression& expression, Seen& seen) {
    for (const NodePtr& input : expression.inputs) {
      Seen elsewhere;
      visit(*input, expression.pointwise ? seen : elsewhere);
    }
  }

  void visit(const Node& node, Seen& seen) {
    if (size > max_size || !seen.insert(&node).second) return;
    ++size;
    const auto [expression, buffer] = node.state();
    if (expression) {
      visit_inputs(*expression, seen);
    } else if (buffer && buffers_.insert(buffer.get()).second) {
      held_bytes += static_cast<double>(buffer->bytes());
      largest_ = std::max(largest_, static_cast<double>(buffer->bytes()));
    }
  }

  std::unordered_set<const runtime::Buffer*> buffers_;
  double largest_ = 0;
};

/// Whether an expression passes the limits. If its estimates do, they are first replaced by exact counts.
bool too_large(Expression& expression) {
  if (expression.size <= max_size && expression.held_bytes <= modest_bytes) return false;
  const ExactSize exact(expression);
  expression.size = exact.size;
  expression.held_bytes = exact.held_bytes;
  return exact.too_large();
}

/// Stores inputs, the largest expression first, until the rest fits.
void shrink(Expression& expression) {
  std::vector<std::pair<int, NodePtr>> inputs;
  for (const NodePtr& input : expression.inputs) {
    if (const auto lazy = input->state().expression) inputs.emplace_back(-lazy->size, input);
  }
  std::ranges::stable_sort(inputs, {}, &std::pair<int, NodePtr>::first);
  for (const auto& entry : inputs) {
    evaluate(entry.second);
    if (!too_large(expression)) return;
  }
}

bool reaches(const Node& node, const Node& input_node, std::unordered_set<const Node*>& seen) {
  if (&node == &input_node) return true;
  const auto expression = node.state().expression;
  return expression && seen.insert(&node).second &&
         std::ranges::any_of(expression->inputs,
                             [&](const NodePtr& input) { return reaches(*input, input_node, seen); });
}

}  // namespace

Array derive(DType type, Extents shape, Expression expression) {
  check_limits(shape);
  const auto depend_on = [&](std::uint64_t region) {
    check_in_scope(region);
    expression.traced = expression.traced || region != 0;
  };
  for (const NodePtr& input : expression.inputs) depend_on(input->region);
  for (const Extent& extent : shape) depend_on(extent.region());
  expression.site = Operation::current().site;
  expression.fast = fast_math();
  expression.in_experiment = Experiment::current() != nullptr;
  runtime::Context& device = common_device(expression.inputs);

  if (Trace::current() != nullptr) {
    if (is_single(shape)) {
      Trace& trace = Trace::active();
      Index index(shape, trace.integer(0));
      return make_value(type, trace.compute(expression, index), shape);
    }
    expression.traced = expression.traced || (expression.work > 0 && is_small(shape));
  }

  add_inputs(expression);
  const bool oversized = too_large(expression);
  if (oversized && !expression.traced) shrink(expression);

  auto node = std::make_shared<Node>(Node::Form::array, type, std::move(shape));
  node->device = &device;
  node->region = expression.traced ? current_region() : 0;
  const auto kept = std::make_shared<const Expression>(std::move(expression));
  node->set_state({kept, nullptr});
  if (node->region == 0) track_retention(node, *kept);
  return Array(oversized && node->region != 0 ? stage(node) : std::move(node));
}

void check_same_device(const runtime::Context& a, const runtime::Context& b) {
  if (&a == &b) return;
  reject(Code::device_mismatch,
         {.text = fmt::format("the arrays are on different devices, {} and {}", a.id(), b.id()),
          .remedy = Remedy::copy_to_device});
}

runtime::Context& common_device(std::span<const NodePtr> nodes) {
  runtime::Context* device = Trace::current() != nullptr ? &Trace::current()->device() : nullptr;
  runtime::Context* preferred = nullptr;
  for (const NodePtr& node : nodes) {
    if (node->form == Node::Form::literal) {
      preferred = preferred != nullptr ? preferred : node->device;
    } else if (device != nullptr) {
      check_same_device(*device, *node->device);
    } else {
      device = node->device;
    }
  }
  if (device != nullptr) return *device;
  return preferred != nullptr ? *preferred : runtime::current_context();
}

bool is_linear(const Node& node) {
  if (node.shape.size() <= 1 || is_single(node.shape)) return true;
  const auto expression = node.state().expression;
  return !expression || expression->linear;
}

bool is_cheap(const Expression& expression) {
  return expression.work <= (expression.reads_memory ? 0 : function_work - 1);
}

bool can_afford_storing(const Node& node, const Expression& expression) {
  const double bytes =
      static_cast<double>(count_of(node.shape).known()) * static_cast<double>(size_of(node.type));
  // A cast from uint8 to double takes eight times the memory of its input, and must be allowed.
  return bytes <= std::max(modest_bytes, 8 * expression.held_bytes);
}

bool worth_storing(const Node& node) {
  const auto expression = node.state().expression;
  if (!expression || is_cheap(*expression)) return false;
  if (node.region == 0) return can_afford_storing(node, *expression);
  return is_small(node.shape) || expression->work >= function_work;
}

NodePtr for_reuse(const NodePtr& node) { return worth_storing(*node) ? stage(node) : node; }

bool depends_on(const Node& node, const Node& input_node) {
  std::unordered_set<const Node*> seen;
  return reaches(node, input_node, seen);
}

}  // namespace weft::detail

#include "array/fusion.h"

#include <algorithm>
#include <unordered_set>

#include "array/cuts.h"
#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/retention.h"
#include "array/reuse.h"
#include "array/trace.h"
#include "platform/fork.h"
#include "runtime/context.h"
#include "support/recycling.h"
#include "support/thread_context.h"
#include "weft/error_fields.h"

namespace weft::detail {
namespace {

/// Below this much memory, fusion ignores what an expression would take to store.
constexpr double modest_bytes = 256.0 * 1024 * 1024;
/// In a trace, arrays this small are computed by the kernel itself, where they can live in registers.
constexpr std::int64_t small_count = 64;

bool is_small(const Extents& shape) { return is_known(shape) && count_of(shape).known() <= small_count; }

/// Takes an expression's operations and loads from a budget, and returns whether it lasted.
bool fits_budget(const Expression& expression, int& budget, bool may_view_work) {
  budget -= expression.own_work;
  return budget >= 0 && std::ranges::all_of(expression.inputs, [&](const NodePtr& input) {
           const auto& [lazy, buffer] = input->locked_state();
           if (!lazy) return !buffer || --budget >= 0;
           const bool reads_once =
               expression.keeps_position() || (may_view_work && expression.access == Access::picks);
           return (reads_once || is_cheap(*lazy)) && fits_budget(*lazy, budget, may_view_work);
         });
}

/// Notes how a new node reads its lazy inputs. Returns those that would now be computed at two places, as `u`
/// would in `u(2:end) - u(1:end - 1)` and in `u + circshift(u, 1)`, and that cost too much for that.
Nodes note_reads(const Node& node, const Expression& expression) {
  Nodes read_twice;
  if (expression.access != Access::pointwise && expression.access != Access::picks &&
      expression.access != Access::view)
    return read_twice;
  for (const NodePtr& given : expression.inputs) {
    const NodePtr* input = &given;
    const Expression* lazy = given->locked_state().expression.get();
    while (lazy != nullptr && lazy->access == Access::reshape) {
      input = &lazy->inputs.front();
      lazy = (*input)->locked_state().expression.get();
    }
    if (lazy == nullptr) continue;
    Usage& usage = (*input)->usage;
    bool is_second = usage.is_widely_viewed;
    if (expression.access == Access::pointwise ||
        (expression.access == Access::picks && &given != &expression.inputs.front())) {
      usage.is_read = true;
    } else {
      const bool is_wide = 4 * count_of(node.shape).known() >= count_of(given->shape).known();
      is_second = std::exchange(usage.is_viewed, true) || (is_wide && usage.is_read);
      usage.is_widely_viewed = usage.is_widely_viewed || is_wide;
    }
    if (is_second && worth_storing(**input, *lazy) && !is_shallow(**input, *lazy))
      read_twice.push_back(*input);
  }
  return read_twice;
}

bool reaches(const Node& node, const Node& input_node, std::unordered_set<const Node*>& seen) {
  if (&node == &input_node) return true;
  const auto expression = node.state().expression;
  return expression && seen.insert(&node).second &&
         std::ranges::any_of(expression->inputs,
                             [&](const NodePtr& input) { return reaches(*input, input_node, seen); });
}

}  // namespace

NodePtr derive_node(DType type, Extents shape, Expression&& given) {
  const ThreadContext& thread = thread_context;
  check_limits(shape);
  const auto depend_on = [&](std::uint64_t region) {
    if (region == 0) return;
    check_in_scope(region);
    given.traced = true;
  };
  for (const NodePtr& input : given.inputs) depend_on(input->region);
  for (const Extent& extent : shape) depend_on(extent.region());
  given.site = Operation::current().site;
  given.fast = thread.fast_math;
  given.in_experiment = thread.experiment != nullptr;
  runtime::Context& device = common_device(given.inputs);

  if (thread.trace != nullptr) {
    if (is_single(shape)) {
      Trace& trace = Trace::active();
      Index index(shape, trace.integer(0));
      return make_value(type, trace.compute(given, index), shape).node();
    }
    given.traced = given.traced || (given.work > 0 && is_small(shape));
  }

  auto node = make_recycled<Node>(Node::Form::array, type, std::move(shape));
  node->device = &device;
  node->region = given.traced ? current_region() : 0;
  auto made = make_recycled<Expression>(std::move(given));
  Expression& expression = *made;
  Node::State state{std::move(made), nullptr};

  auto lock = platform::lock_state();
  if (Nodes read_twice = thread.trace == nullptr ? note_reads(*node, expression) : Nodes{};
      !read_twice.empty()) {
    lock.unlock();
    for (const NodePtr& input : Nodes(std::move(read_twice))) evaluate(input);
    lock.lock();
  }
  describe_ancestry(*node, expression);
  bool oversized = estimate_size(*node, expression);
  if (oversized) {
    lock.unlock();
    oversized = cut_to_size(*node, expression);
    lock.lock();
  }
  const double retained = node->region == 0 ? retained_bytes(*node, expression) : 0;
  node->swap_locked_state(state);
  lock.unlock();
  if (retained > 0) track_retention(node, retained);
  return oversized ? stage(node) : node;
}

void redefine(const NodePtr& node, Expression&& given) {
  auto made = make_recycled<Expression>(std::move(given));
  Expression& expression = *made;
  Node::State state{std::move(made), nullptr};
  auto lock = platform::lock_state();
  (void)estimate_size(*node, expression);
  const double retained = retained_bytes(*node, expression);
  node->swap_locked_state(state);
  lock.unlock();
  if (retained > 0) track_retention(node, retained);
}

void check_same_device(const runtime::Context& a, const runtime::Context& b) {
  if (&a == &b) return;
  reject(Code::device_mismatch,
         {.text = fmt::format("the arrays are on different devices, {} and {}", a.id(), b.id()),
          .remedy = Remedy::copy_to_device});
}

runtime::Context& common_device(std::span<const NodePtr> nodes) {
  const Trace* const trace = thread_context.trace;
  runtime::Context* device = trace != nullptr ? &trace->device() : nullptr;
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

bool is_shallow(const Node& node, const Expression& expression) {
  // An array that does not fit a core's caches takes longer to write and read than many operations do.
  constexpr double cached_bytes = 256 * 1024;
  const bool is_large = bytes_of(node) >= cached_bytes;
  int budget = is_large ? 16 : 6;
  return fits_budget(expression, budget, is_large);
}

bool is_trivial(const Node& node, const Expression& expression) {
  constexpr int most_steps = 4;
  // Storing a small array costs nothing, and settles a loop on its kernels sooner.
  constexpr double small_bytes = 4096;
  if (bytes_of(node) < small_bytes) return false;
  const Expression* step = &expression;
  for (int k = 0; k < most_steps && step->keeps_position() && step->own_work <= arithmetic_work; ++k) {
    const auto is_array = [](const NodePtr& input) { return input->form == Node::Form::array; };
    if (std::ranges::count_if(step->inputs, is_array) != 1) return false;
    const Node& input = **std::ranges::find_if(step->inputs, is_array);
    // If the same operation made its input, it is a variable of a loop, and would grow with each turn.
    if (input.usage.ancestry[0] == node.usage.ancestry[0]) return false;
    step = input.locked_state().expression.get();
    if (step == nullptr) return size_of(input.type) <= size_of(node.type);
  }
  return false;
}

bool can_afford_storing(const Node& node, const Expression& expression) {
  // A cast from uint8 to double takes eight times the memory of its input, and must be allowed.
  return bytes_of(node) <= std::max(modest_bytes, 8 * expression.held_bytes);
}

bool worth_storing(const Node& node, const Expression& expression) {
  if (is_cheap(expression)) return false;
  if (node.region != 0) return is_small(node.shape) || expression.work >= function_work;
  // The differences of all pairs of points, say, come out of the cache faster than they would out of memory.
  constexpr double broadcast = 16;
  if (expression.work < function_work && broadcast * expression.held_bytes <= bytes_of(node)) return false;
  return can_afford_storing(node, expression);
}

bool worth_storing(const Node& node) {
  const auto expression = node.state().expression;
  return expression && worth_storing(node, *expression);
}

NodePtr for_reuse(const NodePtr& node) { return worth_storing(*node) ? stage(node) : node; }

bool depends_on(const Node& node, const Node& input_node) {
  std::unordered_set<const Node*> seen;
  return reaches(node, input_node, seen);
}

}  // namespace weft::detail

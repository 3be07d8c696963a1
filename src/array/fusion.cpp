#include "array/fusion.h"

#include <algorithm>
#include <unordered_set>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/pins.h"
#include "array/trace.h"
#include "runtime/context.h"

namespace weft::detail {
namespace {

/// Bounds compile time, stack depth, and the buffers that one kernel takes.
constexpr int max_size = 192;
/// Memory that is not worth a decision.
constexpr double modest_bytes = 256.0 * 1024 * 1024;
/// An expression may keep this many arrays as large as its largest alive.
constexpr double max_held_arrays = 8;
/// In a trace, arrays this small are computed by the kernel itself, where they can live in registers.
constexpr std::int64_t small_count = 64;
constexpr int max_work = 1'000'000;

bool is_small(const Extents& shape) { return is_known(shape) && count_of(shape).known() <= small_count; }

void add_inputs(Recipe& recipe) {
  for (const NodePtr& input : recipe.inputs) {
    const auto [lazy, buffer] = input->state();
    recipe.size += lazy ? lazy->size : 1;
    recipe.linear = recipe.linear && is_linear(*input);
    if (lazy) {
      recipe.work = std::min(recipe.work + lazy->work, max_work);
      recipe.reads_memory = recipe.reads_memory || lazy->reads_memory;
      recipe.held_bytes += lazy->held_bytes;
    } else if (buffer) {
      recipe.reads_memory = true;
      recipe.held_bytes += static_cast<double>(buffer->bytes());
    }
  }
}

/// The exact figures that Recipe's bounds overestimate by counting shared inputs again.
class Census {
 public:
  explicit Census(const Recipe& recipe) {
    Seen seen;
    visit_inputs(recipe, seen);
  }

  [[nodiscard]] bool too_large() const {
    return size > max_size || held_bytes > std::max(modest_bytes, max_held_arrays * largest_);
  }

  int size = 1;
  double held_bytes = 0;

 private:
  using Seen = std::unordered_set<const Node*>;

  void visit_inputs(const Recipe& recipe, Seen& seen) {
    for (const NodePtr& input : recipe.inputs) {
      Seen elsewhere;
      visit(*input, recipe.pointwise ? seen : elsewhere);
    }
  }

  void visit(const Node& node, Seen& seen) {
    if (size > max_size || !seen.insert(&node).second) return;
    ++size;
    const auto [recipe, buffer] = node.state();
    if (recipe) {
      visit_inputs(*recipe, seen);
    } else if (buffer && buffers_.insert(buffer.get()).second) {
      held_bytes += static_cast<double>(buffer->bytes());
      largest_ = std::max(largest_, static_cast<double>(buffer->bytes()));
    }
  }

  std::unordered_set<const runtime::Buffer*> buffers_;
  double largest_ = 0;
};

/// Tightens a recipe's bounds if they look too large, and says whether it really is.
bool too_large(Recipe& recipe) {
  if (recipe.size <= max_size && recipe.held_bytes <= modest_bytes) return false;
  const Census census(recipe);
  recipe.size = census.size;
  recipe.held_bytes = census.held_bytes;
  return census.too_large();
}

/// Stores inputs, the largest expression first, until the rest fits.
void shrink(Recipe& recipe) {
  std::vector<std::pair<int, NodePtr>> inputs;
  for (const NodePtr& input : recipe.inputs) {
    if (const auto lazy = input->state().recipe) inputs.emplace_back(-lazy->size, input);
  }
  std::ranges::stable_sort(inputs, {}, &std::pair<int, NodePtr>::first);
  for (const auto& entry : inputs) {
    evaluate(entry.second);
    if (!too_large(recipe)) return;
  }
}

bool reaches(const Node& node, const Node& part, std::unordered_set<const Node*>& seen) {
  if (&node == &part) return true;
  const auto recipe = node.state().recipe;
  return recipe && seen.insert(&node).second &&
         std::ranges::any_of(recipe->inputs,
                             [&](const NodePtr& input) { return reaches(*input, part, seen); });
}

}  // namespace

Array derive(DType type, Extents shape, Recipe recipe) {
  check_limits(shape);
  const auto depend_on = [&](std::uint64_t region) {
    check_in_scope(region);
    recipe.traced = recipe.traced || region != 0;
  };
  for (const NodePtr& input : recipe.inputs) depend_on(input->region);
  for (const Extent& extent : shape) depend_on(extent.region());
  recipe.site = Operation::current().site;
  recipe.fast = fast_math();
  recipe.in_experiment = Experiment::current() != nullptr;
  runtime::Context& device = common_device(recipe.inputs);

  if (Trace::current() != nullptr) {
    if (is_single(shape)) {
      Trace& trace = Trace::active();
      Index index(shape, trace.integer(0));
      return make_value(type, trace.compute(recipe, index), shape);
    }
    recipe.traced = recipe.traced || (recipe.work > 0 && is_small(shape));
  }

  add_inputs(recipe);
  const bool oversized = too_large(recipe);
  if (oversized && !recipe.traced) shrink(recipe);

  auto node = std::make_shared<Node>(Node::Form::array, type, std::move(shape));
  node->device = &device;
  node->region = recipe.traced ? current_region() : 0;
  const auto kept = std::make_shared<const Recipe>(std::move(recipe));
  node->set_state({kept, nullptr});
  if (node->region == 0) watch_for_pinning(node, *kept);
  return Array(oversized && node->region != 0 ? stage(node) : std::move(node));
}

void check_same_device(const runtime::Context& a, const runtime::Context& b) {
  if (&a == &b) return;
  reject(Code::device_mismatch, "the arrays are on different devices, {} and {}; copy one with a.to(device)",
         a.id(), b.id());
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
  const auto recipe = node.state().recipe;
  return !recipe || recipe->linear;
}

bool is_cheap(const Recipe& recipe) { return recipe.work <= (recipe.reads_memory ? 0 : function_work - 1); }

bool can_afford_storing(const Node& node, const Recipe& recipe) {
  const double bytes =
      static_cast<double>(count_of(node.shape).known()) * static_cast<double>(size_of(node.type));
  // Eight bytes for one is the widest that a cast of a real array can be.
  return bytes <= std::max(modest_bytes, 8 * recipe.held_bytes);
}

bool worth_storing(const Node& node) {
  const auto recipe = node.state().recipe;
  if (!recipe || is_cheap(*recipe)) return false;
  if (node.region == 0) return can_afford_storing(node, *recipe);
  return is_small(node.shape) || recipe->work >= function_work;
}

NodePtr for_reuse(const NodePtr& node) { return worth_storing(*node) ? stage(node) : node; }

bool depends_on(const Node& node, const Node& part) {
  std::unordered_set<const Node*> seen;
  return reaches(node, part, seen);
}

}  // namespace weft::detail

#include "array/retention.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "platform/fork.h"
#include "weft/counters.h"

namespace weft::detail {
namespace {

/// A node is a retainer if it keeps this many times its own size alive.
constexpr double disproportion = 4;
/// Retaining less than this is no worse than the size of a node itself.
constexpr double least_held_bytes = 4096;
/// In a loop of small steps, a launch costs more than the memory that it would free.
constexpr std::int64_t least_grace_bytes = 1 << 20;
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

/// Time is counted in bytes allocated.
struct Retainer {
  std::int64_t due;
  std::int64_t grace;
  std::weak_ptr<Node> node;
};

/// Guarded by platform::lock_state.
struct Queue {
  experimental::Counters clock;
  /// A heap, with the earliest on top.
  std::vector<Retainer> retainers;
  std::size_t next_pruning = 0;
  std::atomic<std::int64_t> earliest = never;

  void note_earliest() { earliest = retainers.empty() ? never : retainers.front().due; }
};

Queue& queue() {
  static auto* const instance = new Queue;
  return *instance;
}

double held_by(const Node& node, std::unordered_set<const Node*>& seen) {
  if (!seen.insert(&node).second) return 0;
  const auto [expression, buffer] = node.state();
  if (buffer) return static_cast<double>(buffer->bytes());
  double bytes = 0;
  for (std::size_t k = 0; expression && k < expression->inputs.size(); ++k)
    bytes += held_by(*expression->inputs[k], seen);
  return bytes;
}

void enqueue(const NodePtr& node, std::int64_t now, std::int64_t grace) {
  Queue& waiting = queue();
  const auto lock = platform::lock_state();
  if (waiting.retainers.size() >= waiting.next_pruning) {
    std::erase_if(waiting.retainers, [](const Retainer& retainer) { return retainer.node.expired(); });
    std::ranges::make_heap(waiting.retainers, std::greater(), &Retainer::due);
    waiting.next_pruning = 2 * waiting.retainers.size() + 64;
  }
  waiting.retainers.push_back({now + grace, grace, node});
  std::ranges::push_heap(waiting.retainers, std::greater(), &Retainer::due);
  waiting.note_earliest();
}

std::vector<Retainer> take_due(std::int64_t time) {
  Queue& waiting = queue();
  std::vector<Retainer> due;
  const auto lock = platform::lock_state();
  while (!waiting.retainers.empty() && waiting.retainers.front().due <= time) {
    std::ranges::pop_heap(waiting.retainers, std::greater(), &Retainer::due);
    due.push_back(std::move(waiting.retainers.back()));
    waiting.retainers.pop_back();
  }
  waiting.note_earliest();
  return due;
}

void store_until(std::int64_t time, std::int64_t now, std::span<const NodePtr> coming = {}) {
  // An audit would count these kernels among its function's.
  if (queue().earliest > time || Experiment::current() != nullptr) return;
  const Untraced untraced;
  for (const Retainer& retainer : take_due(time)) {
    const NodePtr node = retainer.node.lock();
    if (!node || node->state().buffer) continue;
    std::unordered_set<const Node*> seen;
    const bool waits =
        std::ranges::any_of(coming, [&](const NodePtr& other) { return depends_on(*node, *other); });
    if (!waits && held_by(*node, seen) >= disproportion * bytes_of(*node)) {
      evaluate(node);
    } else {
      // It retains little now, but that changes if a lazy input is stored later, so look again.
      enqueue(node, now, std::min(2 * retainer.grace, ir::max_elements));
    }
  }
}

}  // namespace

double retained_bytes(const Node& node, const Expression& expression) {
  // Whatever such a node retains, it does through an input, which has a grace period of its own.
  if (expression.keeps_position()) return 0;
  // A mask made from four arrays of doubles retains 32 times its size without being a slice. So unless an
  // input has far more elements, only a much larger ratio counts.
  constexpr double usual_excess = 8;
  double held =
      expression.held_bytes > disproportion * usual_excess * bytes_of(node) ? expression.held_bytes : 0;
  const auto count = [](const Node& a) { return bytes_of(a) / static_cast<double>(size_of(a.type)); };
  for (const NodePtr& input : expression.inputs) {
    if (count(*input) >= disproportion * count(node))
      held = std::max({held, bytes_of(*input), expression.held_bytes});
  }
  return held < least_held_bytes ? 0 : held;
}

void track_retention(const NodePtr& node, double held) {
  const std::int64_t now = queue().clock.allocated_bytes();
  store_until(now, now);
  enqueue(node, now, std::max(static_cast<std::int64_t>(held / 2), least_grace_bytes));
}

void store_due_retainers(std::int64_t coming_bytes, std::span<const NodePtr> coming) {
  if (queue().earliest == never) return;
  const std::int64_t now = queue().clock.allocated_bytes();
  store_until(now + coming_bytes, now, coming);
}

void store_all_retainers() { store_until(never - 1, queue().clock.allocated_bytes()); }

}  // namespace weft::detail

#include "array/pins.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/trace.h"
#include "platform/fork.h"
#include "weft/counters.h"

namespace weft::detail {
namespace {

/// A node is a pin if it holds this many times its own size.
constexpr double disproportion = 4;
/// Less than this is not much beside a node's own cost.
constexpr double least_held_bytes = 4096;
/// In a loop of small steps, a launch costs more than the memory that it would free.
constexpr std::int64_t least_grace_bytes = 1 << 20;
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

/// Time is counted in bytes allocated.
struct Pin {
  std::int64_t due;
  std::int64_t grace;
  std::weak_ptr<Node> node;
};

/// The runtime's lock guards it.
struct Watch {
  experimental::Counters clock;
  /// A heap, with the earliest on top.
  std::vector<Pin> pins;
  std::size_t next_pruning = 0;
  std::atomic<std::int64_t> earliest = never;

  void note_earliest() { earliest = pins.empty() ? never : pins.front().due; }
};

Watch& watch() {
  static auto* const instance = new Watch;
  return *instance;
}

double bytes_of(const Node& node) {
  return static_cast<double>(count_of(node.shape).known()) * static_cast<double>(size_of(node.type));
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

void enlist(const NodePtr& node, std::int64_t now, std::int64_t grace) {
  Watch& w = watch();
  const auto lock = platform::lock_state();
  if (w.pins.size() >= w.next_pruning) {
    std::erase_if(w.pins, [](const Pin& pin) { return pin.node.expired(); });
    std::ranges::make_heap(w.pins, std::greater(), &Pin::due);
    w.next_pruning = 2 * w.pins.size() + 64;
  }
  w.pins.push_back({now + grace, grace, node});
  std::ranges::push_heap(w.pins, std::greater(), &Pin::due);
  w.note_earliest();
}

std::vector<Pin> take_due(std::int64_t time) {
  Watch& w = watch();
  std::vector<Pin> due;
  const auto lock = platform::lock_state();
  while (!w.pins.empty() && w.pins.front().due <= time) {
    std::ranges::pop_heap(w.pins, std::greater(), &Pin::due);
    due.push_back(std::move(w.pins.back()));
    w.pins.pop_back();
  }
  w.note_earliest();
  return due;
}

void release_until(std::int64_t time, std::int64_t now) {
  // An audit would count these kernels among its function's.
  if (watch().earliest > time || Experiment::current() != nullptr) return;
  const Untraced untraced;
  for (const Pin& pin : take_due(time)) {
    const NodePtr node = pin.node.lock();
    if (!node || node->state().buffer) continue;
    std::unordered_set<const Node*> seen;
    if (held_by(*node, seen) >= disproportion * bytes_of(*node)) {
      evaluate(node);
    } else {
      // What it reads may yet be stored.
      enlist(node, now, std::min(2 * pin.grace, ir::max_elements));
    }
  }
}

}  // namespace

void watch_for_pinning(const NodePtr& node, const Expression& expression) {
  // Wide inputs and several of them make a node small beside what it holds, but no slice of anything.
  constexpr double usual_excess = 8;
  const std::int64_t count = count_of(node->shape).known();
  double held =
      expression.held_bytes > disproportion * usual_excess * bytes_of(*node) ? expression.held_bytes : 0;
  for (const NodePtr& input : expression.inputs) {
    if (static_cast<double>(count_of(input->shape).known()) >= disproportion * static_cast<double>(count))
      held = std::max({held, bytes_of(*input), expression.held_bytes});
  }
  if (held < least_held_bytes) return;
  const std::int64_t now = watch().clock.allocated_bytes();
  release_until(now, now);
  enlist(node, now, std::max(static_cast<std::int64_t>(held / 2), least_grace_bytes));
}

void release_pins(std::int64_t coming_bytes) {
  if (watch().earliest == never) return;
  const std::int64_t now = watch().clock.allocated_bytes();
  release_until(now + coming_bytes, now);
}

void release_all_pins() { release_until(never - 1, watch().clock.allocated_bytes()); }

}  // namespace weft::detail

#include "array/graph.h"

#include <thread>

#include "platform/fork.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

/// Guarded by platform::lock_state.
std::uint64_t walks = 0;

/// `walk` stands for the index at which the expression is read.
void count_inputs(const Expression& expression, std::uint64_t walk, int limit, int& count) {
  for (const NodePtr& input : expression.inputs) {
    const std::uint64_t index = expression.access == Access::pointwise ? walk : ++walks;
    if (count > limit || std::exchange(input->usage.walk, index) == index) continue;
    ++count;
    if (const auto& lazy = input->locked_state().expression) count_inputs(*lazy, index, limit, count);
  }
}

}  // namespace

Graph::Graph(std::span<const NodePtr> roots) : lock_(platform::lock_state()) {
  for (;;) {
    walk_ = ++walks;
    if (std::ranges::all_of(roots, [this](const NodePtr& root) { return visit(root); })) return;
    vertices_.clear();
    lock_.unlock();
    std::this_thread::yield();
    lock_.lock();
  }
}

bool Graph::visit(const NodePtr& node) {
  Usage& usage = node->usage;
  if (usage.walk == walk_) {
    ++vertices_[usage.vertex].references;
    return true;
  }
  if (usage.writer != nullptr && usage.writer != &thread_context) return false;
  const auto before = static_cast<std::uint32_t>(vertices_.size());
  const Expression* const expression = node->locked_state().expression.get();
  if (expression != nullptr) {
    for (const NodePtr& input : expression->inputs) {
      if (!visit(input)) return false;
    }
  }
  usage.walk = walk_;
  usage.vertex = static_cast<std::uint32_t>(vertices_.size());
  vertices_.push_back({&node, expression, 1, usage.vertex - before});
  return true;
}

int count_emitted(const Expression& expression, int limit) {
  int count = 1;
  count_inputs(expression, ++walks, limit, count);
  return count;
}

}  // namespace weft::detail

// The nodes that some arrays are computed from, as a list.
#pragma once
#include <mutex>
#include <span>

#include "array/node.h"

namespace weft::detail {

/// It holds platform::lock_state while it lives, so no node is evaluated meanwhile. Nothing that takes that
/// lock may be called, and that includes dropping the last reference to a node or a buffer.
class Graph {
 public:
  struct Vertex {
    const NodePtr* node;
    /// Null for a literal or a stored array.
    const Expression* expression;
    /// How many inputs of other vertices, and how many roots, refer to it.
    int references;
    /// How many vertices were first met on the way down from it.
    std::uint32_t below;

    [[nodiscard]] Node* operator->() const { return node->get(); }
    [[nodiscard]] const runtime::BufferPtr& buffer() const { return (*node)->locked_state().buffer; }
    /// Whether a variable, a temporary or another lazy array also holds it.
    [[nodiscard]] bool is_held_outside() const { return node->use_count() > references; }
  };

  /// The roots must outlive it. Each must be a reference of its own, which counts as the graph's.
  explicit Graph(std::span<const NodePtr> roots);

  /// Each comes after its inputs.
  [[nodiscard]] std::span<const Vertex> vertices() const { return vertices_; }
  [[nodiscard]] bool contains(const Node& node) const { return node.usage.walk == walk_; }
  /// The position of a node that it contains.
  [[nodiscard]] static std::size_t number_of(const NodePtr& node) { return node->usage.vertex; }

 private:
  /// Returns false if it meets a node that another thread is about to redefine.
  bool visit(const NodePtr& node);

  std::unique_lock<std::mutex> lock_;
  std::uint64_t walk_ = 0;
  SmallVector<Vertex, 256> vertices_;
};

/// How many nodes a kernel emits for one element of an expression, counted no further than just past `limit`.
/// A node that is read at several places counts for each. The caller holds platform::lock_state.
[[nodiscard]] int count_emitted(const Expression& expression, int limit);

}  // namespace weft::detail

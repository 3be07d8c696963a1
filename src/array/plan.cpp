#include "array/plan.h"

#include <limits>

#include "array/fusion.h"
#include "array/graph.h"
#include "array/lowering.h"
#include "array/reuse.h"

namespace weft::detail {
namespace {

/// What the paths from the roots say of a vertex.
struct Paths {
  bool is_result = false;
  /// The kernel computes it: some path passes no array that is stored earlier.
  bool is_needed = false;
  /// Some path reads it at another position than the element's own.
  bool is_displaced = false;
  /// It can still be reached after the launch, so a stored copy could be of use.
  bool is_wanted = false;
  /// Some path passes only arrays that no kernel has computed, so it is not needed just to repeat old work.
  bool is_fresh = false;
  /// About how many of its elements they compute.
  float elements = 0;
};

/// Whether the kernel computes so little of a node that doing so again costs nothing, as for the one term
/// that a mean inspects. A loop that keeps coming back is better served by a stored copy.
bool is_glanced_at(Node& node, const Paths& paths) {
  constexpr float small_part = 16;
  constexpr int few_times = 4;
  if (small_part * paths.elements > static_cast<float>(count_of(node.shape).known())) return false;
  if (node.peeks >= few_times) return false;
  ++node.peeks;
  return true;
}

/// For a graph that is far larger than was estimated: its largest part that fits one kernel.
const NodePtr* oversized_part(std::span<const Graph::Vertex> vertices) {
  if (vertices.size() <= 2 * std::size_t{max_fused_nodes}) return nullptr;
  const Graph::Vertex& part =
      *std::ranges::max_element(vertices.first(max_fused_nodes), {}, &Graph::Vertex::below);
  return part.expression != nullptr && !part.buffer() ? part.node : nullptr;
}

}  // namespace

void plan_stores(const Graph& graph, std::span<const NodePtr> roots, std::span<const Use> uses, Reason reason,
                 std::uint64_t occasion, StorePlan& plan) {
  const std::span vertices = graph.vertices();
  if (const NodePtr* part = oversized_part(vertices)) return plan.earlier.push_back({*part});
  if (reason == Reason::inspection) return;

  SmallVector<Paths, 256> all(vertices.size());
  for (std::size_t k = 0; k < roots.size(); ++k) {
    Paths& paths = all[Graph::number_of(roots[k])];
    paths.is_needed = paths.is_fresh = true;
    paths.elements += static_cast<float>(count_of(roots[k]->shape).known());
    paths.is_result |= uses[k] == Use::result;
    paths.is_displaced |= uses[k] == Use::anywhere;
  }
  const bool learns = occasion != 0 && reason != Reason::cut;
  for (std::size_t v = vertices.size(); v-- > 0;) {
    const Graph::Vertex& vertex = vertices[v];
    const Paths paths = all[v];
    if (vertex.expression == nullptr || !paths.is_needed) continue;
    Node& node = **vertex.node;
    const bool is_repeated = node.fused_into != 0;
    const bool is_wanted = paths.is_wanted || vertex.is_held_outside();
    bool stores = paths.is_result && !vertex.buffer();
    Chance chance = 0;
    if (stores) {
      if (learns && worth_storing(node, *vertex.expression)) learn_reuse(node.usage.missed);
    } else if (is_repeated && paths.is_fresh) {
      const bool pays =
          worth_storing(node, *vertex.expression) &&
          !(is_wanted ? is_trivial(node, *vertex.expression) : is_shallow(node, *vertex.expression)) &&
          !is_glanced_at(node, paths);
      if (learns && pays) learn_reuse(node.usage.missed);
      stores = pays && is_wanted;
    } else if (reason == Reason::cut) {
      stores = vertex.is_held_outside() && worth_storing(node, *vertex.expression);
    } else if (is_wanted && occasion != 0 && predicts_reuse(chance_of(node, occasion))) {
      chance = chance_of(node, occasion);
      stores = worth_storing(node, *vertex.expression);
    }

    if (stores && paths.is_displaced) {
      plan.earlier.push_back({*vertex.node, chance});
      continue;
    }
    if (stores) plan.outputs.push_back({*vertex.node, chance});
    const bool may_loop = !vertex.expression->keeps_position() && vertex.expression->own_work > 0;
    for (const NodePtr& input : vertex.expression->inputs) {
      Paths& below = all[Graph::number_of(input)];
      below.is_needed = true;
      below.elements += may_loop ? std::numeric_limits<float>::infinity() : paths.elements;
      below.is_displaced |= paths.is_displaced || !vertex.expression->keeps_position();
      below.is_wanted |= is_wanted && !stores;
      below.is_fresh |= paths.is_fresh && !is_repeated;
    }
  }
}

void find_companions(const Graph& graph, const runtime::Context& device, const Extents& shape,
                     std::uint64_t occasion, SmallVector<Store, 4>& found) {
  // About as many nodes as the rest of a time step has.
  constexpr int recent = 96;
  constexpr std::size_t most = 8;
  std::uint64_t sources = 0;
  for (const Graph::Vertex& vertex : graph.vertices()) {
    if (vertex.expression == nullptr) sources |= vertex->usage.sources;
  }
  int seen = 0;
  for (Node* node = Node::newest_pending(); node != nullptr && seen < recent && found.size() < most;
       node = node->older_pending()) {
    if (graph.contains(*node)) continue;
    ++seen;
    // Only arrays that read some of the same memory gain from one kernel.
    if ((node->usage.sources & sources) == 0 || node->device != &device || !same(node->shape, shape))
      continue;
    const Chance chance = chance_of(*node, occasion);
    if (predicts_reuse(chance)) {
      if (NodePtr alive = node->weak_from_this().lock()) found.push_back({std::move(alive), chance});
    } else if (node->usage.missed == 0) {
      node->usage.missed = chance;
    }
  }
}

void note_launch(const Graph& graph, std::uint64_t occasion) {
  const std::uint64_t serial = next_kernel_serial();
  for (const Graph::Vertex& vertex : graph.vertices()) {
    Node& node = **vertex.node;
    node.usage.on_trial = 0;
    if (vertex.expression == nullptr) continue;
    if (node.fused_into == 0) node.usage.missed = occasion != 0 ? chance_of(node, occasion) : 0;
    node.fused_into.store(serial, std::memory_order_relaxed);
  }
}

}  // namespace weft::detail

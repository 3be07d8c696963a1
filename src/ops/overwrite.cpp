#include "ops/overwrite.h"

#include <algorithm>
#include <numeric>

#include "array/fusion.h"
#include "array/graph.h"
#include "platform/fork.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

/// Only one node has a writer at a time, since two writers could each come to wait for the other's node.
/// Guarded by platform::lock_state.
bool has_writer = false;

/// The positions that a pick takes along an axis of this extent. With a list, the others are 0.
struct Progression {
  std::int64_t extent;
  std::int64_t first;
  std::int64_t step;
  std::int64_t count;
  const Node* list;

  [[nodiscard]] std::int64_t last() const { return first + (count - 1) * step; }
  friend bool operator==(const Progression&, const Progression&) = default;
};
using Footprint = SmallVector<Progression, 4>;

/// Axes of extent 1 are left out, so that the two ways to subscript a vector compare equal.
Footprint footprint_of(const Extents& whole, std::span<const Extent> numbers,
                       std::span<const NodePtr> lists) {
  Footprint footprint;
  const NodePtr* list = lists.data();
  for (std::size_t k = 0; 3 * k < numbers.size(); ++k) {
    const std::int64_t extent = (numbers.size() == 3 ? count_of(whole) : whole[k]).known();
    const std::int64_t count = numbers[3 * k + 2].known();
    if (stands_for_list(numbers[3 * k + 1])) {
      footprint.push_back({extent, 0, 0, 0, (list++)->get()});
    } else if (extent != 1) {
      footprint.push_back(
          {extent, numbers[3 * k].known(), count == 1 ? 1 : numbers[3 * k + 1].known(), count, nullptr});
    }
  }
  return footprint;
}

bool are_apart(const Progression& a, const Progression& b) {
  if (a.list != nullptr || b.list != nullptr) return false;
  const bool outside = std::max(a.first, a.last()) < std::min(b.first, b.last()) ||
                       std::max(b.first, b.last()) < std::min(a.first, a.last());
  // Such as the odd and the even points of a red-black sweep.
  const std::int64_t period = std::gcd(a.count == 1 ? 0 : a.step, b.count == 1 ? 0 : b.step);
  return outside || (period != 0 && (a.first - b.first) % period != 0);
}

bool are_apart(const Footprint& a, const Footprint& b) {
  if (!std::ranges::equal(a, b, {}, &Progression::extent, &Progression::extent)) return false;
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (are_apart(a[k], b[k])) return true;
  }
  return false;
}

bool is_loop(const Graph::Vertex& vertex) {
  return vertex.expression != nullptr && vertex.expression->own_work >= loop_work;
}

/// The last of a chain of lazy reshapes. Those above it stay right if it does.
const NodePtr& beneath_reshapes(const NodePtr& node) {
  const auto& lazy = node->locked_state().expression;
  return lazy && lazy->access == Access::reshape ? beneath_reshapes(lazy->inputs.front()) : node;
}

/// The graph's roots are the value and then the lists of the picks.
class Analysis {
 public:
  Analysis(const Graph& graph, const NodePtr& target, const Picks& picks, std::span<const NodePtr> roots)
      : vertices_(graph.vertices()), reads_(vertices_.size()), target_(target), picks_(picks), roots_(roots) {
    const runtime::BufferPtr& buffer = target->locked_state().buffer;
    long owners = graph.contains(*target) ? 0 : 1;
    is_sole_owner_ = graph.contains(*target) || target.use_count() == 1;
    for (std::size_t v = 0; v < vertices_.size(); ++v) {
      const Graph::Vertex& vertex = vertices_[v];
      if (vertex.buffer() == buffer) {
        // An `iota` that has been stored is still computed, but whoever holds it may ask for its buffer.
        ++owners;
        reads_[v] = true;
        is_sole_owner_ &= vertex.node->use_count() == vertex.references + (*vertex.node == target ? 1 : 0);
      } else if (vertex.expression != nullptr) {
        reads_[v] = std::ranges::any_of(vertex.expression->inputs,
                                        [&](const NodePtr& input) { return reads(input); });
      }
    }
    is_sole_owner_ &= buffer.use_count() == owners && buffer->is_writable();
  }

  [[nodiscard]] bool reads(const NodePtr& node) const { return reads_[Graph::number_of(node)]; }

  [[nodiscard]] bool allows_write() const {
    if (!is_sole_owner_ || std::ranges::any_of(vertices_, is_loop) ||
        std::ranges::any_of(roots_.subspan(1), [&](const NodePtr& list) { return reads(list); }))
      return false;
    return !reads(roots_.front()) || (can_redefine_value() && reads_safely());
  }

 private:
  [[nodiscard]] bool can_redefine_value() const {
    const Extents shape = shape_of(picks_);
    return std::ranges::all_of(picks_, &Pick::distinct) && !is_single(shape) &&
           same(count_of(roots_.front()->shape), count_of(shape));
  }

  [[nodiscard]] bool reads_safely() const {
    const Footprint written = footprint_of(target_->shape, numbers_of(picks_), roots_.subspan(1));
    const std::size_t value = Graph::number_of(beneath_reshapes(roots_.front()));
    const runtime::BufferPtr& buffer = target_->locked_state().buffer;
    if (vertices_[value].buffer()) return false;
    SmallVector<bool, 256> displaced(vertices_.size());
    for (std::size_t v = value + 1; v-- > 0;) {
      const Graph::Vertex& vertex = vertices_[v];
      if (!reads_[v] || vertex.buffer()) continue;
      const Expression& expression = *vertex.expression;
      // Another thread that is lowering a node holds its expression.
      if (vertex->locked_state().expression.use_count() > 1) return false;
      if (v != value && vertex.is_held_outside()) return false;
      for (const NodePtr& input : expression.inputs) {
        displaced[Graph::number_of(input)] |= displaced[v] || !expression.keeps_position();
        if (input->locked_state().buffer != buffer) continue;
        if (expression.access != Access::picks || &input != &expression.inputs.front()) return false;
        const Footprint read =
            footprint_of(input->shape, expression.numbers, std::span(expression.inputs).subspan(1));
        if (!are_apart(read, written) && (displaced[v] || !std::ranges::equal(read, written))) return false;
      }
    }
    return true;
  }

  std::span<const Graph::Vertex> vertices_;
  /// For each vertex, whether it reads the target's buffer.
  SmallVector<bool, 256> reads_;
  const NodePtr& target_;
  const Picks& picks_;
  std::span<const NodePtr> roots_;
  bool is_sole_owner_;
};

}  // namespace

bool has_loop(const NodePtr& node) { return std::ranges::any_of(Graph({&node, 1}).vertices(), is_loop); }

Overwrite::Overwrite(const NodePtr& target, const Picks& picks, const NodePtr& value) {
  Nodes roots{value};
  for (const Pick& pick : picks) {
    if (pick.list) roots.push_back(pick.list);
  }
  const Graph graph(roots);
  const Analysis analysis(graph, target, picks, roots);
  if (!analysis.allows_write()) return;
  if (analysis.reads(value) && std::exchange(has_writer, true)) return;
  buffer_ = target->locked_state().buffer;
  if (!analysis.reads(value)) return;
  reader_ = beneath_reshapes(value);
  reader_->usage.writer = &thread_context;
}

Overwrite::~Overwrite() {
  if (!reader_) return;
  const auto lock = platform::lock_state();
  reader_->usage.writer = nullptr;
  has_writer = false;
}

void Overwrite::redefine_value(const NodePtr& target, const Picks& picks) {
  // The kernel may have stored it as well.
  if (!reader_ || reader_->state().buffer) return;
  redefine(reader_, (same(shape_of(picks), reader_->shape) ? taking : taking_reshaped)(target, picks));
}

}  // namespace weft::detail

// What an Array points to: a shape, and a way to get the element at an index.
#pragma once
#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "array/closure.h"
#include "array/extent.h"
#include "array/operation.h"
#include "runtime/buffer.h"

namespace weft::detail {

class Index;
class Lowering;

/// One element in a kernel. A real one has no `im`.
struct Scalar {
  ir::Value re = ir::no_value;
  ir::Value im = ir::no_value;

  [[nodiscard]] bool is_complex() const { return im != ir::no_value; }
};

/// One element on the host.
struct Literal {
  enum class Origin : std::uint8_t {
    /// Part of the program's text: a constant in kernels.
    fixed,
    /// An argument of kernels, which a first compilation may bake in.
    host,
    /// Read from an array, so always an argument.
    data,
  };
  ir::Bits re = 0;
  ir::Bits im = 0;
  Origin origin = Origin::host;
};

/// Rough costs of computing one element, for Expression::work.
inline constexpr int arithmetic_work = 1;
inline constexpr int function_work = 10;
inline constexpr int loop_work = 100;

using Nodes = SmallVector<NodePtr, 3>;
using Numbers = SmallVector<Extent, 8>;
struct Expression;
/// Emits the IR for one element, and does nothing else. It cannot fail: whatever may go wrong is checked
/// before the node is made. It takes its arrays and sizes from the expression, and captures none, so that a
/// launch can be replayed with others.
using Formula = Closure<Scalar(Lowering&, Index&, const Expression&)>;

/// Where a formula reads its inputs.
enum class Access : std::uint8_t {
  /// Only at its own index. An array that several inputs share is then computed once.
  pointwise,
  /// At its own linear position.
  reshape,
  /// Through picks. See ops/pick.h.
  picks,
  /// At other places, as a shift or a concatenation does.
  view,
  /// At its own index, but for 0 along the axes that it repeats.
  broadcast,
  /// Anywhere. The operation has itself decided whether its inputs should be stored.
  any,
};

/// The definition of a lazy array: how to compute one element from the elements of other arrays. For `a + b`,
/// the inputs are `a` and `b`, and the formula emits the IR that reads both at the given index and adds them.
struct Expression {
  /// Every node that the formula reads.
  Nodes inputs{};
  Formula formula{};
  /// The sizes and positions that it uses, besides the extents of its own and its inputs' shapes.
  Numbers numbers{};
  /// The cost of one element, which is 0 for a view. `derive` adds the inputs' work.
  int work = 0;
  /// Whether the formula can work from a linear index alone, which saves the divisions that would split it
  /// into one index for each axis. `derive` clears it unless the inputs can too.
  bool linear = false;
  Access access = Access::any;
  /// Whether it is valid only in the current traced region, because it relies on a check or a value made
  /// there.
  bool traced = false;
  /// Whether it is just its one input, transposed or conjugated. A matrix product can then ask BLAS to do
  /// that.
  bool transposes = false;
  bool conjugates = false;

  // Filled in by `derive`.
  bool reads_memory = false;
  bool fast = false;
  bool in_experiment = false;
  /// Whether every large part of it is read pointwise, and so is emitted once however often it is used.
  bool flat = false;
  /// The work without the inputs'.
  int own_work = 0;
  SourceLocation site{};
  /// Estimates of the nodes that one element visits, the bytes that they keep alive, and the largest buffer.
  int size = 1;
  double held_bytes = 0;
  double largest_bytes = 0;
  /// A count of the nodes that were made before it.
  std::uint64_t serial = 0;
  /// The serial number of the last kernel before it was made.
  std::uint64_t after_kernel = 0;

  [[nodiscard]] bool keeps_position() const {
    return access == Access::pointwise || access == Access::reshape;
  }
};

/// Says that an array's elements are whole numbers from `low` to `high`. See bounds.h.
struct Bounds {
  std::int64_t low;
  std::int64_t high;
  bool are_distinct;
};

/// How a node has been used, which decides whether it is stored. Guarded by platform::lock_state.
struct Usage {
  /// Hashes of the operations that made it, looking back one, two and three steps. See reuse.h.
  std::array<std::uint32_t, 3> ancestry{};
  /// One bit, of 64 that are handed out in turn, for each stored array that it was made from.
  std::uint64_t sources = 0;
  /// The first chance that a kernel had to store it, and did not take. See reuse.h.
  std::uint64_t missed = 0;
  /// The prediction for which it was stored, until something reads it.
  std::uint64_t on_trial = 0;
  /// Whether an operation reads it pointwise, whether one views it, and whether one views much of it.
  bool is_read = false;
  bool is_viewed = false;
  bool is_widely_viewed = false;
  /// The thread that is overwriting an array that it reads. Others wait until that one has redefined it.
  const void* writer = nullptr;
  /// The latest walk that met it, and its place there. See graph.h.
  std::uint64_t walk = 0;
  std::uint32_t vertex = 0;
};

/// A node's value never changes, unless its only owner writes to it in place.
class Node : public std::enable_shared_from_this<Node> {
 public:
  enum class Form : std::uint8_t {
    literal,
    /// One traced element, already computed.
    value,
    /// An expression, a buffer, or both.
    array,
  };
  struct State {
    std::shared_ptr<const Expression> expression;
    runtime::BufferPtr buffer;
  };

  Node(Form node_form, DType element_type, Extents extents);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  /// Another thread may evaluate the node at any time, so its state is taken as a whole.
  [[nodiscard]] State state() const;
  /// Sets the state. An untraced node with no buffer is pending, and Device::wait evaluates it.
  void set_state(State state);
  /// The same two, for a caller that holds platform::lock_state. The old state must outlive the lock.
  [[nodiscard]] const State& locked_state() const { return state_; }
  void swap_locked_state(State& state);
  /// Under that lock, the pending nodes of all devices form a list, from the newest to the oldest.
  [[nodiscard]] static Node* newest_pending();
  [[nodiscard]] Node* older_pending() const { return older_; }
  /// Up to `limit` pending nodes, newest first.
  [[nodiscard]] static std::vector<std::weak_ptr<Node>> pending(const runtime::Context& device,
                                                                std::size_t limit);

  Form form;
  DType type;
  Extents shape;
  /// The device that holds it. A literal can go to any device, so this is only a preference, and may be null.
  runtime::Context* device = nullptr;
  /// The traced region (see Trace) that it belongs to, and may not be used after. It is 0 if it is not
  /// traced.
  std::uint64_t region = 0;
  Literal literal;
  Scalar value;
  /// Only an untraced array has them. They are set before it is shared.
  std::optional<Bounds> bounds;

  mutable Usage usage;
  /// The serial number of the last kernel that computed it without storing it, or 0.
  std::atomic<std::uint64_t> fused_into = 0;
  /// How many concatenations in a row have appended to it, and how often a small part of it has been computed
  /// without storing it.
  std::atomic<std::uint8_t> appends = 0;
  std::atomic<std::uint8_t> peeks = 0;
  /// Of a mask: the stored list of its positions, once that has been found. Guarded like `usage`.
  NodePtr positions;
  /// All its elements are known to be valid subscripts for this extent, so the check need not be repeated.
  [[nodiscard]] std::int64_t checked_below() const { return checked_below_; }
  void note_below(std::int64_t extent) { checked_below_ = std::min(checked_below(), extent); }

 private:
  void unlist();

  State state_;
  std::atomic<std::int64_t> checked_below_ = ir::max_elements + 1;
  bool listed_ = false;
  Node* older_ = nullptr;
  Node* newer_ = nullptr;
};

/// An Array's contents when they are not one fixed node: a variable, which changes, or the result of
/// indexing, which is taken on first use.
class Source {
 public:
  virtual ~Source() = default;
  [[nodiscard]] virtual NodePtr read() = 0;
};

/// The size of an untraced node's values.
[[nodiscard]] double bytes_of(const Node& node);

/// To and from an element's layout in memory.
[[nodiscard]] Literal read_literal(DType type, const void* element);
void write_literal(DType type, const Literal& literal, void* element);

[[nodiscard]] NodePtr literal_node(DType type, Literal literal);
[[nodiscard]] Array make_literal(DType type, Literal literal, Extents shape = {},
                                 runtime::Context* device = nullptr);
/// A number of the program's text, converted to `type`.
[[nodiscard]] Array constant(double value, DType type);
/// An element that the current trace has computed, in its current region.
[[nodiscard]] Array make_value(DType type, Scalar value, Extents shape = {});
[[nodiscard]] Array make_stored(DType type, Extents shape, runtime::BufferPtr buffer);
[[nodiscard]] NodePtr stored_node(DType type, Extents shape, runtime::BufferPtr buffer);
/// Uninitialised room for an array of a known shape.
[[nodiscard]] runtime::BufferPtr allocate(runtime::Context& device, DType type, const Extents& shape);

}  // namespace weft::detail

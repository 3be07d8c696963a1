// What an Array points to: a shape, and a way to get the element at an index.
#pragma once
#include <atomic>
#include <functional>
#include <memory>
#include <vector>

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

/// The definition of a lazy array: how to compute one element from the elements of other arrays. For `a + b`,
/// the inputs are `a` and `b`, and the formula emits the IR that reads both at the given index and adds them.
struct Expression {
  /// Every node that the formula reads.
  std::vector<NodePtr> inputs{};
  /// Emits IR and nothing else. It cannot fail: whatever may go wrong is checked before the node is made.
  std::function<Scalar(Lowering&, Index&)> formula{};
  /// The cost of one element, which is 0 for a view. `derive` adds the inputs' work.
  int work = 0;
  /// Whether the formula can work from a linear index alone, which saves the divisions that would split it
  /// into one index for each axis. `derive` clears it unless the inputs can too.
  bool linear = false;
  /// Whether it reads its inputs only at its own index. An array that several inputs share is then computed
  /// once.
  bool pointwise = false;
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
  SourceLocation site{};
  /// Upper bounds on the nodes that one element visits, and on the bytes that they keep alive.
  int size = 1;
  double held_bytes = 0;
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

  /// The serial number of the last kernel that computed it without storing it, and whether a view has been
  /// taken of it. Both show that it is being reused, and so is worth storing.
  std::atomic<std::uint64_t> fused_into = 0;
  std::atomic<bool> viewed = false;
  /// All its elements are known to be valid subscripts for this extent, so the check need not be repeated.
  std::atomic<std::int64_t> checked_below = ir::max_elements + 1;

 private:
  void unlist();

  State state_;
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

/// To and from an element's layout in memory.
[[nodiscard]] Literal read_literal(DType type, const void* element);
void write_literal(DType type, const Literal& literal, void* element);

[[nodiscard]] Array make_literal(DType type, Literal literal, Extents shape = {},
                                 runtime::Context* device = nullptr);
/// A number of the program's text, converted to `type`.
[[nodiscard]] Array constant(double value, DType type);
/// An element that the current trace has computed, in its current region.
[[nodiscard]] Array make_value(DType type, Scalar value, Extents shape = {});
[[nodiscard]] Array make_stored(DType type, Extents shape, runtime::BufferPtr buffer);
/// Uninitialised room for an array of a known shape.
[[nodiscard]] runtime::BufferPtr allocate(runtime::Context& device, DType type, const Extents& shape);

}  // namespace weft::detail

// Turning nodes into the IR of one kernel, and running it.
#pragma once
#include <functional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "array/node.h"
#include "ir/builder.h"
#include "runtime/launch.h"

namespace weft::detail {

/// IR variables that hold a real or complex element.
[[nodiscard]] Scalar make_var(ir::Builder& out, Scalar initial);
[[nodiscard]] Scalar read_var(ir::Builder& out, Scalar variable);
void write_var(ir::Builder& out, Scalar variable, Scalar value);

/// A position in a shape, which must outlive it. It converts between a linear position and one for each axis
/// only on demand, and caches the elements that have been computed at it. Those are IR values, so use an
/// Index only in the IR region where it was made.
class Index {
 public:
  Index(const Extents& shape, ir::Value linear) : shape_(&shape), linear_(linear) {}
  Index(const Extents& shape, std::vector<ir::Value> axes)
      : shape_(&shape), axes_(std::move(axes)), has_axes_(true) {}

  [[nodiscard]] ir::Value linear(Lowering& out);
  [[nodiscard]] const std::vector<ir::Value>& axes(Lowering& out);

 private:
  friend class Lowering;
  const Extents* shape_;
  ir::Value linear_ = ir::no_value;
  std::vector<ir::Value> axes_;
  bool has_axes_ = false;
  std::vector<std::pair<const Node*, Scalar>> computed_;
};

/// A buffer or a local, as a kernel sees it. The parts of complex numbers are interleaved.
struct Storage {
  DType type = f64;
  bool is_local = false;
  /// The buffer's number, or the local.
  std::uint32_t id = 0;
};

/// A number that no other kernel has. See Node::fused_into.
[[nodiscard]] std::uint64_t next_kernel_serial();
[[nodiscard]] std::uint64_t last_kernel_serial();

/// A kernel under construction, with its arguments and the meaning of its checks.
class Lowering : public ir::Builder {
 public:
  /// What to do on meeting a lazy array that is worth storing.
  enum class Policy : std::uint8_t {
    fuse,
    /// Store it if another kernel has computed it before: it is evidently being reused.
    fuse_once,
    /// Store it unless it is traced: a traced function may read its captures any number of times.
    store,
    /// Fuse it and note nothing, since a Job has made the decisions.
    planned,
  };

  /// A node that the kernel stores at the point where it has computed the element.
  struct Output {
    NodePtr node;
    runtime::BufferPtr buffer;
    bool is_emitted = false;
  };

  explicit Lowering(runtime::Context& device);

  [[nodiscard]] runtime::Context& device() const { return *device_; }
  Policy policy = Policy::fuse_once;
  std::vector<Output> outputs;

  [[nodiscard]] Scalar element(const NodePtr& node, Index& index);
  [[nodiscard]] Scalar element(const NodePtr& node, ir::Value position);
  [[nodiscard]] Scalar element(const NodePtr& node, std::vector<ir::Value> axes);
  /// The element of a node that has only one.
  [[nodiscard]] Scalar only_element(const NodePtr& node);
  /// Runs an expression's formula under its own line and arithmetic mode.
  [[nodiscard]] Scalar compute(const Expression& expression, Index& index);

  [[nodiscard]] ir::Value number_of(const Extent& number);
  /// As number_of, for one that is the size of something.
  [[nodiscard]] ir::Value size_of(const Extent& size);
  /// A size that is always an argument of the kernel, and is never specialised to a constant.
  [[nodiscard]] ir::Value runtime_size(std::int64_t size);
  /// The value that this call passes for a param.
  [[nodiscard]] ir::Bits argument(std::size_t param) const { return inputs_.scalars.at(param); }

  [[nodiscard]] Storage bind(const runtime::BufferPtr& buffer, DType type, bool written);
  [[nodiscard]] Storage make_local(DType type, ir::Value count);
  void make_room(const Storage& local, ir::Value count);
  /// A local with the first `count` elements that another holds now.
  [[nodiscard]] Storage snapshot(const Storage& local, ir::Value count);
  [[nodiscard]] Scalar get(const Storage& storage, ir::Value position);
  void put(const Storage& storage, ir::Value position, Scalar value);

  /// Makes `shape` the kernel's domain, flat if `linear`, and returns the element's index.
  [[nodiscard]] Index over_domain(const Extents& shape, bool linear);
  /// Emits loops over a shape, in column-major order.
  void for_each(const Extents& shape, bool linear, const std::function<void(Index&)>& body);

  void check(ir::Value condition, std::span<const ir::Value> values, Report report);
  /// Sets the source line of the instructions that follow.
  void locate(const SourceLocation& where);

  /// Launches the kernel, and throws if a check fails.
  void run();
  /// Launches the kernel, and returns whether every check held.
  [[nodiscard]] bool passes();
  /// Throws the error that a failed check of this kernel stands for.
  [[noreturn]] void report(const runtime::Failure& failure) const;
  /// What a launch takes besides the kernel.
  [[nodiscard]] const runtime::Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<SourceLocation>& sites() const { return sites_; }
  /// The first param of each literal. Its uses share that, so that the kernel can see that they are one
  /// value.
  [[nodiscard]] const std::unordered_map<NodePtr, std::size_t>& literals() const { return literals_; }

 private:
  struct Check {
    Report report;
    std::array<DType, 3> types{};
  };

  [[nodiscard]] Scalar literal_element(const NodePtr& node);
  [[nodiscard]] Scalar array_element(const NodePtr& node, Index& index);
  [[nodiscard]] ir::Value pass(const ir::Param& declaration, ir::Bits value);
  [[nodiscard]] ir::Value in_parts(DType type, ir::Value count);

  runtime::Context* device_;
  std::uint64_t serial_;
  runtime::Inputs inputs_;
  std::vector<Check> checks_;
  std::vector<SourceLocation> sites_;
  std::unordered_map<NodePtr, std::size_t> literals_;
};

}  // namespace weft::detail

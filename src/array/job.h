// One launch over whole arrays: what it stores on its way (plan.h), and whether its IR must be built
// (replay.h).
#pragma once
#include <optional>

#include "array/plan.h"
#include "array/replay.h"

namespace weft::detail {

/// The caller first lists all that the kernel's code depends on, and then gives the code:
///
///   Job job(device, x->shape, Reason::alone);
///   job.read(x, Use::own_element);
///   job.uses(offset);
///   job.uses(buffer);
///   job.run([&](Lowering& out, Index& index) { ... });
///
/// The code runs only if no job with the same lambda has had a list like this one.
class Job {
 public:
  /// Refers to a lambda, whose captures are not part of its identity.
  class Code {
   public:
    template <class F>
    Code(const F& f) : function_(std::cref(f)) {
      static char unique_address;
      identity_.type = &unique_address;
    }

   private:
    friend class Job;
    std::function<void(Lowering&, Index&)> function_;
    Identity identity_;
  };

  Job(runtime::Context& device, Extents domain, Reason reason);

  /// The node is untraced.
  void read(const NodePtr& node, Use use);
  void store(const NodePtr& node) { read(node, Use::result); }
  /// A number of any other kind that shapes the code, a size or position, or a buffer that is not a node's.
  template <class T>
  void uses(const T& part) {
    signature_.add(part);
  }

  /// If it is cleared, the index has a position for each axis.
  bool linear = true;
  /// See runtime::Inputs.
  bool in_place = false;

  /// Launches the kernel, and throws if a check fails.
  void run(const Code& code);
  /// Launches the kernel, and returns whether every check held.
  [[nodiscard]] bool passes(const Code& code);

  /// Finds or builds the kernel, and launches only what has to be stored before it.
  void prepare(const Code& code);
  [[nodiscard]] const ir::Kernel& kernel() const { return replay_ ? replay_->kernel : built_->kernel; }
  [[nodiscard]] const runtime::Inputs& inputs() const { return inputs_; }

 private:
  /// Returns false if some arrays have to be stored first, and lists those in the plan.
  [[nodiscard]] bool settle(const Code& code, std::uint64_t& occasion);
  void add_companions(std::uint64_t occasion);
  void store_earlier();
  void build(const Code& code);
  [[nodiscard]] std::optional<runtime::Failure> launch(const Code& code);

  runtime::Context* device_;
  Extents domain_;
  Reason reason_;
  Nodes roots_;
  SmallVector<Use, 4> uses_;
  StorePlan plan_;
  SmallVector<Store, 4> companions_;
  /// Everything that was stored for it on a prediction.
  SmallVector<Store, 2> trials_;
  /// One for each output of the plan. It is null if another thread got there first.
  SmallVector<runtime::BufferPtr, 4> results_;
  Signature signature_;
  bool may_replay_;
  std::shared_ptr<const Replay> replay_;
  std::unique_ptr<Lowering> built_;
  runtime::Inputs inputs_;
};

/// Whether a node keeps its expression after it is stored. Computing `iota` and its like is faster than
/// loading them, and such an expression keeps no memory alive.
[[nodiscard]] bool outlives_evaluation(const Expression& expression);
/// Gives a lazy node the buffer that holds its values.
void keep_result(Node& node, runtime::BufferPtr buffer);

}  // namespace weft::detail

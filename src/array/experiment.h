// The hooks through which `audit` changes the rounding of a computation. src/audit implements them.
#pragma once
#include <span>
#include <string_view>

#include "array/node.h"
#include "runtime/launch.h"

namespace weft::detail {

/// One run of an audit. It is in force while it is the `experiment` of the ThreadContext.
class Experiment {
 public:
  /// The kinds of value that are rounded where no kernel instruction shows it, so that noise must be added to
  /// the array itself.
  enum class Role : std::uint8_t {
    /// The terms of a sum, which another program may add in another order.
    summand,
    /// The terms of a sum that is made by atomic additions.
    scattered,
    /// An input of a library: of a matrix product, or else of a factorisation or transform.
    factor,
    operand,
    /// What a library returns, or the host is given.
    result,
  };

  /// The location given to operations that were built outside the experiment. Their rounding is left alone.
  static const SourceLocation outside;

  virtual ~Experiment() = default;
  [[nodiscard]] static Experiment* current();

  /// Takes the place of runtime::launch.
  [[nodiscard]] virtual std::optional<runtime::Failure> launch(runtime::Context& device,
                                                               const ir::Kernel& kernel,
                                                               const runtime::Inputs& inputs,
                                                               std::span<const SourceLocation> sites) = 0;
  /// Takes the place of ir::evaluate for the operations on literals that the host does.
  [[nodiscard]] virtual ir::Bits evaluate(ir::Op op, DType operand, DType result,
                                          std::span<const ir::Bits> x) = 0;
  /// Returns `a` with noise added. `count` is the length of the sums that its elements will be terms of.
  [[nodiscard]] virtual Array disturb(Role role, const Array& a, const Array& count) = 0;
  /// Whether it wants every sum added up from left to right, as a plain loop would.
  [[nodiscard]] virtual bool adds_in_order() const = 0;
  /// Called when the user's own code reads `a` on the host. Returns the values to give it, which may have
  /// noise.
  [[nodiscard]] virtual Array hand_over(const Array& a) = 0;
  /// Records a function whose arithmetic the experiment cannot change, such as a MEX file. `handed_over` says
  /// whether its inputs came through `hand_over`, and so had noise.
  virtual void note_unseen(std::string_view function, bool handed_over) = 0;
};

/// launch_explained, unless an experiment is in force.
[[nodiscard]] std::optional<runtime::Failure> launch_from(runtime::Context& device, const ir::Kernel& kernel,
                                                          const runtime::Inputs& inputs,
                                                          std::span<const SourceLocation> sites);
/// False, unless an experiment is in force.
[[nodiscard]] bool sums_in_order();
/// `a` itself, unless an experiment is in force.
[[nodiscard]] Array disturbed(Experiment::Role role, const Array& a, const Extent& count);
[[nodiscard]] runtime::BufferPtr disturbed(Experiment::Role role, const runtime::BufferPtr& buffer,
                                           DType type, std::int64_t count);
[[nodiscard]] Array handed_over(const Array& a);
/// Does nothing, unless an experiment is in force.
void note_unseen(std::string_view function, bool handed_over);

}  // namespace weft::detail

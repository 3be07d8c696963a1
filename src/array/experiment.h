// The places where `audit` reaches into a computation to change its rounding.
#pragma once
#include <span>
#include <string_view>

#include "array/node.h"
#include "runtime/launch.h"

namespace weft::detail {

/// One run of an audit. It is in force while it is the `experiment` of the ThreadContext.
class Experiment {
 public:
  /// Values whose rounding happens where a kernel's instructions do not show it.
  enum class Role : std::uint8_t {
    /// The terms of a sum, which another program may add in another order.
    summand,
    /// Those of a sum that atomic additions make.
    scattered,
    /// What a library is given: to multiply, or to factorise or transform.
    factor,
    operand,
    /// What a library returns, or the host is given.
    result,
  };

  /// Stands for the line of whatever was built outside the experiment, and so is computed as ever.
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
  /// What to use instead of `a`, each of whose elements meets `count` others in a sum.
  [[nodiscard]] virtual Array disturb(Role role, const Array& a, const Array& count) = 0;
  /// Whether it wants every sum added up from left to right, as a plain loop would.
  [[nodiscard]] virtual bool adds_in_order() const = 0;
  /// What the user's own code gets when it reads `a`, and may compute with.
  [[nodiscard]] virtual Array hand_over(const Array& a) = 0;
  /// Hears of a function that computes where no experiment reaches. It may have its values from `hand_over`.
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

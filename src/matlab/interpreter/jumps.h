// `break`, `continue` and `return`.
//
// Most jumps do not depend on the data. The host then follows them as it traces, and what it knows of the
// variables stays known. Each target is assumed to have only such jumps. If one turns up inside a traced
// branch, the function is traced again, with the target as the end of a block that the kernel can exit.
#pragma once
#include <optional>

#include "matlab/interpreter/branches.h"

namespace weft::matlab {

class Jumps {
 public:
  Jumps(Frames& frames, Context& context, Branches& branches)
      : frames_(frames), context_(context), branches_(branches) {}

  /// Where a jump goes.
  struct Target {
    /// Set while the host follows the jumps: the assumption that it can, and the region that they must be in.
    std::optional<Assumption> assumption{};
    std::uint64_t region = 0;
    /// Set otherwise: the end of the block or loop that the kernel exits, and the variables that go there.
    frontend::Merge* merge = nullptr;
    const Slots* live = nullptr;
    bool ends_traced_loop = false;
  };

  // These trace code that the jump they are named for may leave early.

  Flow catch_break(const Statement& loop, const Body& iterations);
  Flow catch_continue(const Statement& loop, const Body& body);
  /// Also hides the caller's loops from the body of the running function.
  Flow catch_return(const Body& body);

  /// While the result lives, `break` exits a loop of the kernel.
  [[nodiscard]] ScopedValue<const Target*> break_to(const Target& target) {
    return {targets_.of_break, &target};
  }
  [[nodiscard]] bool is_in_traced_loop() const { return targets_.of_break->ends_traced_loop; }

  /// Takes the jump that `flow` names. Returns `flow` if the host follows it, and otherwise `unreachable`.
  Flow jump(Flow flow);

 private:
  struct Targets {
    const Target* of_break = nullptr;
    const Target* of_continue = nullptr;
    const Target* of_return = nullptr;
  };

  [[nodiscard]] const Target*& target_of(Flow flow);
  Flow catch_jump(Flow flow, const Assumption& is_static, Question question,
                  const Liveness::Names& live_names, const Body& body);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
  Targets targets_;
};

}  // namespace weft::matlab

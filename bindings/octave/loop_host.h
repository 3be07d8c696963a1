// Octave as a compiled loop sees it. The loop draws from Octave's own generators, and so gets the numbers
// that the interpreter would.
#pragma once
#include <octave/uint32NDArray.h>

#include <array>
#include <optional>

#include "loop_variables.h"
#include "matlab/compile/host.h"

namespace weft::binding {

class LoopHost final : public matlab::Host {
 public:
  explicit LoopHost(LoopVariables& variables) : variables_(variables) {}

  matlab::Global global(const std::string& name) override { return variables_.global(name); }
  matlab::Value draw(matlab::Distribution distribution, std::int64_t count) override;
  void rewind() override;
  matlab::FunctionPtr library_code(const std::string& name) override;
  void check_interrupt() override;

 private:
  /// After `rand('seed', x)` Octave uses an older generator, whose state is the seed.
  struct State {
    uint32NDArray twister;
    double seed;
  };

  LoopVariables& variables_;
  /// For each distribution, its state before the first draw.
  std::array<std::optional<State>, 2> before_;
};

}  // namespace weft::binding

// Octave's own generators, for compiled loops, which so draw the numbers that the interpreter would.
#pragma once
#include <octave/uint32NDArray.h>

#include <array>
#include <optional>

#include "matlab/compile/host.h"

namespace weft::binding {

class RandomStreams final : public matlab::Host {
 public:
  matlab::Value draw(matlab::Distribution distribution, std::int64_t count) override;
  void rewind() override;
  void check_interrupt() override;

 private:
  /// After `rand('seed', x)` Octave uses an older generator, whose state is the seed.
  struct State {
    uint32NDArray twister;
    double seed;
  };

  /// For each distribution, its state before the first draw.
  std::array<std::optional<State>, 2> before_;
};

}  // namespace weft::binding

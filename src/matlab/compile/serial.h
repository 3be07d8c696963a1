// Running turns in order, as one kernel with one element.
//
// A kernel cannot call the host's generator. So `rand` reads numbers that were drawn beforehand, and the
// generator is then set to where the loop would have left it.
#pragma once
#include <array>

#include "matlab/compile/watch.h"

namespace weft::matlab {

/// Thrown when a kernel has used up its random numbers.
struct OutOfDraws {};

class SerialRun {
 public:
  /// There are `pool` numbers of each distribution. Nothing is drawn unless the code asks for some.
  SerialRun(Host& host, Lessons& lessons, std::int64_t pool)
      : watch(host, lessons), host_(host), lessons_(lessons), pool_(pool) {}

  /// Returns the function's outputs, and then the globals. It runs on the serial device.
  [[nodiscard]] Values run(const Function& function, const Values& args);

  /// The turn of `watch.loop` that the kernel last started, even if it then failed.
  [[nodiscard]] std::int64_t turn() const;
  /// The most numbers that it used of one distribution.
  [[nodiscard]] std::int64_t draws() const { return draws_; }
  /// How many statements it ran.
  [[nodiscard]] double statements() const { return statements_; }

  Watch watch;

 private:
  [[nodiscard]] Values attempt(const Function& function, const Values& args);
  [[nodiscard]] Array draw(Distribution distribution, ir::Value used, const Extents& shape);

  Host& host_;
  Lessons& lessons_;
  std::int64_t pool_;
  std::array<NodePtr, 2> pools_{};
  std::int64_t draws_ = 0;
  double statements_ = 0;
  runtime::BufferPtr turn_{};
};

}  // namespace weft::matlab

// A loop of a function that `weft.compile` has wrapped.
//
// The host's interpreter runs the function, and offers each loop's remaining turns to this class. That runs
// them in the first of these ways that suits:
//
//   1. at once, as a kernel on the current device, if they are independent        (parallel.h)
//   2. in order, as native code on the CPU                                        (serial.h)
//   3. as launches of whole-array operations, if each turn works on large arrays
//
// Compiled code has no effects but its outputs, so any attempt can be thrown away. That is how it calls back.
// A turn that prints, fails or does anything else that Weft lacks ends the attempt. The turns before it are
// run again and kept, the host interprets that one turn, and the rest are offered anew. Errors, warnings and
// text are thus the interpreter's own, in its order.
#pragma once
#include <optional>

#include "matlab/compile/independence.h"
#include "matlab/compile/watch.h"

namespace weft::matlab {

struct Progress {
  /// How many turns ran. If none did, there are no outputs.
  std::int64_t turns = 0;
  /// The outline's. One that is undefined has not been set.
  Values outputs{};
  /// The global variables that its functions may have changed.
  std::vector<Global> globals{};
  Ending ending = Ending::out_of_turns;
  /// The host must interpret the next turn.
  bool is_blocked = false;
  /// About how long the host would have taken.
  double spared = 0;
};

class CompiledLoop {
 public:
  /// `loop` is a statement of `home`.
  CompiledLoop(FunctionPtr home, const Statement& loop);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Forgets what may not hold in a new call of the compiled function.
  void start_call();

  /// Whether the host should go on interpreting, without asking `is_worth_running`.
  [[nodiscard]] bool is_waiting() const { return !is_compilable_ || backoff_.is_waiting(); }
  [[nodiscard]] bool is_worth_running(std::int64_t turns, const Footprint& footprint);
  [[nodiscard]] Progress run(const Values& inputs, const Turns& turns, Host& host);
  /// The host has interpreted a turn. It need only be timed for `explain`.
  void note_interpreted(double seconds);

 private:
  /// What one call has shown.
  struct History {
    Lessons lessons;
    bool is_serial = false;
    bool wants_arrays = false;
    /// The most turns that have run before one that needed the interpreter. The next may be as far off.
    std::optional<std::int64_t> period;
    /// The last run stopped after that many.
    bool expects_obstacle = false;
    double draws_per_turn = 0;
    std::int64_t compilations = 0;
  };

  [[nodiscard]] double time_of_turn() const { return outline_.weight.time + most_time_for(footprint_); }
  [[nodiscard]] std::optional<Progress> try_in_parallel(const Values& inputs, const Turns& turns, Host& host);
  /// Runs turns in order, up to the first that needs the interpreter.
  [[nodiscard]] Progress run_to_obstacle(const Values& inputs, Turns turns, Host& host);
  /// These throw if a turn needs the interpreter, and leave its number in `reached_`.
  [[nodiscard]] Progress run_in_order(const Values& inputs, const Turns& turns, Host& host);
  [[nodiscard]] Progress run_natively(Values args, Turns turns, Host& host);
  [[nodiscard]] Progress run_on_arrays(Values args, const Turns& turns, Host& host);
  void report(const std::string& name, const std::string& device, const std::string& what,
              double seconds) const;

  FunctionPtr home_;
  Outline outline_;
  bool is_compilable_ = true;
  /// From the deepest nest to the outermost loop alone.
  std::vector<ParallelForm> forms_;
  Backoff backoff_;
  History history_;
  Footprint footprint_;
  std::int64_t reached_ = 0;

  // For explain.
  std::string became_;
  std::string why_serial_;
  std::string why_interpreted_;
};

}  // namespace weft::matlab

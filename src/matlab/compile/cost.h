// Deciding whether to compile a loop. The costs are estimates from the code and the sizes, in microseconds.
// Nothing is timed, so a program makes the same choices, and gets the same bits, on every run.
#pragma once
#include <cstdint>

#include "matlab/syntax/syntax.h"

namespace weft::matlab {

struct Weight {
  /// The nodes of the syntax tree, with those of the functions that it calls.
  double nodes = 0;
  /// The time that the host's interpreter takes on scalars, with a guess at the length of each inner loop.
  double time = 0;
  bool has_loops = false;
};

/// What a loop's variables add to its costs.
struct Footprint {
  /// Of those that are copied in and out.
  double bytes = 0;
  /// Of its cell arrays and structs.
  double items = 0;
  /// The elements that a turn may work on as whole arrays. It may also just pass them to a function.
  double elements = 0;
  /// The elements of its slices, and how often it uses a gpuArray.
  double sliced_elements = 0;
  double gpu_operations = 0;
};

/// `block` is part of `function`.
[[nodiscard]] Weight weight_of(const Block& block, const Function& function);

/// The time to trace and launch code, and to pass its variables in and out.
[[nodiscard]] double overhead_of(const Weight& weight, const Footprint& footprint);
/// A turn's time without the guesses, which would often overstate it.
[[nodiscard]] inline double least_time_for(const Weight& weight) { return weight.nodes / 4; }
/// Of so many statements, as often as each was traced.
[[nodiscard]] inline double time_to_trace(double count) { return 10 * count; }
/// The host's time for so many statements of the usual length.
[[nodiscard]] inline double time_for_statements(double count) { return 3 * count; }
/// The time that a turn's arrays surely add to its weight in the host, and the time that they may add.
[[nodiscard]] inline double least_time_for(const Footprint& footprint) {
  return footprint.sliced_elements / 500 + 3 * footprint.gpu_operations;
}
[[nodiscard]] inline double most_time_for(const Footprint& footprint) {
  return least_time_for(footprint) + footprint.elements / 1000;
}

/// Keeps a loop from trying compiled code again and again where that does not pay. After each wasted attempt
/// the interpreter does twice as much work before the next, so the waste grows as the logarithm of the work.
class Backoff {
 public:
  [[nodiscard]] bool is_waiting() const { return wait_ > 0; }
  void note_interpreted(double time) { wait_ -= time; }
  /// An attempt had this overhead, and spared the interpreter so much time.
  void note_attempt(double overhead, double spared);
  /// The loop was too short to try. Asking costs a little too.
  void postpone() { wait_ = 100; }
  /// A new call has other arguments, so it owes little for the last one's waste.
  void forgive();

 private:
  double wait_ = 0;
  double overhead_ = 0;
  int wasted_ = 0;
};

}  // namespace weft::matlab

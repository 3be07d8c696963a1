// Making a function of a loop, so that the kernel compiler can run some of its turns.
//
//   while x > 1, x = x / 2; n = n + 1; end
//
// becomes, if only n is read afterwards,
//
//   function [n, x, #ending] = f(n, x, #turns)
//     #ending = 0;
//     for #turn = #turns
//       if x > 1, else, #ending = 1; break; end
//       x = x / 2; n = n + 1;
//     end
//
// The outputs are what later turns, or the code after the loop, may read. So the host's interpreter and the
// compiled code can take over from each other between any two turns.
#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "matlab/compile/cost.h"
#include "matlab/syntax/walk.h"

namespace weft::matlab {

/// Why a run of turns ended.
enum class Ending : std::uint8_t {
  out_of_turns,
  /// By `break`, or by the loop's test.
  left,
  returned,
};

struct Outline {
  /// The function has the inputs and `#turns` as its parameters, and the outputs and `#ending` as its
  /// results.
  FunctionPtr function;
  /// Every name in the loop. Those that are not variables are passed as undefined.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  /// The variables that the loop assigns and the code after it may read.
  NameSet read_after;
  /// Of one turn.
  Weight weight;
  /// How often each variable is used in each way.
  struct Uses {
    int whole = 0;
    int slices = 0;
    int elements = 0;
  };
  std::map<std::string, Uses> uses;
  /// Whether it assigns an output, or a field of one, as a whole.
  bool replaces_outputs = false;

  /// The function's `for`.
  [[nodiscard]] const Statement& loop() const { return function->body.back(); }
};

/// A turn of `do ... until` is its test and then its body, so the host runs the first body itself.
[[nodiscard]] Outline outline_loop(const Function& home, const Statement& loop);

}  // namespace weft::matlab

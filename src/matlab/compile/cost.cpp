#include "matlab/compile/cost.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "matlab/compile/names.h"
#include "matlab/compile/recursion.h"

namespace weft::matlab {
namespace {

// Times in Octave 7, roughly.
constexpr double node_time = 0.15;
constexpr double subscript_time = 1.5;
constexpr double call_time = 8;
constexpr double assumed_turns = 30;

using Weights = std::map<FunctionPtr, Weight>;

Weight weigh(const Block& block, const Function& function, Weights& known) {
  const Names names(function);
  Weight weight;
  const auto add_statement = [&](const Statement& statement, int loops) {
    const double turns = std::pow(assumed_turns, std::min(loops, 3));
    weight.has_loops |= loops > 0;
    for_each_own_expr(statement, [&](const Expr& expr) {
      weight.nodes += 1;
      weight.time += turns * (expr.kind == Expr::Kind::index ? subscript_time : node_time);
      const FunctionPtr callee = expr.kind == Expr::Kind::index ? names.code_of(head_of(expr)) : nullptr;
      if (!callee) return;
      // Most of a library function handles other arguments. A recursive call finds the weight still at 0.
      if (!callee->stock && known.try_emplace(callee).second) {
        known[callee] = weigh(callee->body, *callee, known);
        if (calls_itself(*callee))
          known[callee] = {known[callee].nodes, known[callee].time * assumed_turns, true};
      }
      weight.nodes += known[callee].nodes;
      weight.has_loops |= known[callee].has_loops;
      weight.time += turns * (call_time + known[callee].time);
    });
  };
  for_each_statement(block, add_statement);
  return weight;
}

}  // namespace

Weight weight_of(const Block& block, const Function& function) {
  Weights known;
  return weigh(block, function, known);
}

double overhead_of(const Weight& weight, const Footprint& footprint) {
  return 200 + 10 * weight.nodes + footprint.bytes / 1500 + footprint.items;
}

void Backoff::note_attempt(double overhead, double spared) {
  overhead_ = overhead;
  wasted_ = spared >= overhead ? 0 : wasted_ + 1;
  // Many loops need the interpreter for their first turn only.
  wait_ = wasted_ < 2 ? 0 : std::ldexp(overhead, wasted_);
}

void Backoff::forgive() {
  constexpr int few = 4;
  wasted_ = std::min(wasted_, few);
  wait_ = wasted_ < 2 ? 0 : std::min(wait_, std::ldexp(overhead_, few));
}

}  // namespace weft::matlab

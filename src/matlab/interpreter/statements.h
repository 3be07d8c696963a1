// Running statements. This knows what MATLAB means by each; Branches, Jumps and Loops put them in the kernel.
#pragma once
#include <functional>

#include "matlab/interpreter/dispatcher.h"
#include "matlab/interpreter/loops.h"

namespace weft::matlab {

class Assignments;
class Expressions;

class Statements {
 public:
  Statements(Frames& frames, Context& context, Branches& branches, Dispatcher& dispatcher, Jumps& jumps,
             Loops& loops, Expressions& expressions, Assignments& assignments)
      : frames_(frames),
        context_(context),
        branches_(branches),
        dispatcher_(dispatcher),
        jumps_(jumps),
        loops_(loops),
        expressions_(expressions),
        assignments_(assignments) {}

  Flow execute(const Block& block);

 private:
  Flow execute(const Statement& statement);
  /// Runs the clauses of an if or a switch, from number `first` on. `test` says whether a clause applies.
  Flow clauses(const Statement& statement, std::size_t first, const std::function<Array(const Expr&)>& test);
  Flow for_loop(const Statement& statement);
  /// `parts` are the bounds of a range, or one array.
  Flow for_loop(const Statement& statement, const Values& parts);
  /// Runs `while` or `do ... until`.
  Flow conditional_loop(const Statement& statement);
  /// Returns false unless the declaration applies on every path.
  bool declare_globals(const Statement& statement);
  Flow loop_body(const Statement& statement);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
  Dispatcher& dispatcher_;
  Jumps& jumps_;
  Loops& loops_;
  Expressions& expressions_;
  Assignments& assignments_;
};

}  // namespace weft::matlab

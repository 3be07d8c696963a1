// Assignments: evaluating their two sides, and storing the result in a variable.
#pragma once
#include <span>
#include <vector>

#include "matlab/interpreter/updates.h"

namespace weft::matlab {

class Expressions;
class References;

class Assignments {
 public:
  Assignments(Frames& frames, Context& context, Dispatcher& dispatcher, Updates& updates,
              References& references, Expressions& expressions)
      : frames_(frames),
        context_(context),
        dispatcher_(dispatcher),
        updates_(updates),
        references_(references),
        expressions_(expressions) {}

  /// Runs `a = b` or `[a, b] = f(x)`, and returns the first value assigned.
  Value assign(const Expr& expr);
  /// Runs `a += b`, `a++` and the like.
  Value update(const Expr& expr);
  /// Assigns a value that is already computed, such as a loop's counter.
  void assign(const Expr& target, const Value& value);

 private:
  /// The left side of an assignment, with its subscripts evaluated.
  struct Target {
    /// Null for `~`.
    const Expr* expr = nullptr;
    Slot slot = 0;
    std::vector<Access> path{};
  };

  [[nodiscard]] Target target_of(const Expr& expr);
  /// How many values a target takes, which is 3 in `[c{1:3}] = f(x)`.
  [[nodiscard]] std::size_t capacity_of(const Target& target);
  void store(const Target& target, std::span<const Value> values, bool deleting = false);

  Frames& frames_;
  Context& context_;
  Dispatcher& dispatcher_;
  Updates& updates_;
  References& references_;
  Expressions& expressions_;
};

}  // namespace weft::matlab

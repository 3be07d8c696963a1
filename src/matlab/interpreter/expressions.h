// Evaluating expressions: operators, brackets and conditions. Names, calls and assignments are passed on.
#pragma once
#include <functional>

#include "matlab/interpreter/dispatcher.h"

namespace weft::matlab {

class Assignments;
class Calls;
class References;

class Expressions {
 public:
  Expressions(Frames& frames, Context& context, Branches& branches, Dispatcher& dispatcher, Calls& calls,
              References& references, Assignments& assignments)
      : frames_(frames),
        context_(context),
        branches_(branches),
        dispatcher_(dispatcher),
        calls_(calls),
        references_(references),
        assignments_(assignments) {}

  [[nodiscard]] Value value_of(const Expr& expr);
  /// For an expression that may give no value, or several. `ignored` is as in Invocation.
  Values values_of(const Expr& expr, int nargout, std::uint64_t ignored = 0);
  /// Evaluates the test of an if or a while, as a logical scalar.
  [[nodiscard]] Array condition(const Expr& expr);
  /// Applies an operator to values that may be variants.
  [[nodiscard]] Value operate(BinaryOp op, const Value& a, const Value& b);

 private:
  [[nodiscard]] Array truth_of(const Value& a);
  [[nodiscard]] Value concatenated(const Values& parts, std::size_t axis);
  [[nodiscard]] Value brackets(const Expr& expr);
  [[nodiscard]] Array short_circuit(const Expr& expr, const Array& left, bool is_and,
                                    const std::function<Array()>& right);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
  Dispatcher& dispatcher_;
  Calls& calls_;
  References& references_;
  Assignments& assignments_;
};

}  // namespace weft::matlab

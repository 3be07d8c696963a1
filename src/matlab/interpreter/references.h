// Names, with their chains of subscripts, fields and calls, as in `f(x).items{end}`.
#pragma once
#include <functional>
#include <span>
#include <string_view>

#include "matlab/interpreter/calls.h"
#include "matlab/interpreter/traced_lookups.h"

namespace weft::matlab {

class References {
 public:
  References(Frames& frames, Context& context, Branches& branches, Dispatcher& dispatcher,
             ColumnStandIns& columns, TracedLookups& lookups, Calls& calls, Expressions& expressions)
      : frames_(frames),
        context_(context),
        branches_(branches),
        dispatcher_(dispatcher),
        columns_(columns),
        lookups_(lookups),
        calls_(calls),
        expressions_(expressions) {}

  /// Gives the array whose subscripts are being evaluated. It is only called if they mention `end`.
  using Indexed = std::function<Value()>;

  /// Evaluates a name or an index expression, which may give any number of values.
  Values evaluate(const Expr& expr, int nargout, std::uint64_t ignored);
  /// Evaluates a step's subscripts. `indexed` is null if they are the arguments of a call.
  [[nodiscard]] Access access_for(const Step& step, const Indexed* indexed);
  /// Evaluates a list of arguments, in which `c{:}` may give several.
  [[nodiscard]] Values arguments(std::span<const Expr> exprs, const Indexed* indexed = nullptr);
  /// The value of `end` in the subscript being evaluated.
  [[nodiscard]] Value end_value();

 private:
  /// What `end` refers to: subscript number `position` of `count`.
  struct End {
    const Indexed* array = nullptr;
    std::size_t position = 0;
    std::size_t count = 0;
  };
  /// The whole expression, and what is wanted of its last step.
  struct Chain {
    const Expr& expr;
    int nargout;
    std::uint64_t ignored;
  };

  /// Calls the function that a chain starts with, and follows the steps after its arguments.
  Values call_and_follow(const Chain& chain, std::string name);
  /// Applies steps to the result of the earlier ones. `name` is the variable's, for errors.
  Values follow(const Chain& chain, Values values, std::span<const Step> steps, std::string_view name = {});
  /// Applies one step, whose subscripts are evaluated, and then the rest.
  Values follow_from(const Chain& chain, const Value& base, const Access& access, std::span<const Step> rest,
                     std::string_view name);
  /// Evaluates the arguments of `error`, or raises it with an abridged message if a kernel cannot compute
  /// them.
  [[nodiscard]] Values error_arguments(const std::vector<Expr>& exprs);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
  Dispatcher& dispatcher_;
  ColumnStandIns& columns_;
  TracedLookups& lookups_;
  Calls& calls_;
  Expressions& expressions_;
  End end_;
};

}  // namespace weft::matlab

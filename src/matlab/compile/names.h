// What the names in a function's text mean, as far as that is known before it runs.
#pragma once
#include <optional>

#include "matlab/syntax/walk.h"

namespace weft::matlab {

class Names {
 public:
  /// The function outlives it.
  explicit Names(const Function& function);

  /// Whether it is a parameter, or is assigned or declared anywhere in the function.
  [[nodiscard]] bool is_variable(const std::string& name) const { return variables_.contains(name); }
  /// Null unless the name calls a function that has a syntax tree.
  [[nodiscard]] FunctionPtr code_of(const std::string& name) const;
  /// Whether a statement may run a script, or an expression may reach a variable through its name in a
  /// string.
  [[nodiscard]] bool may_run_script(const Statement& statement) const;
  [[nodiscard]] bool may_read_by_name(const Expr& expr) const;
  /// Whether the expression is `f(...)`, where f is one of these builtins.
  [[nodiscard]] bool calls(const Expr& expr, std::initializer_list<std::string_view> builtins) const;
  /// The variable in `numel(x)` and the like, which read no element. Otherwise null.
  [[nodiscard]] const Expr* measured_by(const Expr& expr) const;

 private:
  const Function* function_;
  NameSet variables_;
};

/// The first mention of one of these names, outside anonymous functions. Null if there is none.
[[nodiscard]] const Expr* find_mention(const Block& block, std::initializer_list<std::string_view> names);

}  // namespace weft::matlab

// The syntax tree of a MATLAB function. A binding converts its host's parse tree into this.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "matlab/syntax/operators.h"

namespace weft::matlab {

class Liveness;
class Value;
struct Expr;
struct Function;
using FunctionPtr = std::shared_ptr<const Function>;

/// One of `(a, b)`, `{a, b}` and `.name`.
struct Step {
  enum class Kind : std::uint8_t { paren, brace, field };

  Kind kind = Kind::paren;
  /// For a field, empty unless its name is computed, as in `s.(name)`.
  std::vector<Expr> arguments;
  std::string field{};
};

struct Expr {
  enum class Kind : std::uint8_t {
    constant,     ///< `value`, of Origin::fixed. A lone `:` is Value::colon(). `text` names one that the
                  ///< host tells apart from an equal value.
    null,         ///< A literal `[]`, `''` or `""`, whose assignment deletes. It also has its `value`.
    name,         ///< `text`: a variable, or a call without arguments.
    end,          ///< In a subscript.
    ignored,      ///< `~` among the targets of an assignment.
    index,        ///< operands[0], then `steps`. Also a call, and `package.function(x)`.
    unary,        ///< `unary` on operands[0].
    binary,       ///< `binary` on two operands.
    and_then,     ///< &&
    or_else,      ///< ||
    range,        ///< first, last; or first, step, last.
    matrix,       ///< Each operand is a `row`.
    cell,         ///< Likewise.
    row,          ///< Its operands are the row's items.
    handle,       ///< @`text`
    lambda,       ///< `function`
    assign,       ///< The targets, then the value. A target is a name, an index of a name, or ignored.
    update,       ///< Target and value, for `+=` and its kin with `binary`. `x++` and `++x` add 1.
    unsupported,  ///< `text` names the construct. An error only if it is reached.
  };

  Kind kind = Kind::constant;
  std::uint32_t line = 0;
  std::vector<Expr> operands{};
  std::string text{};
  /// A literal's value. The tree only holds it, and never looks inside.
  std::shared_ptr<const Value> value{};
  std::vector<Step> steps{};
  UnaryOp unary = UnaryOp::uplus;
  BinaryOp binary = BinaryOp::plus;
  FunctionPtr function{};
  /// For assign: the targets are in brackets. For update: it gives the old value, as `x++` does.
  bool bracketed = false;
  bool postfix = false;
};

struct Statement;
using Block = std::vector<Statement>;

/// A branch of an if or a switch. An `else` or `otherwise` has no test.
struct Clause {
  std::optional<Expr> test{};
  Block body;
};

struct Statement {
  enum class Kind : std::uint8_t {
    expression,  ///< expressions[0]. Assignments are expressions.
    if_,         ///< `clauses`
    switch_,     ///< expressions[0] is the subject; `clauses`.
    for_,        ///< expressions are the target and what it runs over; `body`
    while_,      ///< expressions[0]; `body`
    do_until,    ///< `body`; expressions[0]
    break_,
    continue_,
    return_,
    // Only Weft's own rewriting has these two. They apply to the variable expressions[0].
    unset,           ///< Makes it undefined.
    require_double,  ///< Refuses, in the words of `text`, anything but a real double scalar.
    /// `text` names the construct: "global", "persistent", "try", "unwind_protect"... A declaration has its
    /// names in `expressions`, and the others their blocks in `clauses`, the body first.
    unsupported,
  };

  Kind kind = Kind::expression;
  std::uint32_t line = 0;
  std::vector<Expr> expressions{};
  std::vector<Clause> clauses{};
  Block body{};
  std::string text{};
  /// An expression without a semicolon, which would print.
  bool prints = false;
  bool is_parfor = false;
  /// For a loop, the node of the host's tree that it was made from.
  const void* origin = nullptr;
};

/// What a name that is not a variable means.
struct Callee {
  /// Null if the table of builtins should be used. That is so for the host's compiled functions, and for
  /// those of its own function files that the table has. Its other files are compiled like the user's.
  FunctionPtr code{};
  /// Whether the host knows the name at all.
  bool exists = false;
  bool is_script = false;
};

/// The meanings of a name that has methods for some of the language's own classes, as in a folder @double.
struct Overloads {
  /// By the name of the class.
  std::map<std::string, FunctionPtr> methods;
  Callee otherwise;
};

/// Looks names up as one function sees them, when a call is first reached. Names may have package prefixes.
class Scope {
 public:
  virtual ~Scope() = default;
  [[nodiscard]] virtual Callee resolve(const std::string& name) const = 0;
};

struct Parameter {
  /// "~" if it is ignored.
  std::string name;
  /// Octave's `function f(x = 1)`.
  std::optional<Expr> fallback{};
};

struct Function {
  /// Empty for an anonymous function, whose body is one expression statement and which has no outputs.
  std::string name{};
  /// Empty for code typed at the prompt.
  std::string file{};
  std::uint32_t line = 0;
  /// Without varargin and varargout.
  std::vector<Parameter> parameters{};
  std::vector<std::string> outputs{};
  bool varargin = false;
  bool varargout = false;
  Block body{};
  /// How many functions it is nested in, and which of its variables belong to one of those.
  int depth = 0;
  std::vector<std::string> shared{};
  /// Functions are nested in it, which may read and write its variables.
  bool encloses = false;
  /// The host's own library code, whose errors are reported at the user's call.
  bool stock = false;
  /// An anonymous function inside another function may leave it null, and then uses that one's.
  std::shared_ptr<const Scope> scope{};
  /// If set, it has no body, and each call goes to the function that the classes of its arguments select.
  std::shared_ptr<const Overloads> overloads{};
  /// Computed at the first call.
  mutable std::shared_ptr<const Liveness> liveness{};
};

}  // namespace weft::matlab

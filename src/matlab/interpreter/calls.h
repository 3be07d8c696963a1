// Calls of named functions and of handles. The user's functions are inlined: their bodies are traced in
// place.
#pragma once
#include <span>
#include <string>

#include "matlab/interpreter/builtin_calls.h"
#include "matlab/interpreter/callees.h"
#include "matlab/interpreter/jumps.h"

namespace weft::matlab {

class Expressions;
class Statements;

class Calls {
 public:
  Calls(Callees& callees, Frames& frames, Context& context, Dispatcher& dispatcher, Jumps& jumps,
        BuiltinCalls& builtins, Expressions& expressions, Statements& statements)
      : callees_(callees),
        frames_(frames),
        context_(context),
        dispatcher_(dispatcher),
        jumps_(jumps),
        builtins_(builtins),
        expressions_(expressions),
        statements_(statements) {}

  // These may return fewer than `nargout` values, and undefined ones. `ignored` is as in Invocation.

  /// Calls a handle, or the function that a string names.
  Values call(const Value& function, std::span<const Value> args, int nargout, std::uint64_t ignored = 0);
  Values call_named(const std::string& name, std::span<const Value> args, int nargout, std::uint64_t ignored);
  /// Calls a function for a builtin, which may do so several times, or inside a loop of its own.
  Values call_back(const Value& function, std::span<const Value> args, int nargout);

  /// Runs a function, and gives all its outputs as it leaves them: undefined, or unset on some paths. The
  /// values of the globals follow them. Nothing else may have run.
  [[nodiscard]] Values outputs_of(const Function& function, std::span<const Value> args,
                                  std::span<const Global> globals);

  /// Looks a name up as the running function sees it.
  [[nodiscard]] const Callee& resolve(const std::string& name);
  /// Evaluates `@name` or `@(x) ...`.
  [[nodiscard]] Value make_handle(const Expr& expr);

 private:
  Values call_function(const Function& function, const Handle* handle, std::span<const Value> args,
                       int nargout, std::uint64_t ignored);
  Values call_overloaded(const Function& function, std::span<const Value> args, int nargout,
                         std::uint64_t ignored);

  // These work on the current frame.

  void bind_parameters(std::span<const Value> args);
  Values run_body();
  [[nodiscard]] Values collect_results() const;

  Callees& callees_;
  Frames& frames_;
  Context& context_;
  Dispatcher& dispatcher_;
  Jumps& jumps_;
  BuiltinCalls& builtins_;
  Expressions& expressions_;
  Statements& statements_;
};

}  // namespace weft::matlab

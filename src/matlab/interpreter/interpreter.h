// An abstract interpreter: it runs MATLAB code on symbolic values.
//
// What the host knows is resolved on the way, and the rest is traced into a kernel. This class only connects
// the parts, which are listed below from the bottom up. Each part uses only those before it, except that the
// last five call one another as the syntax tree nests.
#pragma once
#include <span>

#include "matlab/builtins/evaluator.h"
#include "matlab/interpreter/assignments.h"
#include "matlab/interpreter/expressions.h"
#include "matlab/interpreter/references.h"
#include "matlab/interpreter/statements.h"

namespace weft::matlab {

class Interpreter final : public Evaluator {
 public:
  /// Implements arrayfun and its relatives. They start kernels, and so lie above the interpreter.
  using MapFunction = Values (*)(Interpreter&, Mapper, const Value& function, std::span<const Value> args,
                                 int nargout, bool uniform);

  /// Traces into the session's kernel. If `session` is null, it runs code on whole arrays instead.
  Interpreter(Callees& callees, Session* session, MapFunction map_function, Supervisor* supervisor = nullptr);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  Values call(const Value& function, std::span<const Value> args, int nargout) override;
  Values call_back(const Value& function, std::span<const Value> args, int nargout) override;
  Values map(Mapper mapper, const Value& function, std::span<const Value> args, int nargout,
             bool uniform) override;
  [[nodiscard]] const Invocation* invocation() const override { return frames_.running(); }
  [[nodiscard]] Value variable(std::string_view name) const override { return frames_.variable(name); }

  /// As Calls::outputs_of.
  [[nodiscard]] Values outputs_of(const Function& function, std::span<const Value> args,
                                  std::span<const Global> globals) {
    return calls_.outputs_of(function, args, globals);
  }

  [[nodiscard]] Dispatcher& dispatcher() { return dispatcher_; }
  [[nodiscard]] ColumnStandIns& columns() { return columns_; }

 private:
  MapFunction map_function_;

  // State.
  Frames frames_;
  Context context_;
  ColumnStandIns columns_;
  // Control flow that depends on the data.
  Branches branches_;
  Jumps jumps_;
  Loops loops_;
  Dispatcher dispatcher_;
  // Operations on values that may differ in class or shape between elements.
  TracedLookups lookups_;
  Updates updates_;
  BuiltinCalls builtins_;
  // The walk over the syntax tree.
  Calls calls_;
  References references_;
  Expressions expressions_;
  Assignments assignments_;
  Statements statements_;
};

}  // namespace weft::matlab

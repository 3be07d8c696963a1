// Where the interpreter has got to: the source line, and the chain of calls and iterations that led there.
//
// Functions are inlined and some loops are unrolled, so one node of the syntax tree is traced in many
// contexts, with different values in each. What is remembered about a branch or a loop is therefore keyed
// by its context as well as its node.
#pragma once
#include <cstdint>

#include "matlab/interpreter/frames.h"
#include "matlab/interpreter/supervisor.h"
#include "matlab/values/session.h"
#include "support/scoped_value.h"

namespace weft::matlab {

using frontend::RegionKey;

/// Says which of the things that one node may need is remembered.
enum class Question : std::uint8_t {
  // The paths of statements.
  clause,
  loop,
  loop_range_case,
  break_target,
  continue_target,
  return_target,
  // The paths of expressions.
  short_circuit,
  variable_or_function,
  item_read,
  item_written,
  operand_case,
  // The paths of a call of a builtin.
  argument_case,
  argument_is_empty,
  argument_is_row,
  argument_is_column,
};

class Context {
 public:
  /// Leaves a context when it is destroyed.
  using Guard = ScopedValue<std::uint64_t>;

  /// `session` is null if the code runs on whole arrays, and not in a kernel.
  Context(const Frames& frames, Session* session, Supervisor* supervisor)
      : frames_(frames), session_(session), supervisor_(supervisor) {}

  [[nodiscard]] bool in_kernel() const { return session_ != nullptr; }
  /// Only in a kernel.
  [[nodiscard]] Session& session() const { return *session_; }
  /// Null unless the code is a compiled loop.
  [[nodiscard]] Supervisor* supervisor() const { return supervisor_; }

  /// Attributes the instructions and errors that follow to a line of the running function.
  void locate(std::uint32_t line) const;
  /// Likewise, and attributes assumptions to the expression.
  void locate(const Expr& expr) const;

  /// `node` is null if the context alone is unique.
  [[nodiscard]] RegionKey key(const void* node, Question question) const {
    return {node, static_cast<std::uint64_t>(question), hash_};
  }
  /// The key for a question about the expression being traced.
  [[nodiscard]] RegionKey key_here(Question question) const;
  /// A hash of the steps that led here.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  /// Enters the context of one iteration or alternative.
  [[nodiscard]] Guard enter(std::uint64_t step);
  /// Enters a context that no other trace has, so nothing remembered in it is used again.
  [[nodiscard]] Guard enter_unique() { return enter(++unique_contexts_); }
  /// Enters the context of a call from the expression being traced.
  [[nodiscard]] Guard enter_call(const Function& function);
  /// Starts to number a builtin's callbacks afresh, and enters the context of the next one.
  [[nodiscard]] Guard start_builtin() { return {callbacks_, 0}; }
  [[nodiscard]] Guard enter_callback() { return enter(++callbacks_); }

 private:
  const Frames& frames_;
  Session* session_;
  Supervisor* supervisor_;
  std::uint64_t hash_ = 0;
  std::uint64_t unique_contexts_ = 0;
  std::uint64_t callbacks_ = 0;
};

}  // namespace weft::matlab

#pragma once
#include <vector>

#include "ir/builder.h"

namespace weft::passes {

using ir::Bits;
using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;

/// The base of passes that build a new kernel while walking the old one. A range may be walked many times.
class Rewriter {
 public:
  explicit Rewriter(const Kernel& kernel);
  virtual ~Rewriter() = default;

  /// Walks the whole kernel, and returns the new one.
  [[nodiscard]] Kernel run();

 protected:
  /// Runs before the walk. It may set the new domain, which is otherwise the old one's translation.
  virtual void begin() {}
  /// Runs after the walk.
  virtual void finish() {}
  /// Translates the instruction at `at`, and perhaps more. Returns the next one to translate.
  virtual Value visit(Value at) = 0;

  /// Visits from `first` up to `last`, which is left out.
  void walk(Value first, Value last);
  /// An old instruction with its operands replaced by their translations.
  [[nodiscard]] Inst translated(Value at) const;
  /// Translates an instruction as itself, and returns the next one.
  Value copy(Value at);

  /// Makes the exits from an old for_ leave a new region, so that its counter may become any value.
  void redirect_exits(Value loop, Value region) { exit_targets_[loop] = region; }

  const Kernel& in;
  ir::Builder out;
  /// The latest translation of each old value.
  std::vector<Value> map;

 private:
  std::vector<Value> exit_targets_;
};

/// Where each var and local is written.
class Writes {
 public:
  explicit Writes(const Kernel& kernel);

  /// Whether it is written after `first` and before `last`.
  [[nodiscard]] bool any_between(Value holder, Value first, Value last) const;

 private:
  /// Holders and positions, sorted.
  std::vector<std::pair<Value, Value>> writes_;
};

/// Calls `f` with each operand of an instruction.
template <class F>
void for_each_operand(const Inst& inst, F f) {
  for (const Value arg : inst.args) {
    if (arg != no_value) f(arg);
  }
}

constexpr bool is_loop(Op op) { return op == Op::for_ || op == Op::loop || op == Op::reduce; }

/// For each instruction, the opener of the innermost region around it, or no_value. An opener lies outside
/// its own region, and so does a closer.
[[nodiscard]] std::vector<Value> find_parents(const Kernel& kernel);

}  // namespace weft::passes

#pragma once
#include <vector>

#include "analysis/indices.h"
#include "ir/builder.h"
#include "ir/structure.h"

namespace weft::passes {

using namespace analysis;  // NOLINT(google-build-using-namespace): passes are written in its terms.
using ir::Bits;
using ir::Inst;
using ir::Kernel;
using ir::no_value;
using ir::Op;
using ir::Value;
using ir::Writes;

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

  /// Emits a sum whose atoms are old values.
  Value emit_sum(const Affine& sum);

  /// Makes the exits from an old for_ leave a new region, so that its counter may become any value.
  void redirect_exits(Value loop, Value region) { exit_targets_[loop] = region; }

  const Kernel& in;
  ir::Builder out;
  /// The latest translation of each old value.
  std::vector<Value> map;

 private:
  std::vector<Value> exit_targets_;
};

}  // namespace weft::passes

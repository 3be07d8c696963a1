// Tracing an operation once for each case of its operands.
//
// If y is a double on some paths and a single on others (see variants.h), `y + 1` is traced for both classes.
// A few cheap cases are all computed, and the result is selected. Otherwise the kernel branches on the tag.
#pragma once
#include <functional>
#include <span>

#include "matlab/interpreter/branches.h"
#include "matlab/values/variants.h"

namespace weft::matlab {

class Dispatcher {
 public:
  Dispatcher(Frames& frames, Context& context, Branches& branches)
      : frames_(frames), context_(context), branches_(branches) {}

  using Operation = std::function<Values(std::span<const Value>)>;

  /// Traces `use` for each combination of the operands' cases, so that it never sees a variant. If its only
  /// result will replace the value `replaced`, that may be updated in place.
  Values by_cases(std::span<const Value> operands, const Operation& use, Depth depth = Depth::top,
                  const Value& replaced = {});
  /// The same, for one operand and one result.
  [[nodiscard]] Value by_case(const Value& a, const std::function<Value(const Value&)>& use);
  /// Gives the value of one piece of code or the other, which may differ in class and size.
  Value either_way(const Array& condition, const std::function<Value()>& then,
                   const std::function<Value()>& otherwise, const Value& replaced = {});

  /// Whether code is short, and harmless for elements that do not need it, so that it can run without a
  /// branch. The code is traced to find out, and then dropped.
  [[nodiscard]] bool is_speculable(const std::function<void()>& code);

 private:
  Values branch_by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                         const Value& replaced);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
};

}  // namespace weft::matlab

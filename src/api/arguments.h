// What the C++ API's functions share: its rules for sequences, types and users' operators.
#pragma once
#include <initializer_list>

#include "array/operation.h"
#include "ops/fold.h"
#include "ops/scan.h"
#include "weft/algorithm.h"
#include "weft/shape.h"

namespace weft::detail {

/// An Operation whose new arrays go to the device of its operands, whichever is current.
class ApiCall : public Operation {
 public:
  ApiCall(const char* name, std::initializer_list<Operand> operands);

  /// A user's function, for the body of a task. Its result is converted to `type`, which must not narrow
  /// it; a result for a bool is only tested.
  [[nodiscard]] Combine traced(const BinaryFunction& f, DType type) const;
  [[nodiscard]] std::function<Term(const Term&)> traced(const UnaryFunction& f, DType type) const;

 private:
  [[nodiscard]] Term call(const std::function<Array()>& f, DType type) const;

  std::optional<DeviceScope> scope_;
};

/// All elements as a vector.
[[nodiscard]] Array sequence(const Array& a);
/// The same values. In a trace they count as traced, so tasks on them run in that kernel, where a user's
/// operator can see what it captures.
[[nodiscard]] Array here(const Array& a);
/// As `require`, but a condition that the host knows fails at once in a trace too. Left to the kernel, it
/// would come after the work on captured arrays that relies on it.
void require_of_sizes(const Array& condition, const std::vector<Array>& values, const Report& report);
void check_same_count(const Array& a, const Array& b);
/// `format` takes the two extents.
void require_equal(const Extent& a, const Extent& b, const char* format);
void check_real(const Array& a);
void check_not_empty(const Folding& folding);
void check_rising(const Array& vector, const char* what);
/// The type in which two operands meet, but f64 for an f32 that would round an integer.
[[nodiscard]] DType lossless_type(const Operand& a, const Operand& b);
/// Both as real arrays of that type, the first as a vector. A 64-bit integer beside f64 keeps its own.
[[nodiscard]] std::pair<Array, Array> comparable(const Operand& table, const Operand& values);

/// The type in which operands meet, or f64 if that is not floating.
[[nodiscard]] DType float_type(std::initializer_list<Operand> operands);
/// Integers and bools as f64.
[[nodiscard]] Array floating(const Operand& a);
/// The type that sums accumulate in.
[[nodiscard]] DType sum_type(DType type);
/// `value` in the type of an array that is to hold it, which must not narrow it.
[[nodiscard]] Array value_for(DType type, const Operand& value);
/// Null axes mean all of them.
[[nodiscard]] Folding folding_of(const Operand& a, const Axes* axes);

}  // namespace weft::detail

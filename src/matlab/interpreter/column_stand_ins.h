// A guard for bsxfun, whose function gets whole columns in Octave but single elements in a kernel.
//
// That makes no difference to an element-wise function. One that sums or subscripts its argument would
// silently give other results, so it is refused.
#pragma once
#include <string_view>
#include <vector>

#include "ir/kernel.h"
#include "matlab/values/value.h"
#include "support/scoped_value.h"

namespace weft::matlab {

class ColumnStandIns {
 public:
  /// While the result lives, these scalars of the kernel stand for columns.
  [[nodiscard]] ScopedValue<std::vector<ir::Value>> mark(std::vector<ir::Value> elements) {
    return {elements_, std::move(elements)};
  }
  /// Refuses `operation` if `a` is a scalar that was computed from one of them.
  void require_elementwise(const Value& a, std::string_view operation) const;

 private:
  std::vector<ir::Value> elements_;
};

}  // namespace weft::matlab

#include "matlab/compile/host.h"

#include "matlab/values/numeric.h"

namespace weft::matlab {

Value Turns::value() const {
  if (!columns.is_defined()) return Value::range(first, step, count, last(), Origin::host);
  if (columns.shape()[1].is(count)) return columns;
  return like(columns,
              Value::host(columns.type(), {columns.shape()[0].known(), count}, columns.numeric().host));
}

}  // namespace weft::matlab

#include "matlab/interpreter/dependence.h"

#include <algorithm>

namespace weft::matlab {

bool computed_from(const ir::Kernel& kernel, ir::Value value, ir::Value source, bool through_loads) {
  if (value < source) return false;
  std::vector<bool> derived(value - source + 1);
  derived[0] = true;
  for (ir::Value at = source + 1; at <= value; ++at) {
    derived[at - source] = (through_loads ? is_expression(kernel[at].op) : is_pure(kernel[at].op)) &&
                           std::ranges::any_of(kernel[at].args, [&](ir::Value arg) {
                             return arg != ir::no_value && arg >= source && derived[arg - source];
                           });
  }
  return derived.back();
}

}  // namespace weft::matlab

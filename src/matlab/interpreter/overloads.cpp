#include "matlab/interpreter/overloads.h"

#include "matlab/builtins/builtin.h"
#include "matlab/values/error.h"
#include "support/types.h"

namespace weft::matlab {
namespace {

/// A call is dispatched on the first of its arguments that has the highest rank.
int rank_of(const Value& a) {
  if (a.is_handle()) return 5;
  if (a.is_cell() || a.is_struct()) return 4;
  if (!a.is_array() || a.is_char()) return 1;
  if (a.type() == boolean) return 0;
  return is_integer(a.type()) ? 3 : part_type(a.type()) == f32 ? 2 : 1;
}

}  // namespace

FunctionPtr select_overload(const Function& function, std::span<const Value> args) {
  const auto& [methods, otherwise] = *function.overloads;
  const Value* dominant = nullptr;
  for (const Value& arg : args) {
    if (dominant == nullptr || rank_of(arg) > rank_of(*dominant)) dominant = &arg;
  }
  const auto method = dominant != nullptr ? methods.find(dominant->class_name()) : methods.end();
  if (method != methods.end()) return method->second;
  if (!otherwise.exists && find_builtin(function.name) == nullptr) {
    raise("Octave:undefined-function", "'{}' undefined", function.name);
  }
  return otherwise.code;
}

}  // namespace weft::matlab

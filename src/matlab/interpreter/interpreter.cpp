#include "matlab/interpreter/interpreter.h"

namespace weft::matlab {

Interpreter::Interpreter(Callees& callees, Session* session, MapFunction map_function, Supervisor* supervisor)
    : map_function_(map_function),
      context_(frames_, session, supervisor),
      branches_(frames_, context_),
      jumps_(frames_, context_, branches_),
      loops_(frames_, context_, branches_, jumps_),
      dispatcher_(frames_, context_, branches_),
      lookups_(context_, branches_, loops_),
      updates_(branches_, dispatcher_, lookups_),
      builtins_(context_, branches_, dispatcher_, columns_, *this),
      calls_(callees, frames_, context_, dispatcher_, jumps_, builtins_, expressions_, statements_),
      references_(frames_, context_, branches_, dispatcher_, columns_, lookups_, calls_, expressions_),
      expressions_(frames_, context_, branches_, dispatcher_, calls_, references_, assignments_),
      assignments_(frames_, context_, dispatcher_, updates_, references_, expressions_),
      statements_(frames_, context_, branches_, dispatcher_, jumps_, loops_, expressions_, assignments_) {}

Values Interpreter::call(const Value& function, std::span<const Value> args, int nargout) {
  return calls_.call(function, args, nargout);
}

Values Interpreter::call_back(const Value& function, std::span<const Value> args, int nargout) {
  return calls_.call_back(function, args, nargout);
}

Values Interpreter::map(Mapper mapper, const Value& function, std::span<const Value> args, int nargout,
                        bool uniform) {
  return map_function_(*this, mapper, function, args, nargout, uniform);
}

}  // namespace weft::matlab

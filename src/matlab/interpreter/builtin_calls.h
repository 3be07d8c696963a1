// Calls of builtins from a kernel, where an argument's class or shape may differ between elements.
//
// A builtin is written for arguments of one class, and often treats `[]`, vectors and matrices differently.
// So where the host cannot tell which an argument is, the builtin is traced once for each case that its
// Traits say it can tell apart.
#pragma once
#include <span>

#include "matlab/builtins/builtin.h"
#include "matlab/interpreter/column_stand_ins.h"
#include "matlab/interpreter/dispatcher.h"

namespace weft::matlab {

class BuiltinCalls {
 public:
  BuiltinCalls(Context& context, Branches& branches, Dispatcher& dispatcher, ColumnStandIns& columns,
               Evaluator& evaluator)
      : context_(context),
        branches_(branches),
        dispatcher_(dispatcher),
        columns_(columns),
        evaluator_(evaluator) {}

  Values call(const Builtin& builtin, std::span<const Value> args, int nargout);

 private:
  /// Gives the builtin data for which it is known whether each extent is 0, 1 or neither. The tests are
  /// numbered, two to an axis, and those before `first` have been made.
  Values call_by_lengths(const Builtin& builtin, std::span<const Value> args, int nargout, std::size_t first);
  /// Once an assumption about this call has failed, gives the builtin a first argument that is known to be
  /// `[]`, a row, a column or none of these.
  Values call_by_direction(const Builtin& builtin, std::span<const Value> args, int nargout);
  /// Branches on one of several numbered tests of the arguments.
  Values select_case(std::uint64_t number, const Array& condition, const Alternative& then,
                     const Alternative& otherwise);

  Context& context_;
  Branches& branches_;
  Dispatcher& dispatcher_;
  ColumnStandIns& columns_;
  Evaluator& evaluator_;
};

}  // namespace weft::matlab

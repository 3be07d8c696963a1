// Turning a function that calls itself into a loop with a stack, since kernels have no calls.
//
// One turn of the loop runs the body until it returns or calls. A call pushes its number and the variables
// that are read after it, sets the parameters, and starts a new turn. A return pops the number into `#resume`
// and starts a new turn too, in which guards skip every statement up to that call:
//
//   a = f(n - 1);            if #resume == 0,      push n, 1;  n = n - 1;  next turn
//   y = a * n;               elseif #resume == 1,  a = y;  pop n;  #resume = 0;  end
//                            if #resume == 0,      y = a * n;  end
//
// The stack holds real doubles. Arrays and handles may pass through a call, or be the same in all calls, but
// a check fails if one has to be kept on the stack.
#pragma once
#include "matlab/syntax/syntax.h"

namespace weft::matlab {

/// A little less than the host's default, so that the host is the one to report an endless recursion.
inline constexpr int max_stack_depth = 200;

[[nodiscard]] bool calls_itself(const Function& function);

/// A function with the same results that does not call itself. Null if its calls lie where a turn cannot
/// stop, as in an anonymous function.
[[nodiscard]] FunctionPtr without_recursion(const Function& function);

/// A function with the same variables, whose one statement is a loop of one turn that calls `function` and
/// returns. So a recursion that starts outside any loop can be compiled as loops are.
[[nodiscard]] FunctionPtr as_single_turn(const Function& function);

}  // namespace weft::matlab

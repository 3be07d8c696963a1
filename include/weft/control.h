// Control flow that depends on data. Inside `arrayfun` each body is called once, to be traced; outside,
// these run directly, so one element can be stepped through in a debugger.
#pragma once
#include <functional>

#include "weft/array.h"

namespace weft {

/// An array that can be assigned, whole or by index, inside loops and branches. Its first value fixes its
/// type and shape. Later values must have that type, and broadcast to that shape.
class Var : public Array {
 public:
  Var(const Array& initial, std::source_location where = std::source_location::current());
  template <Number T>
  Var(T initial, std::source_location where = std::source_location::current()) : Var(Array(initial), where) {}
  Var(const Var& other) : Var(static_cast<const Array&>(other)) {}
  ~Var() = default;

  Var& operator=(const Operand& value) & {
    assign(value);
    return *this;
  }
  template <std::same_as<Var> V>
  Var& operator=(const V& value) & {
    return *this = Operand(value, {});
  }
  /// Suppresses the usual copy assignment, which would make assigning an Array or a number ambiguous.
  Var& operator=(const volatile Var&) & = delete;
};

/// Calls `body(j)` for each j from `first` up to but not including `last`, as an i64.
void loop(const Operand& first, const Operand& last, const std::function<void(const Array&)>& body);
void loop_while(const std::function<Array()>& condition, const std::function<void()>& body,
                std::source_location where = std::source_location::current());
/// Leaves the innermost `loop` or `loop_while`.
void break_if(const Operand& condition);
void when(const Operand& condition, const std::function<void()>& then,
          const std::function<void()>& otherwise = {});

}  // namespace weft

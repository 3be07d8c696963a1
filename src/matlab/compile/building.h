// Shorthand for making syntax. The variables that Weft adds start with `#`, as no name of the user's can.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "matlab/syntax/syntax.h"
#include "matlab/values/value.h"

namespace weft::matlab::building {

[[nodiscard]] inline Expr name(std::string text) {
  return {.kind = Expr::Kind::name, .text = std::move(text)};
}

[[nodiscard]] inline Expr number(double value) {
  return {.value = std::make_shared<const Value>(Value::number(value))};
}

[[nodiscard]] inline Expr operation(BinaryOp op, Expr a, Expr b) {
  return {.kind = Expr::Kind::binary, .operands = {std::move(a), std::move(b)}, .binary = op};
}

/// `array(position)`
[[nodiscard]] inline Expr element(std::string array, std::string position) {
  return {.kind = Expr::Kind::index,
          .operands = {name(std::move(array))},
          .steps = {{.arguments = {name(std::move(position))}}}};
}

[[nodiscard]] inline Statement assignment(std::string variable, Expr value) {
  const std::uint32_t line = value.line;
  return {.line = line,
          .expressions = {{.kind = Expr::Kind::assign,
                           .line = line,
                           .operands = {name(std::move(variable)), std::move(value)}}}};
}

[[nodiscard]] inline Statement branch(Expr test, Block then, Block otherwise = {}) {
  return {.kind = Statement::Kind::if_,
          .line = test.line,
          .clauses = {{std::move(test), std::move(then)}, {std::nullopt, std::move(otherwise)}}};
}

/// A function that looks names up, and reports errors, as `home` does.
[[nodiscard]] inline FunctionPtr function_in(const Function& home, const std::vector<std::string>& parameters,
                                             std::vector<std::string> outputs, Block body) {
  Function function{.name = home.name,
                    .file = home.file,
                    .line = home.line,
                    .outputs = std::move(outputs),
                    .body = std::move(body),
                    .scope = home.scope};
  for (const std::string& parameter : parameters) function.parameters.push_back({parameter});
  return std::make_shared<const Function>(std::move(function));
}

}  // namespace weft::matlab::building

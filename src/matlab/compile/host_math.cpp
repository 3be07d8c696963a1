#include "matlab/compile/host_math.h"

#include <cmath>
#include <map>

#include "matlab/values/numeric.h"

namespace weft::matlab {

std::optional<Value> on_host_scalars(std::string_view function, std::span<const Value> args) {
  static const std::map<std::string_view, double (*)(double)> unary{
      {"acos", ::acos}, {"asin", ::asin}, {"atan", ::atan},   {"cos", ::cos},     {"cosh", ::cosh},
      {"erf", ::erf},   {"erfc", ::erfc}, {"exp", ::exp},     {"expm1", ::expm1}, {"log", ::log},
      {"log2", ::log2}, {"sin", ::sin},   {"log10", ::log10}, {"log1p", ::log1p}, {"sinh", ::sinh},
      {"tan", ::tan},   {"tanh", ::tanh}};
  std::vector<double> numbers;
  for (const Value& arg : args) {
    if (!arg.is_array() || !arg.is_scalar() || arg.type() != f64 || !is_literal(arg.numeric().node))
      return {};
    numbers.push_back(ir::from_bits<double>(arg.numeric().node->literal.re));
  }
  double result = NAN;
  if (numbers.size() == 2 && function == "power") result = std::pow(numbers[0], numbers[1]);
  if (const auto found = unary.find(function); numbers.size() == 1 && found != unary.end())
    result = found->second(numbers[0]);
  return std::isfinite(result) ? std::optional(Value::number(result, Origin::host)) : std::nullopt;
}

}  // namespace weft::matlab

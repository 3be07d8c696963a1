// Making and inspecting arrays in tests.
#pragma once
#include <gmock/gmock.h>
#include <weft/weft.h>

#include <functional>
#include <string>
#include <vector>

namespace weft::test {

template <Number T = double>
Array vector_of(std::initializer_list<T> values) {
  return from_host(std::span(values.begin(), values.size()));
}

/// 0, 1, 2... in a stored array of f64.
inline Array counting(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  std::vector<double> values(static_cast<std::size_t>(count));
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<double>(k);
  return from_host(values, shape);
}

inline std::vector<double> values(const Array& a) { return a.to_vector<double>(); }

/// The message of the Error that `code` throws, which must have this code.
inline std::string refusal(Code expected, const std::function<void()>& code) {
  try {
    code();
  } catch (const Error& error) {
    EXPECT_EQ(static_cast<int>(error.code()), static_cast<int>(expected)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace weft::test

/// Expects an expression to throw an Error with this code, whose message contains the text.
#define EXPECT_REFUSED(expression, code, text)                                        \
  EXPECT_THAT(::weft::test::refusal(::weft::Code::code, [&] { (void)(expression); }), \
              ::testing::HasSubstr(text))

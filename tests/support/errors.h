#pragma once
#include <gmock/gmock.h>

#include "weft/error.h"

namespace weft::test {

/// Matches a function that throws an Error with this code, whose message contains `text`.
inline auto fails_with(Code code, const std::string& text) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, testing::HasSubstr(text))));
}

}  // namespace weft::test

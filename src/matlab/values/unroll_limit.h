// The most iterations that a loop is unrolled for. Error messages below the interpreter cite it too.
#pragma once
#include <cstdint>

namespace weft::matlab {

inline constexpr std::int64_t max_unrolled = 4096;

}  // namespace weft::matlab

// The limit on loops that are written out, for the loops themselves and for the errors that cite it.
#pragma once
#include <cstdint>

namespace weft::matlab {

inline constexpr std::int64_t max_unrolled = 4096;

}  // namespace weft::matlab

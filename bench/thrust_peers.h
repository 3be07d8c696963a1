#pragma once
#include <cstdint>
#include <vector>

namespace weft::bench {

enum class System : std::uint8_t { openmp, tbb };
enum class Algorithm : std::uint8_t { sort, scan, reduce };

/// For float and double. A sort works on `output` alone.
template <class T>
void run_thrust(System system, Algorithm algorithm, const std::vector<T>& input, std::vector<T>& output);

}  // namespace weft::bench

// Seeds and choices for random programs.
#pragma once
#include <weft/device.h>

#include <random>
#include <string>
#include <vector>

#include "support/environment.h"

namespace weft::test {

/// A kernel costs an OpenCL or CUDA compiler far more than it costs the CPU's.
inline std::vector<std::uint64_t> batch(std::uint64_t usual) {
  const std::string id = Device::current().id();
  return seeds(usual * (full_run() ? 30 : 1) / (id == "cpu" || id == "reference" ? 1 : 10));
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}
  std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(limit));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }
  template <class T>
  T& one_of(std::vector<T>& choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace weft::test

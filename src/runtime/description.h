// What a back end tells `explain` about a kernel.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "ir/kernel.h"
#include "schedule/scattered.h"

namespace weft::runtime {

/// What a program decided for one launch.
struct Choice {
  /// Which of its entry points did the work.
  std::size_t entry = 0;
  std::string threads;
};

/// A launch that has happened.
struct Query {
  /// As it was prepared.
  const ir::Kernel& kernel;
  std::span<const std::int64_t> domain;
  std::span<const ir::Bits> scalars;
  std::size_t entry = 0;
  bool wants_code = false;
};

struct Description {
  std::string schedule;
  std::string compiler;
  std::string code{};
  std::vector<schedule::Scattered> scattered{};
  /// The sites of the locals that live in scratch memory.
  std::vector<std::uint32_t> scratch{};
};

}  // namespace weft::runtime

// Turns a prepared kernel into C, with one entry point for each grid that may suit it.
#pragma once
#include <string>
#include <vector>

#include "backends/simt/dialect.h"
#include "backends/simt/signature.h"
#include "schedule/gpu/grid.h"

namespace weft::simt {

struct Entry {
  std::string name;
  schedule::Grid grid;
  Signature signature;
};

struct Source {
  Features features;
  /// The same in both dialects.
  std::string code;
  /// The first has a thread per element. It alone can tell which element stopped, and why.
  std::vector<Entry> entries;

  [[nodiscard]] std::string text(Dialect dialect) const { return prelude(dialect, features) + code; }
};

[[nodiscard]] Source generate(const ir::Kernel& kernel, const schedule::GridLimits& limits,
                              std::int64_t argument_bytes);

}  // namespace weft::simt

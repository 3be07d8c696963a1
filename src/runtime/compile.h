#pragma once
#include <memory>
#include <vector>

#include "ir/invariant.h"
#include "runtime/backend.h"

namespace weft::runtime {

class Context;

/// A loaded kernel, with what the host must do to launch it.
struct Compiled {
  std::unique_ptr<Program> program;
  std::size_t rank = 0;
  std::size_t params = 0;
  std::size_t buffers = 0;
  std::vector<passes::Repack> repacks;
  /// The domain's extents, then the stride of each repack, then the padding if there is any.
  ir::HostValues host_values;
  /// Buffers that a launch builds on, and so must be restored before it is repeated with more scratch.
  std::vector<std::uint32_t> restored;
  bool from_disk = false;
};

/// Optimises a specialised kernel, and loads its binary from the disk cache or else compiles it.
[[nodiscard]] Compiled compile(Context& context, ir::Kernel kernel);

}  // namespace weft::runtime

#pragma once
#include <memory>
#include <vector>

#include "ir/invariant.h"
#include "passes/tabulate_axes.h"
#include "runtime/backend.h"

namespace weft::runtime {

class Context;

/// A kernel that runs first, and fills tables for another; see passes/tabulate_axes.h.
struct Filler {
  ir::Kernel kernel;
  ir::HostValues extent;
};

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
  std::vector<Filler> fillers{};
  /// They are the buffers that follow the launch's own.
  std::vector<passes::Table> tables{};
};

/// Optimises a specialised kernel, and loads its binary from the disk cache or else compiles it. Throws
/// Code::cancelled, without waiting for a long compilation to end, if that is requested meanwhile.
[[nodiscard]] Compiled compile(Context& context, ir::Kernel kernel, Cancellation cancellation);
/// The same, with tables for the work that depends on one axis. The kernel must suit them.
[[nodiscard]] Compiled compile_with_tables(Context& context, ir::Kernel kernel, Cancellation cancellation);

}  // namespace weft::runtime

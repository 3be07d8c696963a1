#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ir/kernel.h"
#include "runtime/buffer.h"
#include "runtime/key.h"

namespace weft::runtime {

/// The lowest element that failed a check.
struct Failure {
  std::int64_t element = 0;
  std::uint32_t check = 0;
  std::array<ir::Bits, 3> values{};
};

/// One value for each of a kernel's params, and one buffer for each of its buffers.
struct Inputs {
  std::vector<ir::Bits> scalars;
  std::vector<BufferPtr> buffers;
  /// It changes an existing array, so once it has started it is not cancelled. Such a kernel has no checks,
  /// and no loops.
  bool in_place = false;
  /// The kernel's key, if the caller has kept it.
  std::optional<Key> key{};
};

/// Runs a kernel as the front end built it: finds it by structure or specialises, optimises and compiles
/// it, then launches it with as much scratch memory as it turns out to need. An empty domain does nothing.
[[nodiscard]] std::optional<Failure> launch(Context& context, const ir::Kernel& kernel, const Inputs& inputs);

}  // namespace weft::runtime

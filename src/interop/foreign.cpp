#include "interop/foreign.h"

#include <bit>

#include "array/trace.h"
#include "ops/sizes.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/types.h"
#include "weft/interop.h"

namespace weft::detail {

bool is_on_host(const runtime::Context& device) {
  return device.backend().shares_host_memory() || device.id() == "reference";
}

Extents foreign_extents(const Shape& shape) {
  const Extents extents(shape.begin(), shape.end());
  check_sizes(extents);
  return extents;
}

runtime::BufferPtr foreign_buffer(runtime::Context& device, void* memory, bool writable, DType type,
                                  std::int64_t count, std::shared_ptr<void> owner) {
  if (memory == nullptr) reject(Code::invalid_argument, "the pointer is null, but the shape is not empty");
  runtime::Backend& backend = device.backend();
  // CUDA's libraries load a complex number whole.
  const std::size_t alignment = size_of(is_on_host(device) ? part_type(type) : type);
  if (backend.has_pointers() && std::bit_cast<std::uintptr_t>(memory) % alignment != 0) {
    reject(Code::invalid_argument, "the address {} is not a multiple of {}, as {} needs on {}", memory,
           alignment, name_of(type), device.id());
  }
  const std::size_t bytes = static_cast<std::size_t>(count) * size_of(type);
  if (const std::string problem = backend.problem_with(memory, bytes, writable); !problem.empty()) {
    reject(Code::invalid_argument, "{} cannot use this memory: {}", device.id(), problem);
  }
  backend.wait_for_all_streams();
  return std::make_shared<runtime::Buffer>(device, bytes, memory, writable, std::move(owner));
}

Array adopt(void* memory, bool writable, DType type, const Shape& shape, std::function<void()> release,
            Device device, std::source_location where) {
  const Operation operation("adopt", where);
  const Untraced untraced;
  const Extents extents = foreign_extents(shape);
  const std::int64_t count = count_of(extents).known();
  const auto owner = std::make_shared<Release>();
  Array result =
      make_stored(type, extents,
                  count == 0 ? allocate(device.context(), type, extents)
                             : foreign_buffer(device.context(), memory, writable, type, count, owner));
  owner->function = std::move(release);
  return result;
}

}  // namespace weft::detail

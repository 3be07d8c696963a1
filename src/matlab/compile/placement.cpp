#include "matlab/compile/placement.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/values/numeric.h"
#include "runtime/context.h"

namespace weft::matlab {
namespace {

constexpr std::size_t least_lent_bytes = std::size_t{1} << 16;

Value placed_array(const Value& value, runtime::Context& device) {
  const Numeric& numeric = value.numeric();
  if (numeric.host) {
    const std::size_t bytes = static_cast<std::size_t>(value.count().known()) * size_of(numeric.type);
    const bool is_there = numeric.node && numeric.node->device == &device;
    if (is_there || bytes < least_lent_bytes || device.id() != "cpu") return value;
    const auto owner = std::const_pointer_cast<void>(numeric.host);
    numeric.node =
        detail::stored_node(numeric.type, numeric.shape,
                            std::make_shared<runtime::Buffer>(device, bytes, owner.get(), false, owner));
    return value;
  }
  if (!numeric.node || numeric.node->device == nullptr || numeric.node->device == &device) return value;
  return like(value, Value(Numeric{.type = numeric.type,
                                   .shape = numeric.shape,
                                   .node = value.array().to(Device(device)).node(),
                                   .on_device = numeric.on_device,
                                   .stays_complex = numeric.stays_complex}));
}

/// Gives the very same value if nothing in it moves, so that the host can tell that it is unchanged.
Value placed(const Value& value, runtime::Context& device) {
  if (value.is_array()) return placed_array(value, device);
  bool has_moved = false;
  const auto place = [&](Value& part) { has_moved |= !std::exchange(part, placed(part, device)).is(part); };
  if (value.is_handle()) {
    Handle handle = value.function();
    for (Capture& capture : handle.captures) place(capture.value);
    return has_moved ? Value::handle(std::move(handle)) : value;
  }
  if (!value.is_cell() && !value.is_struct()) return value;
  Container container = value.container();
  std::ranges::for_each(container.items, place);
  return has_moved ? Value(std::move(container)) : value;
}

}  // namespace

Device serial_device() { return Device::current().id() == "reference" ? Device::current() : Device("cpu"); }

Values on_current_device(const Values& values) {
  Values moved;
  moved.reserve(values.size());
  for (const Value& value : values) moved.push_back(placed(value, detail::default_device()));
  return moved;
}

bool has_gpu_array(const Value& value) {
  if (value.is_handle())
    return std::ranges::any_of(value.function().captures, has_gpu_array, &Capture::value);
  if (value.is_cell() || value.is_struct())
    return std::ranges::any_of(value.container().items, has_gpu_array);
  return value.is_array() && value.numeric().on_device;
}

}  // namespace weft::matlab

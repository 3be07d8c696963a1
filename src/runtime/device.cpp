#include "weft/device.h"

#include <algorithm>
#include <utility>

#include "runtime/backend.h"
#include "runtime/context.h"
#include "runtime/pool.h"
#include "support/thread_context.h"
#include "weft/error.h"

namespace weft {

runtime::Context& runtime::current_context() {
  Context* const chosen = thread_context.device;
  return chosen != nullptr ? *chosen : default_context_for_work();
}

Device::Device(std::string_view id) : context_(&runtime::find_context(id)) {}

Device Device::current() { return Device(runtime::current_context()); }

std::string Device::id() const { return context_->id(); }

std::string Device::name() const { return context_->backend().name(); }

std::int64_t Device::total_memory() const { return context_->pool().total_bytes(); }

void Device::cancel() const noexcept { ++context_->cancellations(); }

std::vector<Device> devices() {
  std::vector<runtime::BackendStatus> survey = runtime::survey_backends();
  try {
    const runtime::Context* chosen = &runtime::default_context();
    std::ranges::stable_partition(survey, [chosen](const runtime::BackendStatus& status) {
      return std::ranges::count(status.devices, chosen) > 0;
    });
  } catch (const Error& error) {
    // The list is most useful just when the default is unavailable.
    if (error.code() != Code::device_unavailable) throw;
  }
  std::vector<Device> found;
  for (const runtime::BackendStatus& status : survey) {
    for (runtime::Context* context : status.devices) {
      if (context->usable()) found.emplace_back(*context);
    }
  }
  return found;
}

DeviceScope::DeviceScope(Device device)
    : previous_(std::exchange(thread_context.device, &device.context())) {}

DeviceScope::~DeviceScope() { thread_context.device = previous_; }

}  // namespace weft

#include "runtime/device_entry.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/log.h"
#include "support/thread_context.h"

namespace weft::runtime {

/// A copy of the driver's stack of current devices. It is freed whenever it becomes empty, so that it needs
/// no destructor to run when the thread ends, which would be before static objects end their entries.
struct EnteredDevices {
  struct Entry {
    Context* context;
    std::weak_ptr<bool> alive;
  };
  std::vector<Entry> stack;
};

namespace {

using Entered = EnteredDevices::Entry;

void push(const Entered& entry) {
  EnteredDevices*& entered = thread_context.entered_devices;
  entry.context->backend().enter();
  if (entered == nullptr) entered = new EnteredDevices;
  entered->stack.push_back(entry);
}

/// The driver can only pop, so live entries above an ended one are popped too, and pushed again.
void drop_ended() {
  EnteredDevices*& entered = thread_context.entered_devices;
  const auto has_ended = [](const Entered& entry) { return entry.alive.expired(); };
  std::vector<Entered> kept;
  while (entered != nullptr && std::ranges::any_of(entered->stack, has_ended)) {
    const Entered top = entered->stack.back();
    entered->stack.pop_back();
    if (entered->stack.empty()) delete std::exchange(entered, nullptr);
    top.context->backend().leave();
    if (!has_ended(top)) kept.insert(kept.begin(), top);
  }
  std::ranges::for_each(kept, push);
}

}  // namespace

DeviceEntry::DeviceEntry(Context& context) {
  if (context.backend().shares_host_memory()) return;
  drop_ended();
  alive_ = std::make_shared<bool>();
  push({&context, alive_});
}

DeviceEntry::~DeviceEntry() {
  if (!alive_) return;
  alive_.reset();
  try {
    drop_ended();
  } catch (const std::exception& error) {
    // The process is exiting or forked, or the device is broken, which the next call reports.
    log_line("interop", error.what());
  }
}

}  // namespace weft::runtime

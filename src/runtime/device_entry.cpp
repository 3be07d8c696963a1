#include "runtime/device_entry.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/log.h"

namespace weft::runtime {
namespace {

struct Entered {
  Context* context;
  std::weak_ptr<bool> alive;
};

/// Mirrors the driver's stack. It exists only while it has entries, since static objects outlive a thread's.
thread_local std::vector<Entered>* entered = nullptr;

void push(const Entered& entry) {
  entry.context->backend().enter();
  if (entered == nullptr) entered = new std::vector<Entered>;
  entered->push_back(entry);
}

void drop_ended() {
  const auto has_ended = [](const Entered& entry) { return entry.alive.expired(); };
  std::vector<Entered> kept;
  while (entered != nullptr && std::ranges::any_of(*entered, has_ended)) {
    const Entered top = entered->back();
    entered->pop_back();
    if (entered->empty()) delete std::exchange(entered, nullptr);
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

#pragma once
#include <memory>

namespace weft::runtime {

class Context;

/// Makes a device current on this thread while it lives, for the user's own calls to its driver. Entries may
/// end in any order. If one is destroyed on another thread, its device is popped when the first thread next
/// begins or ends an entry.
class DeviceEntry {
 public:
  explicit DeviceEntry(Context& context);
  DeviceEntry(const DeviceEntry&) = delete;
  DeviceEntry& operator=(const DeviceEntry&) = delete;
  ~DeviceEntry();

 private:
  std::shared_ptr<bool> alive_;
};

}  // namespace weft::runtime

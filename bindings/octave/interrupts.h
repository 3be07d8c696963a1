// Stopping kernels on Ctrl-C. Octave's signal handlers only set flags, which a kernel never reads.
#pragma once
#include "weft/device.h"

namespace weft::binding {

/// From now on, an interrupt within an InterruptibleScope cancels this device's kernels.
void watch_device(Device device);

class InterruptibleScope {
 public:
  InterruptibleScope();
  InterruptibleScope(const InterruptibleScope&) = delete;
  InterruptibleScope& operator=(const InterruptibleScope&) = delete;
  ~InterruptibleScope();
};

}  // namespace weft::binding

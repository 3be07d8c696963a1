#pragma once
#include <concepts>
#include <functional>

#include "weft/array.h"
#include "weft/device.h"

namespace weft {
namespace detail {
[[nodiscard]] double median_seconds(const std::function<void()>& run);
}

/// The seconds that `work()` typically takes on `device`. It runs until it needs no more compiling, then at
/// least three more times, and each time the device is waited for. `work` must return or keep the arrays
/// that it makes, since one that is dropped is never computed.
template <std::invocable F>
[[nodiscard]] double timeit(F work, Device device = Device::current()) {
  const DeviceScope scope(device);
  return detail::median_seconds([&] {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      device.wait();
    } else {
      [[maybe_unused]] const auto& result = work();
      if constexpr (std::derived_from<std::remove_cvref_t<decltype(result)>, Array>) {
        if (result.device() != device) result.device().wait();
      }
      device.wait();
    }
  });
}

}  // namespace weft

#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {
namespace runtime {
class Context;
}

/// A place where arrays live and kernels run. Copies are cheap and refer to the same device.
class Device {
 public:
  /// `cpu`, `cuda[:N]`, `opencl[:N]` or `reference`. Throws, saying why, if there is no such device.
  explicit Device(std::string_view id);
  explicit Device(runtime::Context& context) : context_(&context) {}

  /// Where this thread's new arrays go: the innermost DeviceScope, else `WEFT_DEVICE`, else a CUDA GPU,
  /// else an OpenCL GPU, else the CPU.
  [[nodiscard]] static Device current();

  /// As the constructor takes it, for example `cuda:0`.
  [[nodiscard]] std::string id() const;
  /// The hardware's own name.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::int64_t total_memory() const;
  /// Bytes that new arrays could use, those in Weft's pool included.
  [[nodiscard]] std::int64_t available_memory() const;

  /// Evaluates every array on this device that is still referenced, and waits for the results.
  void wait() const;
  /// Stops the kernels that are running now; the calls that started them throw Code::cancelled, and
  /// existing arrays keep their values. Safe in a signal handler and from any thread.
  void cancel() const noexcept;

  [[nodiscard]] runtime::Context& context() const { return *context_; }
  friend bool operator==(const Device&, const Device&) = default;

 private:
  runtime::Context* context_;
};

/// Every usable device, the default's kind first. `reference` is not listed.
[[nodiscard]] std::vector<Device> devices();

/// Makes a device current on this thread while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  runtime::Context* previous_;
};

}  // namespace weft

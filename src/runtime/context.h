// The runtime's state for one device, and finding devices.
#pragma once
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft::runtime {

class Backend;
class KernelCache;
class Pool;

/// A back end with its memory pool and kernel cache. Never destroyed.
class Context {
 public:
  /// `plugin` is an address within the file that holds the back end's code, unless that is the library.
  Context(std::string id, std::unique_ptr<Backend> backend, const void* plugin = nullptr);

  [[nodiscard]] const std::string& id() const { return id_; }
  /// Throws Code::device_unavailable unless `usable`.
  [[nodiscard]] Backend& backend() const;
  /// False in a forked child that inherited a back end which cannot work there.
  [[nodiscard]] bool usable() const noexcept;
  [[nodiscard]] const void* plugin() const { return plugin_; }
  [[nodiscard]] Pool& pool() const { return *pool_; }
  [[nodiscard]] KernelCache& kernels() const { return *kernels_; }
  /// Counts the requests to cancel.
  [[nodiscard]] std::atomic<std::uint32_t>& cancellations() { return cancellations_; }

 private:
  std::string id_;
  Backend* backend_;
  const void* plugin_;
  Pool* pool_;
  KernelCache* kernels_;
  int fork_depth_;
  std::atomic<std::uint32_t> cancellations_ = 0;
};

/// The device with this id, loading its plug-in if need be. Throws Code::device_unavailable, saying why.
[[nodiscard]] Context& find_context(std::string_view id);
/// The device that WEFT_DEVICE names, else the best one.
[[nodiscard]] Context& default_context();
/// The same, for work that is about to go there. It warns once if an NVIDIA GPU had to be passed over.
[[nodiscard]] Context& default_context_for_work();
/// As Device::current.
[[nodiscard]] Context& current_context();

/// What became of loading one kind of back end.
struct BackendStatus {
  std::string kind;
  std::vector<Context*> devices;
  /// Why there are no devices.
  std::string problem;
};

/// Loads every plug-in: cuda, opencl and cpu, in that order.
[[nodiscard]] std::vector<BackendStatus> survey_backends();

}  // namespace weft::runtime

// The current device under other limits, with a note of what it is asked to do.
#pragma once
#include <functional>
#include <set>

#include "backends/simt/device.h"
#include "runtime/context.h"

namespace weft::test {

class WatchedDevice final : public simt::Device {
 public:
  /// It claims one compute unit, so that small domains get every schedule; then `adjust` edits its target.
  static WatchedDevice& make(const std::function<void(simt::Target&)>& adjust = {});

  runtime::Context* context = nullptr;
  /// Applied to each source before it is compiled.
  std::function<void(std::string&)> edit;
  std::function<void()> before_slice;
  std::string last_source;
  /// The entry point of each slice.
  std::vector<std::string> slices;
  std::vector<std::int64_t> slice_threads;
  /// Calls that block until the device is idle.
  int waits = 0;
  std::size_t downloaded_bytes = 0;

  [[nodiscard]] std::set<std::string> entries() const { return {slices.begin(), slices.end()}; }

  platform::MemoryFigures memory() override { return real_.memory(); }
  runtime::Memory allocate(std::size_t bytes) override { return real_.allocate(bytes); }
  void release(runtime::Memory memory, std::size_t bytes) noexcept override { real_.release(memory, bytes); }
  void upload(runtime::Memory to, std::size_t offset, const void* from, std::size_t bytes) override {
    real_.upload(to, offset, from, bytes);
  }
  void download(void* to, runtime::Memory from, std::size_t offset, std::size_t bytes) override {
    ++waits;
    downloaded_bytes += bytes;
    real_.download(to, from, offset, bytes);
  }
  void copy(runtime::Memory to, runtime::Memory from, std::size_t offset, std::size_t bytes) override {
    real_.copy(to, from, offset, bytes);
  }
  void wait() override {
    ++waits;
    real_.wait();
  }
  [[nodiscard]] bool has_pointers() const override { return real_.has_pointers(); }
  std::string compiler_identity() override { return {}; }
  std::string build(const std::string& source) override;
  std::unique_ptr<simt::Module> open(std::string_view binary, std::span<const std::string> entries) override;

 private:
  WatchedDevice(simt::Device& real, simt::Target target) : Device(std::move(target)), real_(real) {}

  simt::Device& real_;
};

}  // namespace weft::test

#pragma once
#include <deque>

#include "backends/reference/reference.h"
#include "runtime/context.h"
#include "support/error.h"

namespace weft::test {

/// The interpreter with little memory, and with a "binary" that is the kernel's text.
class MockDevice final : public reference::Reference {
 public:
  static constexpr std::int64_t total = std::int64_t{64} << 20;

  /// A new device, with an empty memory cache. Like any, it is never destroyed.
  static MockDevice& make(std::string compiler = {}) {
    static auto* const contexts = new std::deque<runtime::Context>;
    auto owned = std::make_unique<MockDevice>();
    MockDevice& device = *owned;
    device.identity = std::move(compiler);
    device.context = &contexts->emplace_back("mock", std::move(owned));
    return device;
  }

  runtime::Context* context = nullptr;
  std::string identity;
  std::int64_t used = 0;
  int allocations = 0;
  std::size_t downloaded = 0;
  std::vector<ir::Kernel> compiled;
  int loads_to_fail = 0;
  std::function<void(const ir::Kernel&)> before_compiling;

  platform::MemoryFigures memory() override { return {total, total - used}; }

  runtime::Memory allocate(std::size_t bytes) override {
    if (used + static_cast<std::int64_t>(bytes) > total) return nullptr;
    used += static_cast<std::int64_t>(bytes);
    ++allocations;
    return Reference::allocate(bytes);
  }

  void release(runtime::Memory memory, std::size_t bytes) noexcept override {
    used -= static_cast<std::int64_t>(bytes);
    Reference::release(memory, bytes);
  }

  void download(void* to, runtime::Memory from, std::size_t offset, std::size_t bytes) override {
    downloaded += bytes;
    Reference::download(to, from, offset, bytes);
  }

  std::string compiler_identity() override { return identity; }

  std::string compile(const ir::Kernel& kernel) override {
    if (before_compiling) before_compiling(kernel);
    return to_string(compiled.emplace_back(kernel));
  }

  std::unique_ptr<runtime::Program> load(const ir::Kernel& kernel, std::string_view binary) override {
    if (loads_to_fail-- > 0) fail(Code::device_failure, "the binary was refused");
    // Not an Error, which the runtime would take as a reason to compile again.
    if (binary != to_string(kernel)) throw std::logic_error("the wrong binary was loaded");
    return Reference::load(kernel, binary);
  }
};

}  // namespace weft::test

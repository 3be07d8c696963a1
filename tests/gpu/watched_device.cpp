#include "gpu/watched_device.h"

namespace weft::test {
namespace {

class WatchedModule final : public simt::Module {
 public:
  WatchedModule(WatchedDevice& device, std::unique_ptr<Module> real, std::span<const std::string> entries)
      : device_(device), real_(std::move(real)), entries_(entries.begin(), entries.end()) {}

  std::int64_t largest_group(std::size_t entry) override { return real_->largest_group(entry); }
  void run(std::size_t entry, std::span<std::uint64_t> arguments, std::int64_t groups,
           std::int64_t group_size) override {
    if (device_.before_slice) device_.before_slice();
    device_.slices.push_back(entries_[entry]);
    device_.slice_threads.push_back(groups * group_size);
    real_->run(entry, arguments, groups, group_size);
  }

 private:
  WatchedDevice& device_;
  std::unique_ptr<Module> real_;
  std::vector<std::string> entries_;
};

}  // namespace

WatchedDevice& WatchedDevice::make(const std::function<void(simt::Target&)>& adjust) {
  auto& real = dynamic_cast<simt::Device&>(runtime::current_context().backend());
  simt::Target target = real.target();
  target.limits.units = 1;
  target.gpu = false;
  if (adjust) adjust(target);
  std::unique_ptr<WatchedDevice> owner(new WatchedDevice(real, std::move(target)));
  WatchedDevice& device = *owner;
  // Contexts are never destroyed.
  static auto* const contexts = new std::vector<runtime::Context*>;
  device.context = contexts->emplace_back(new runtime::Context("watched", std::move(owner)));
  return device;
}

std::string WatchedDevice::build(const std::string& source) {
  last_source = source;
  if (edit) edit(last_source);
  return real_.build(last_source);
}

std::unique_ptr<simt::Module> WatchedDevice::open(std::string_view binary,
                                                  std::span<const std::string> entries) {
  return std::make_unique<WatchedModule>(*this, real_.open(binary, entries), entries);
}

}  // namespace weft::test

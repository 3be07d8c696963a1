// The runtime's state for one device, and finding devices.
#pragma once
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft::runtime {

class Backend;

/// A back end with its memory pool and kernel cache. Never destroyed.
class Context {
 public:
  Context(std::string id, std::unique_ptr<Backend> backend);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] Backend& backend() const { return *backend_; }

 private:
  std::string id_;
  Backend* backend_;
};

/// The device with this id, loading its plug-in if need be. Throws Code::device_unavailable, saying why.
[[nodiscard]] Context& find_context(std::string_view id);
/// As Device::current.
[[nodiscard]] Context& current_context();

}  // namespace weft::runtime

// A hash of everything that tracing can see of a call without reading a device's memory.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "array/node.h"
#include "runtime/key.h"

namespace weft::detail::frontend {

/// A language adds its function and its values. Calls with one key then differ only in what their buffers
/// hold.
class Fingerprint {
 public:
  template <class T>
    requires std::is_scalar_v<T>
  void add(T number) {
    add_bytes(&number, std::span(&number, 1).size_bytes());
  }
  void add(const std::string& text);
  void add(const Extent& extent);
  /// An array, or null.
  void add(const NodePtr& node);
  void add_bytes(const void* bytes, std::size_t count);
  /// An object that never changes, by its address.
  void add_identity(const std::shared_ptr<const void>& object);

  /// Leaves the call without a key unless `condition` holds.
  void require(bool condition) { is_usable_ = is_usable_ && condition; }
  [[nodiscard]] bool is_usable() const { return is_usable_; }

  /// Nothing if the values are large, or belong to a kernel, or are better stored before they are used.
  [[nodiscard]] std::optional<runtime::Key> key() const;
  /// What the arrays hold, in an order that the key fixes. Each buffer comes once.
  [[nodiscard]] const std::vector<runtime::BufferPtr>& buffers() const { return buffers_; }
  /// The objects whose addresses are in the key. No other gets such an address while these are kept.
  [[nodiscard]] const std::vector<std::weak_ptr<const void>>& identities() const { return identities_; }

 private:
  std::string bytes_;
  std::vector<runtime::BufferPtr> buffers_;
  std::vector<std::weak_ptr<const void>> identities_;
  bool is_usable_ = true;
};

}  // namespace weft::detail::frontend

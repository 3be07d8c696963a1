// Everything about values that tracing can see without reading a device's memory.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "matlab/syntax/syntax.h"
#include "matlab/values/numeric.h"
#include "runtime/key.h"

namespace weft::matlab {

/// Values with one fingerprint differ only in what their buffers hold, and in what their names call.
class Fingerprint {
 public:
  template <class T>
    requires std::is_scalar_v<T>
  void add(T number) {
    add_bytes(&number, std::span(&number, 1).size_bytes());
  }
  void add(const Value& value);

  /// Nothing if the values are large, or of a kind that only a kernel makes, or better stored before use.
  [[nodiscard]] std::optional<runtime::Key> key() const;

  /// What the values hold, in an order that the key fixes. Each buffer comes once.
  std::vector<runtime::BufferPtr> buffers;
  std::vector<FunctionPtr> functions;
  /// The objects whose addresses are in the key. No other gets such an address while these are kept.
  std::vector<std::weak_ptr<const void>> addresses;

 private:
  void add_bytes(const void* bytes, std::size_t count);
  template <class... T>
  void add_each(const T&... parts) {
    (add(parts), ...);
  }
  template <class T>
  void add(const std::vector<T>& items);
  template <class T>
  void add(const std::optional<T>& item);
  void add_address(const std::shared_ptr<const void>& object);
  void add(const std::string& text);
  void add(const Extent& extent);
  void add(const NodePtr& node);
  void add(const Progression& range);
  void add(const Facts& facts);
  void add(const Numeric& numeric);
  void add(const Capture& capture);
  void add(const Handle& handle);
  void add(const FunctionPtr& function);
  void add(const Parameter& parameter);
  void add(const Step& step);
  void add(const Expr& expr);

  std::string bytes_;
  bool usable_ = true;
};

}  // namespace weft::matlab

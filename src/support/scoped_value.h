#pragma once
#include <type_traits>
#include <utility>

namespace weft {

/// Gives a variable a value until the end of the scope, and then restores the one it had.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value)
      : variable_(&variable), previous_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { *variable_ = std::move(previous_); }

  [[nodiscard]] const T& previous() const { return previous_; }

 private:
  T* variable_;
  T previous_;
};

}  // namespace weft

// Functions that emit IR, and can be compared without being run.
#pragma once
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <type_traits>

#include "runtime/key.h"

namespace weft::detail {

/// Which closure a function is: its type, and the values that it captured. Two with one identity emit the
/// same IR, which is what lets a launch be replayed (see replay.h). Without a `type`, nothing is known of it.
struct Identity {
  const void* type = nullptr;
  std::uint64_t captures = 0;

  /// Only a closure that captures plain numbers, by value, has an identity. One that captures a reference
  /// does not have standard layout.
  template <class F>
  [[nodiscard]] static Identity of(const F& f) {
    if constexpr (std::is_trivially_copyable_v<F> && std::is_standard_layout_v<F>) {
      static char unique_address;
      return {&unique_address, std::is_empty_v<F> ? 0 : bits_of(f)};
    } else {
      return {};
    }
  }

 private:
  template <class F>
  static std::uint64_t bits_of(F f) {
#if __has_builtin(__builtin_clear_padding)
    // Stray bytes would only make equal closures look different.
    __builtin_clear_padding(&f);
#endif
    std::uint64_t word = 0;
    if constexpr (sizeof f > sizeof word) {
      word = runtime::key_of(std::string_view(reinterpret_cast<const char*>(&f), sizeof f))[0];
    } else {
      std::memcpy(&word, &f, sizeof f);
    }
    return word;
  }
};

template <class Signature>
class Closure;

/// A std::function with an identity.
template <class Result, class... Arguments>
class Closure<Result(Arguments...)> {
 public:
  Closure() = default;
  template <class F>
    requires(!std::same_as<F, Closure> && std::is_invocable_r_v<Result, const F&, Arguments...>)
  Closure(F f) : identity_(Identity::of(f)), function_(std::move(f)) {}
  /// For a wrapper around another closure, whose identity it takes.
  template <class F>
  Closure(const Identity& identity, F f) : identity_(identity), function_(std::move(f)) {}

  [[nodiscard]] const Identity& identity() const { return identity_; }
  Result operator()(Arguments... arguments) const { return function_(std::forward<Arguments>(arguments)...); }

 private:
  Identity identity_;
  std::function<Result(Arguments...)> function_;
};

}  // namespace weft::detail

// The table of named functions. One implementation of each serves whole gpuArrays and kernels.
#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

struct Call {
  std::string_view name;
  std::span<const Value> args;
  /// 0 counts as 1 for most purposes.
  int nargout = 1;

  [[nodiscard]] std::size_t size() const { return args.size(); }
  [[nodiscard]] const Value& operator[](std::size_t k) const { return args[k]; }
};

inline constexpr int unlimited = 1 << 20;

struct Builtin {
  /// What a binding does about it, outside kernels.
  enum class Method : std::uint8_t {
    /// Makes it a method of gpuArray, whose array results are gpuArrays.
    device,
    /// Likewise, but the results are host values, as those of `size` are.
    query,
    /// Nothing: the host's own function is right, as for `pi` and `strcmp`.
    none,
  };

  /// A string literal.
  std::string_view name;
  /// The core checks the counts before `run`.
  int min_args = 1;
  int max_args = 1;
  int max_outputs = 1;
  /// Returns at least `nargout` values; extra ones are dropped.
  std::function<Values(const Call&)> run;
  Method method = Method::device;
  /// Its heading in the manual's list.
  std::string_view family{};
};

/// Sorted by name.
[[nodiscard]] std::span<const Builtin> builtins();
/// Null if there is none.
[[nodiscard]] const Builtin* find_builtin(std::string_view name);

/// Returns exactly max(nargout, 1) values, unless the function has none to give and nargout is 0.
[[nodiscard]] Values call_builtin(const Builtin& builtin, std::span<const Value> args, int nargout);
/// For one builtin to use another.
[[nodiscard]] Value call_builtin(std::string_view name, const Values& args);

/// The functions under builtins/.
void add_library_builtins(std::vector<Builtin>& table);
/// The operators' names, and the functions that are part of the language, such as feval and struct.
void add_language_builtins(std::vector<Builtin>& table);

}  // namespace weft::matlab

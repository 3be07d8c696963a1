// How a builtin runs the user's code, without depending on the interpreter.
#pragma once
#include <cstdint>
#include <span>
#include <string_view>

#include "matlab/values/value.h"

namespace weft::matlab {

/// How one of the user's functions was called.
struct Invocation {
  const Function* function = nullptr;
  int nargin = 0;
  int nargout = 0;
  /// Bit k is set if the caller ignores output k, as in `[~, i] = f(x)`.
  std::uint64_t ignored = 0;

  /// `output` counts from 0.
  [[nodiscard]] bool ignores(std::size_t output) const {
    return output < 64 && (ignored >> output & 1U) != 0;
  }
};

/// The builtins that apply a function to each element.
enum class Mapper : std::uint8_t { arrayfun, bsxfun, cellfun };

/// A `function` is a handle or a name. Inside a kernel its code is traced in place, and outside it runs on
/// whole arrays. It may give fewer than `nargout` values, and undefined ones.
class Evaluator {
 public:
  /// Calls a function once, in place of the builtin, as `feval` does.
  virtual Values call(const Value& function, std::span<const Value> args, int nargout) = 0;
  /// Calls a function for a builtin that may do so several times, or inside a loop of its own.
  virtual Values call_back(const Value& function, std::span<const Value> args, int nargout) = 0;
  /// Returns max(nargout, 1) arrays, or cell arrays if the results are not `uniform`.
  virtual Values map(Mapper mapper, const Value& function, std::span<const Value> args, int nargout,
                     bool uniform) = 0;

  /// The call of the function that is running. It is null if the host called the builtin.
  [[nodiscard]] virtual const Invocation* invocation() const = 0;
  /// A variable of that function, which may be undefined.
  [[nodiscard]] virtual Value variable(std::string_view name) const = 0;

 protected:
  ~Evaluator() = default;
};

}  // namespace weft::matlab

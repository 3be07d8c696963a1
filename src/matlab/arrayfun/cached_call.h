// MATLAB's use of the cache of traces. A trace is replayed as long as every name still calls the same code.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "frontend/trace_cache.h"
#include "matlab/interpreter/callees.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// What a kernel gives. An output is one array or, if its class differs between elements, an array of tags
/// that count from 0 and then one for each class.
struct Mapped {
  std::vector<Array> arrays;
  std::vector<bool> characters;
  /// For each output, if any has more than one.
  std::vector<std::size_t> classes{};
};

/// One call of arrayfun outside any kernel, on the current device.
class CachedCall {
 public:
  /// `from_host` is false if an interpreted function made the call.
  CachedCall(const Value& function, std::span<const Value> args, int nargout, bool uniform, bool from_host);

  // As in frontend::CachedTrace.

  [[nodiscard]] std::optional<Mapped> replay();
  [[nodiscard]] detail::Recording* recording() { return trace_.recording(); }
  void keep(const Callees& callees, const Mapped& mapped);

 private:
  /// Those in the function and the arguments.
  std::vector<FunctionPtr> functions_;
  frontend::CachedTrace trace_;
};

}  // namespace weft::matlab

// Spares arrayfun its trace when an earlier call differed only in what its gpuArrays held.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "array/recording.h"
#include "matlab/arrayfun/fingerprint.h"
#include "matlab/interpreter/callees.h"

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
class Repeat {
 public:
  /// `from_host` is false if an interpreted function made the call.
  Repeat(const Value& function, std::span<const Value> args, int nargout, bool uniform, bool from_host);

  /// Launches an earlier call's kernel. Nothing if there is none, or if a check fails: the trace that follows
  /// then finds the error, or the assumption to give up.
  [[nodiscard]] std::optional<Mapped> run();

  /// For the trace to fill, after `run`. Null if the call cannot be repeated.
  [[nodiscard]] detail::Recording* recording() { return recording_ ? &*recording_ : nullptr; }
  /// Keeps the recording, which must have drawn no random numbers.
  void remember(const Callees& callees, const Mapped& mapped);

 private:
  Fingerprint print_;
  std::optional<runtime::Key> key_;
  std::optional<detail::Recording> recording_;
};

/// How many calls have had no earlier one to repeat, over the whole process.
[[nodiscard]] std::int64_t traced_calls();

}  // namespace weft::matlab

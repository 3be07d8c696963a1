#pragma once
#include <concepts>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "weft/array.h"
#include "weft/device.h"

namespace weft {

struct ExplainOptions {
  /// Whether to fill in Step::code.
  bool code = false;
};

/// What ran for a computation. The texts are for people, and their wording may change.
struct Explanation {
  /// What a step does for one line of the program. If the line is not known, it is 0.
  struct Line {
    std::string file;
    int line = 0;
    std::vector<std::string> operations;
  };

  /// A kernel or a library call, with all its runs.
  struct Step {
    /// "kernel", or what the library was asked for.
    std::string name;
    std::string device;
    /// The lines that were fused into it.
    std::vector<Line> source;
    std::vector<DType> types;
    /// "strict", "fast", "mixed", or "library" for a library's own.
    std::string arithmetic;
    /// The sizes of its first run, and how that was shared out.
    std::string schedule;
    /// The compiler with its flags and target, or the library.
    std::string compiler;
    /// Whence its first run got the code: "compiler", "disk", "memory" or "library". It is "loop" for a
    /// step that tells what a compiled function's loop became.
    std::string origin;

    /// These are totals. A value that a run reads or writes many times counts once.
    std::int64_t runs = 0;
    std::int64_t bytes_read = 0;
    std::int64_t bytes_written = 0;
    double seconds = 0;
    /// Not part of `seconds`.
    double compile_seconds = 0;

    /// Why it may be slow.
    std::vector<std::string> notes;
    /// Assembly on the CPU, C on a GPU.
    std::string code;
  };

  /// In the order of their first runs.
  std::vector<Step> steps;
};

[[nodiscard]] std::string to_string(const Explanation& explanation);
std::ostream& operator<<(std::ostream& stream, const Explanation& explanation);

namespace detail {
[[nodiscard]] Explanation record(const std::function<void()>& work, ExplainOptions options);
}

/// Calls `work()` once, and tells what this thread ran for it. An array that it returns is evaluated.
/// If it returns anything else, the current device is waited for.
template <std::invocable F>
[[nodiscard]] Explanation explain(F work, ExplainOptions options = {}) {
  return detail::record(
      [&] {
        using Result = std::remove_cvref_t<decltype(work())>;
        if constexpr (std::derived_from<Result, Array>) {
          eval(work());
        } else if constexpr (std::is_void_v<Result>) {
          work();
          Device::current().wait();
        } else {
          [[maybe_unused]] const auto& result = work();
          Device::current().wait();
        }
      },
      options);
}

}  // namespace weft

// What compiled loops need of the interpreter that they take over from.
#pragma once
#include <cstdint>

#include "matlab/interpreter/frames.h"

namespace weft::matlab {

enum class Distribution : std::uint8_t { uniform, normal };

class Host {
 public:
  /// The next numbers of the host's own generator, as a column of doubles. Each distribution has a stream.
  [[nodiscard]] virtual Value draw(Distribution distribution, std::int64_t count) = 0;
  /// Takes back all that has been drawn through this object.
  virtual void rewind() = 0;
  /// The host's own code for one of its library functions, or null if it has none in MATLAB's language.
  [[nodiscard]] virtual FunctionPtr library_code(const std::string& name) = 0;
  /// Its value is undefined if there is no such variable.
  [[nodiscard]] virtual Global global(const std::string& name) = 0;
  /// Throws the host's exception if the user has pressed Ctrl-C.
  virtual void check_interrupt() = 0;

 protected:
  ~Host() = default;
};

/// Some consecutive turns of a loop.
struct Turns {
  /// The counter's values are whole numbers from `first`, unless they are the `columns` of a host array.
  double first = 1;
  double step = 1;
  std::int64_t count = 0;
  Value columns{};

  [[nodiscard]] double last() const { return first + step * static_cast<double>(count - 1); }
  /// What a `for` runs over. `count` may have been lowered since `columns` was set.
  [[nodiscard]] Value value() const;
};

}  // namespace weft::matlab

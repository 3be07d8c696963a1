// The table of named functions. One implementation of each serves whole gpuArrays and kernels.
#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "matlab/values/value.h"

namespace weft::matlab {

class Evaluator;

/// What a builtin is given.
struct Call {
  std::string_view name;
  std::span<const Value> args;
  /// 0 counts as 1 for most purposes.
  int nargout = 1;
  /// Null if one builtin is using another.
  Evaluator* called_by = nullptr;

  /// For a builtin that runs the user's code, or asks about the function that is running.
  [[nodiscard]] Evaluator& evaluator() const;
  [[nodiscard]] std::size_t size() const { return args.size(); }
  [[nodiscard]] const Value& operator[](std::size_t k) const { return args[k]; }
};

inline constexpr int unlimited = 1 << 20;

/// What a builtin can see of its arguments. In a kernel, it is traced once for each case that it could tell
/// apart (see variants.h).
enum class Inspects : std::uint8_t {
  /// Only their sizes, as `numel` does.
  sizes,
  /// Their classes, but not those of the items in a cell array or struct, as `reshape` does.
  classes,
  /// The classes of those items too, as `isequal` does.
  contents,
};

/// Says whether a trait applies to a call with these arguments, of which there is at least one.
using ArgumentTest = bool (*)(std::span<const Value> args);
inline bool always(std::span<const Value> /*args*/) { return true; }
inline bool never(std::span<const Value> /*args*/) { return false; }

/// What the interpreter must know about a builtin in a kernel, where an argument's class or size may differ
/// between elements. The defaults suit an element-wise function.
struct Traits {
  Inspects inspects = Inspects::contents;
  /// It hands its arguments on without looking at them, as `deal` does, so they may be variants.
  ArgumentTest passes_variants_on = never;
  /// Each result depends on a whole column of the first argument, so `bsxfun` cannot pass it scalars.
  ArgumentTest works_along_columns = never;
  /// Octave has special rules for data with an extent of 0 or 1, so such extents are traced as separate
  /// cases.
  ArgumentTest special_cases_short_axes = never;
  /// The data is the second argument if that is an array, as in `trapz(x, y)`.
  bool may_take_coordinates_first = false;
  /// Called with one argument, it gives the same result for `[]` as for an empty vector, as `sum` does.
  bool treats_empty_as_vector = false;
  /// A scalar first argument picks the second or the third, whatever their classes, as in `merge`.
  bool selects_argument = false;
  /// Its result is complex even if it has no imaginary part.
  bool returns_complex = false;
};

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
  /// `call_builtin` checks these counts before it calls `run`.
  int min_args = 1;
  int max_args = 1;
  int max_outputs = 1;
  /// Returns at least `nargout` values; extra ones are dropped.
  std::function<Values(const Call&)> run;
  Method method = Method::device;
  /// Its heading in the manual's list, and nothing more.
  std::string_view family{};
  Traits traits{};
};

/// Sorted by name.
[[nodiscard]] std::span<const Builtin> builtins();
/// Null if there is none.
[[nodiscard]] const Builtin* find_builtin(std::string_view name);

/// Returns exactly max(nargout, 1) values, unless the function has none to give and nargout is 0.
[[nodiscard]] Values call_builtin(const Builtin& builtin, std::span<const Value> args, int nargout,
                                  Evaluator* evaluator);
/// For one builtin to use another.
[[nodiscard]] Value call_builtin(std::string_view name, const Values& args);

}  // namespace weft::matlab

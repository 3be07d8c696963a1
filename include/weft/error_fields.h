// The facts behind an Error, from which each language writes its own message. Like all of weft::detail, they
// may change with any release.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::detail {

/// The problems whose description depends on the language, because it has an index or an axis in it.
enum class Problem : std::uint8_t {
  /// `text` describes it, in words that suit every language.
  other,
  /// `index` is not below `extent`. Without an `axis`, the index is linear.
  out_of_bounds,
  /// Two `extents` along `axis`, which a kernel computed, are neither equal nor 1.
  extents_do_not_broadcast,
  /// Two `shapes` that are being concatenated along `concatenated_axis` differ along `axis`.
  shapes_do_not_concatenate,
};

/// The advice that names a function, and so differs between languages.
enum class Remedy : std::uint8_t {
  none,
  copy_to_device,
  test_for_empty,
  use_least_squares,
  use_opencl_buffer,
};

/// Indices, axes and elements count from 0.
struct ErrorFields {
  /// The function that the user called, or empty if it has no name.
  std::string operation{};
  Problem problem = Problem::other;
  std::string text{};
  Remedy remedy = Remedy::none;

  std::int64_t index = 0;
  std::int64_t extent = 0;
  std::optional<std::int64_t> axis{};
  std::int64_t concatenated_axis = 0;
  std::vector<std::int64_t> extents{};
  /// An extent is missing if only a kernel knows it.
  std::vector<std::vector<std::optional<std::int64_t>>> shapes{};

  /// The lowest element that failed in a kernel, in column-major order.
  std::optional<std::int64_t> element{};
  /// Where the user's program made the call. The line is 0 if that is unknown.
  std::string file{};
  std::uint32_t line = 0;
};

/// How one language words errors.
struct ErrorStyle {
  /// The number of the first index, axis and element.
  int origin = 0;
  /// What the language calls an axis.
  const char* axis = "axis";
  /// The advice, in terms of the language's own functions. It is never asked for Remedy::none.
  const char* (*advice)(Remedy) = nullptr;
};

/// "operation: problem; advice (element 3, at file:line)", without the parts that the error lacks.
[[nodiscard]] std::string word_error(const ErrorFields& fields, const ErrorStyle& style);

}  // namespace weft::detail

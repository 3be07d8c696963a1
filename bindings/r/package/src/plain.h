// Reading R's ordinary vectors.
#pragma once
#include <cstdint>

#include "session.h"
#include "value.h"

namespace weft::r {

/// Evenly spaced whole numbers. The step is not 0.
struct Progression {
  std::int64_t first;
  std::int64_t count;
  std::int64_t step;

  [[nodiscard]] std::int64_t last() const { return first + (count - 1) * step; }
  [[nodiscard]] frontend::Span span() const;
};

/// The elements of an integer or double vector, if they are such. Those of `m:n` and `seq_len(n)` are not
/// read.
[[nodiscard]] std::optional<Progression> progression_of(SEXP x);
/// The same elements, if they are all whole.
[[nodiscard]] std::optional<std::vector<std::int64_t>> whole_numbers_of(SEXP x);

/// A copy on the current device, of rank 1, or 0 for one element. R holds singles as doubles.
[[nodiscard]] Array upload(SEXP x, bool as_single = false);
/// The same, with what the host knows of it.
[[nodiscard]] Value from_plain(SEXP x);

/// While one lives, an ordinary vector is copied to the device only once.
class UploadCache {
 public:
  UploadCache();
  UploadCache(const UploadCache&) = delete;
  UploadCache& operator=(const UploadCache&) = delete;
  ~UploadCache();

  /// Whether one lives, which is while arrayfun traces.
  [[nodiscard]] static bool is_open();
};

/// Call it when the package loads.
void find_compact_sequences();

}  // namespace weft::r

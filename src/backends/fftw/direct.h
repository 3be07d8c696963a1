// Transforms that FFTW does by itself, and the interface that they share with tiled ones.
#pragma once
#include <memory>

#include "runtime/library.h"

namespace weft::fftw {

using runtime::Transform;

/// One pass of a transform over host memory. Several threads may run it at once.
class Pass {
 public:
  virtual ~Pass() = default;
  /// Only a transform to real numbers destroys `in`.
  virtual void run(void* in, void* out) const = 0;
};
using PassPtr = std::unique_ptr<const Pass>;

/// Prepares FFTW for threads and forks. Call it before anything else.
void start();

/// How many threads a transform of this size can keep busy.
[[nodiscard]] int threads_for(const Transform& transform);
/// About the most that FFTW allocates to plan a transform or to run it. It aborts the process if it cannot.
[[nodiscard]] std::size_t working_bytes(const Transform& transform);

/// FFTW's estimated plan, between two arrays that are aligned to 16 bytes. In both, `padding` unused elements
/// follow each member of the batch. It must be planned and run in standard arithmetic.
[[nodiscard]] PassPtr direct_pass(const Transform& transform, int threads, std::int64_t padding = 0);

}  // namespace weft::fftw

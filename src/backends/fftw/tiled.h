// Transforms of lines whose elements lie far apart.
//
// The rows of a 256 x 256 complex matrix have their elements 4096 bytes apart. All fall in one set of the
// cache, so a transform that works on them where they lie misses at every step. Instead, a few neighbouring
// lines are copied into a padded tile, which uses all of each cache line once, and FFTW works there.
//
// One long line has the same trouble in its own strides. Read as a matrix, it becomes two passes of short
// lines with a product in between: the four-step method (Bailey, "FFTs in External or Hierarchical Memory").
#pragma once
#include "backends/fftw/direct.h"

namespace weft::fftw {

/// A complex transform of one axis. It may run in place.
[[nodiscard]] PassPtr tiled_pass(runtime::Context& device, const Transform& transform);

/// Whether `four_step_pass` takes a transform of one contiguous axis, and is quicker than FFTW's own plan.
[[nodiscard]] bool suits_four_steps(const Transform& transform);
[[nodiscard]] PassPtr four_step_pass(runtime::Context& device, const Transform& transform);

}  // namespace weft::fftw

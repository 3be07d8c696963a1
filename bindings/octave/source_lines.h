#pragma once
#include "array/line_finder.h"

namespace weft::binding {

/// While it lives, operations on whole gpuArrays know the line of the user's code that asked for them.
class SourceLines : detail::LineFinder {
 public:
  SourceLines();
};

}  // namespace weft::binding

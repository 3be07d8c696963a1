// The hint for an interpreted loop that works on a gpuArray one element at a time.
#pragma once
#include <octave/ovl.h>

namespace weft::binding {

/// Call it for each subscripted read or write of a gpuArray. It warns once, if those of single elements come
/// so many and so fast that they must be most of what the program does.
void note_subscripts(const octave_value_list& subscripts);

}  // namespace weft::binding

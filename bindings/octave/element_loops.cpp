#include "element_loops.h"

#include <octave/error.h>

#include "authors.h"
#include "compile.h"
#include "runtime/observation.h"

namespace weft::binding {

void note_subscripts(const octave_value_list& subscripts) {
  constexpr int many = 20000;
  constexpr double seconds_each = 50e-6;
  static bool is_given = false;
  static int run = 0;
  static runtime::Stopwatch stopwatch;
  if (is_given) return;
  for (octave_idx_type k = 0; k < subscripts.length(); ++k) {
    if (subscripts(k).is_scalar_type()) continue;
    run = 0;
    return;
  }
  if (++run == 1) stopwatch = {};
  if (run < many) return;
  run = 0;
  if (stopwatch.seconds() > many * seconds_each || is_in_compiled_call() || is_library_running()) return;
  is_given = true;
  warning_with_id(
      "weft:element-loop",
      "a loop is reading or writing a gpuArray one element at a time, which is slower than on the "
      "host; to compile it, wrap its function, as in fast = weft.compile(@f)");
}

}  // namespace weft::binding

#pragma once
#include <octave/ovl.h>

namespace weft::binding {

/// explain(F, WITH_CODE) gives a struct for each step, and the report as text.
[[nodiscard]] octave_value_list explain_call(const octave_value_list& args, int nargout);

/// fast(F, ARGS...) calls F in a FastScope.
[[nodiscard]] octave_value_list fast_call(const octave_value_list& args, int nargout);

}  // namespace weft::binding

// Calls of the handles that `weft.compile` returns.
#pragma once
#include <octave/ovl.h>

namespace weft::binding {

/// compiled(F, ARGS...) calls F. Meanwhile, each loop of the user's functions that it can reach is replaced
/// by a LoopCommand.
[[nodiscard]] octave_value_list compiled_call(const octave_value_list& args, int nargout);

[[nodiscard]] bool is_in_compiled_call();

}  // namespace weft::binding

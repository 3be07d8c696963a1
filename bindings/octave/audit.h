#pragma once
#include <octave/ovl.h>

namespace weft::binding {

/// The work of weft.audit. It takes the function, a seed, and perhaps another result.
[[nodiscard]] octave_value_list audit_call(const octave_value_list& args, int nargout);

/// Hears of each host array that an operation takes, in case an audited function has computed it.
void note_host_array(const octave_value& value);

}  // namespace weft::binding

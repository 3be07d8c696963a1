// Running one of Octave's functions on gathered arguments.
#pragma once
#include <octave/ovl.h>

#include <string>

namespace weft::binding {

/// Numeric results go back to the device. A form of the call that Octave would misread is an error.
[[nodiscard]] octave_value_list call_on_host(const std::string& name, const octave_value_list& args,
                                             int nargout);

}  // namespace weft::binding

// Everything in the binding that depends on Octave's version: the internal interfaces that have changed, and
// the behaviour and wording that Octave does not promise to keep. Porting to a new release starts here.
#pragma once
#include <string>

class octave_user_function;
class octave_value;

namespace octave {
class execution_exception;
}

namespace weft::binding {

/// The line on which a function's definition starts. It is 0 or less if Octave does not know.
[[nodiscard]] int first_line_of(const octave_user_function& function);

/// Whether Octave has caught a signal that it has yet to act on, and whether that is Ctrl-C. Any thread may
/// ask.
[[nodiscard]] bool has_pending_signal();
[[nodiscard]] bool has_pending_interrupt();

/// Makes a builtin function object, which handles the class, its method of that name. It stays so while it is
/// locked. Calls with other arguments do not meet it.
void install_method(const std::string& class_name, const octave_value& method);

/// What a name means outside any function, for no arguments, if that is not a builtin. Octave's own look-up
/// rescans every folder of the path when it finds nothing, which takes milliseconds; this one reads only the
/// tables that Octave keeps, and renews at each prompt, `cd`, `addpath` and `rehash`.
[[nodiscard]] octave_value find_above_builtins(const std::string& name);

/// Octave's warning, off by default, that it read an array's first element where it expected a scalar.
inline constexpr const char* truncation_id = "Octave:array-to-scalar";
/// Whether an error comes from that warning, after it has been made an error.
[[nodiscard]] bool is_truncation(const octave::execution_exception& error);

/// Whether a warning that `save` gave means that it left a value out of the file.
[[nodiscard]] bool reports_unsaved_value(const std::string& warning);

/// Whether a function's help text lists an option, but the function only warns and goes on without it.
[[nodiscard]] bool ignores_option(const std::string& function, const std::string& option, int nargout);

}  // namespace weft::binding

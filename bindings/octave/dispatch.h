// Calling named functions on gpuArrays.
#pragma once
#include <octave/ovl.h>

#include <string>

namespace weft::binding {

/// What every generated method does: the builtin table's form if it has one for these arguments, else
/// Octave's own function on gathered ones, with a warning.
[[nodiscard]] octave_value_list call_method(const std::string& name, const octave_value_list& args,
                                            int nargout);
/// For functions that print or plot, which gather without a warning.
[[nodiscard]] octave_value_list call_for_output(const std::string& name, const octave_value_list& args,
                                                int nargout);

/// Puts functions in front of Octave's own where methods cannot help: constructors, which are told
/// 'gpuArray' by a string, arrayfun, which may meet a gpuArray only in a capture, and save, which gets names.
void install_forwarders();
void remove_forwarders();

/// Empty if Octave is running m-code.
[[nodiscard]] std::string running_compiled_function();

[[nodiscard]] std::string& package_folder();

}  // namespace weft::binding

#include "octave_version.h"
#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/load-path.h>
#include <octave/ov-usr-fcn.h>
#include <octave/quit.h>
#include <octave/version.h>

namespace weft::binding {

int first_line_of(const octave_user_function& function) {
#if OCTAVE_MAJOR_VERSION >= 10
  return function.beg_pos().line();
#else
  return function.beginning_line();
#endif
}

// These are of type sig_atomic_t in Octave 7 and 8, and std::atomic in Octave 10.
bool has_pending_signal() { return octave_signal_caught != 0; }
bool has_pending_interrupt() { return octave_interrupt_state > 0; }

// The rest is as Octave 7 behaves.

// Octave has no call that adds a method. But it takes for one a builtin that handles the class, and remembers
// that after the builtin has gone.
void install_method(const std::string& class_name, const octave_value& method) {
  octave::symbol_table& table = octave::interpreter::the_interpreter()->get_symbol_table();
  const std::string name = method.function_value()->name();
  const octave_value builtin = table.find_built_in_function(name);
  const octave::unwind_action restore([&] { table.install_built_in_function(name, builtin); });
  table.install_built_in_function(name, method);
  table.find_method(name, class_name);
}

// In the order of fcn_info::xfind.
octave_value find_above_builtins(const std::string& name) {
  octave::interpreter& interpreter = *octave::interpreter::the_interpreter();
  octave::symbol_table& table = interpreter.get_symbol_table();
  const bool is_class = !interpreter.get_load_path().find_method(name, name).empty();
  if (is_class || !interpreter.get_evaluator().lookup_autoload(name).empty())
    return table.find_function(name, interpreter.get_top_scope());
  const octave_value typed = table.find_cmdline_function(name);
  return typed.is_defined() ? typed : table.find_user_function(name);
}

// These two messages have no identifier, so only their text tells them.

bool is_truncation(const octave::execution_exception& error) {
  if (error.identifier() == truncation_id) return true;
  // Where Octave reads an integer, it catches that error and raises another.
  const std::string message = error.message();
  return message.find("_value (): wrong type argument") != std::string::npos &&
         (message.ends_with("matrix'") || message.ends_with("range'"));
}

bool reports_unsaved_value(const std::string& warning) {
  return warning.find("wrong type argument") != std::string::npos ||
         warning.find("unable to save") != std::string::npos;
}

bool ignores_option(const std::string& function, const std::string& option, int nargout) {
  return (function.starts_with("mov") && option == "omitnan") ||
         (function == "unique" && option == "stable" && nargout > 2);
}

}  // namespace weft::binding

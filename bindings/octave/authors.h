// Whose code a function is, which decides whether Weft stands in for it, and what a gpuArray looks like to
// it.
#pragma once
#include <octave/ov.h>

#include <string>

namespace weft::binding {

[[nodiscard]] std::string& package_folder();

/// Whether a function means what its author wrote, rather than what Octave or this package means by its name.
[[nodiscard]] bool is_users_own(const octave_value& function);

/// Whether the innermost m-code is Octave's own or another package's. That was written without gpuArray in
/// mind, and asks for a class to learn what the elements are.
[[nodiscard]] bool is_library_running();

/// Empty if Octave is running m-code.
[[nodiscard]] std::string running_compiled_function();

/// Whether the running function is compiled and has to take a gpuArray for the host array with its values:
/// an oct-file of someone else's, or the function of a HostView.
[[nodiscard]] bool wants_host_arrays();

/// While it lives, the running builtin takes gpuArrays for host arrays, wherever in its arguments they lie.
class HostView {
 public:
  HostView();
  HostView(const HostView&) = delete;
  HostView& operator=(const HostView&) = delete;
  ~HostView();

  /// Whether the running function has one.
  [[nodiscard]] static bool is_open();

 private:
  const octave_function* previous_;
};

}  // namespace weft::binding

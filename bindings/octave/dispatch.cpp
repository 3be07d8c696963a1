#include "dispatch.h"

#include "authors.h"
#include "fallback.h"
#include "forwarder.h"
#include "guard.h"
#include "matlab/arrayfun/arrayfun.h"
#include "octave_version.h"
#include "values.h"

namespace weft::binding {

using matlab::Builtin;

namespace {

octave_value_list call_row(const std::string& name, const Builtin* builtin, const octave_value_list& args,
                           int nargout) {
  const auto on_host = [&] { return call_on_host(name, args, nargout); };
  if (builtin == nullptr || builtin->method == Builtin::Method::none) {
    note_host_fallback(name, "has no device form");
    return guarded(on_host);
  }
  const auto on_device = [&] {
    if (args.length() < builtin->min_args || args.length() > builtin->max_args ||
        nargout > builtin->max_outputs) {
      matlab::unsupported(name, "give it other arguments");
    }
    return call_builtin(*builtin, args, nargout);
  };
  return with_host_fallback(name, on_device, on_host);
}

}  // namespace

octave_value_list call_builtin(const Builtin& builtin, const octave_value_list& args, int nargout) {
  const Destination destination =
      builtin.method == Builtin::Method::query ? Destination::known : Destination::device;
  const matlab::Values values = matlab::call_from_host(builtin, to_values(args), nargout);
  octave_value_list results(static_cast<octave_idx_type>(values.size()));
  for (octave_idx_type k = 0; k < results.length(); ++k) results(k) = to_octave(values[k], destination);
  return results;
}

octave_value_list call_method(const std::string& name, const Builtin* row, const octave_value_list& args,
                              int nargout) {
  // Methods outrank the path, but the user's own function of the same name is the one that is meant.
  const octave_value function = Forwarder::look_through(find_above_builtins(name));
  return is_users_own(function) ? interpreter().feval(function, args, nargout)
                                : call_row(name, row, args, nargout);
}

octave_value_list call_method(const std::string& name, const octave_value_list& args, int nargout) {
  return call_method(name, matlab::find_builtin(name), args, nargout);
}

octave_value_list call_stock(const std::string& name, const octave_value_list& args, int nargout) {
  return call_row(name, matlab::find_builtin(name), args, nargout);
}

octave_value_list call_for_output(const std::string& name, const octave_value_list& args, int nargout) {
  return interpreter().feval(name, guarded([&] { return gather(args); }), nargout);
}

}  // namespace weft::binding

// The boundary between Octave and Weft: errors, interrupts and work that moves to the host.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include "matlab/values/error.h"
#include "platform/interrupts.h"

namespace weft::binding {

/// Throws the exception being handled again, as Octave's own kind.
[[noreturn]] void rethrow_for_octave();

/// Every call from Octave into Weft goes through here.
template <class Work>
auto guarded(const Work& work) {
  try {
    const platform::InterruptibleScope scope;
    return work();
  } catch (...) {
    rethrow_for_octave();
  }
}

/// Counts a call that works on the host, and warns the first time for each function.
void note_host_fallback(const std::string& function, std::string_view reason);
[[nodiscard]] std::int64_t host_fallbacks();
/// Every warning of Weft's becomes one of Octave's here, and is counted if it reports a fallback. One that is
/// `repeated` is left out, unless the user has made it an error.
void pass_warning_on(const char* identifier, const std::string& message, bool repeated);

/// Runs `on_device`, or `on_host` if these arguments turn out to have no device form.
template <class OnDevice, class OnHost>
auto with_host_fallback(std::string_view function, const OnDevice& on_device, const OnHost& on_host) {
  return guarded([&] {
    try {
      return on_device();
    } catch (const matlab::Error& problem) {
      if (problem.identifier() != matlab::unsupported_id) throw;
    }
    note_host_fallback(std::string(function), "has no device form for these arguments");
    return on_host();
  });
}

}  // namespace weft::binding

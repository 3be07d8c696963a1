#pragma once
#include <cfenv>

namespace weft::platform {

/// While it lives, this thread rounds to nearest and keeps denormals, as folding a kernel's constants must.
class DefaultModes {
 public:
  DefaultModes() {
    ::fegetmode(&saved_);
    ::fesetmode(FE_DFL_MODE);
  }
  DefaultModes(const DefaultModes&) = delete;
  DefaultModes& operator=(const DefaultModes&) = delete;
  ~DefaultModes() { ::fesetmode(&saved_); }

 private:
  ::femode_t saved_{};
};

}  // namespace weft::platform

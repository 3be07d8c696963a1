#pragma once
#include <cfenv>
#include <optional>
#ifdef __x86_64__
#include <fpu_control.h>
#endif

namespace weft::platform {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever the host
/// program or another library chose.
class StandardArithmetic {
 public:
  StandardArithmetic() {
    ::femode_t modes{};
    ::fegetmode(&modes);
#ifdef __x86_64__
    // Setting the modes takes longer than a small kernel. The lowest bits of MXCSR only record exceptions.
    constexpr unsigned raised = 0x3f;
    constexpr unsigned all_masked = 0x1f80;
    if (modes.__control_word == _FPU_DEFAULT && (modes.__mxcsr & ~raised) == all_masked) return;
#endif
    saved_ = modes;
    ::fesetmode(FE_DFL_MODE);
  }
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;
  ~StandardArithmetic() {
    if (saved_) ::fesetmode(&*saved_);
  }

 private:
  /// Empty if the modes were standard already.
  std::optional<::femode_t> saved_;
};

}  // namespace weft::platform

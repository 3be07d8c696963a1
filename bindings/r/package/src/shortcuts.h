// The usual cases of the commonest methods, each in one call from R.
#pragma once
#include <R_ext/Rdynload.h>

#include <vector>

#include "session.h"

namespace weft::r {

template <class... Parameters>
[[nodiscard]] R_CallMethodDef routine(const char* name, SEXP (*function)(Parameters...)) {
  // Casting by way of void (*)() is how a function's type is erased without a warning.
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(function)), sizeof...(Parameters)};
}

[[nodiscard]] std::vector<R_CallMethodDef> shortcuts();
/// Those that take any number of arguments.
[[nodiscard]] std::vector<R_ExternalMethodDef> variadic_shortcuts();

}  // namespace weft::r

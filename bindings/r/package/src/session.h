// Where R and C++ meet. R leaves a function by longjmp, and C++ by an exception; neither may cross the other.
#pragma once
#include <functional>
#include <memory>
#include <string>

#include "weft/error.h"

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <Rinternals.h>

namespace weft::r {

/// Runs code that calls R and owns nothing. If R jumps out of it, as an error or an interrupt does, that
/// becomes an exception, and `enter` resumes the jump.
SEXP call_r(const std::function<SEXP()>& code);

/// Runs C++ for R. Exceptions become R conditions, and Ctrl-C cancels kernels. Nothing on the caller's stack
/// may need destroying. If `work` is `repeatable` and runs out of memory, R collects garbage and it runs
/// again.
SEXP enter(SEXP (*work)(void*), void* data, bool repeatable);

template <class Work>
SEXP enter(Work work, bool repeatable = true) {
  return enter([](void* data) -> SEXP { return (*static_cast<Work*>(data))(); }, &work, repeatable);
}

/// An error's message for R's users: it counts from 1, and advises R's own functions.
[[nodiscard]] std::string message_of(const Error& error);

/// Keeps an R object from the garbage collector while it lives.
using Preserved = std::unique_ptr<SEXPREC, void (*)(SEXP)>;
[[nodiscard]] Preserved preserve(SEXP x);

/// Calls a function of the package with one string. The result is not protected.
SEXP call_package(const char* function, const char* text);

void start_session();

}  // namespace weft::r

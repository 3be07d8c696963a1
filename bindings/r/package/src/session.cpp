#include "session.h"

#include <R_ext/Random.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <thread>

#include "weft/counters.h"
#include "weft/frontend.h"

// Declared by R only among its headers for graphics devices.
extern "C" int R_interrupts_pending;

namespace weft::r {
namespace {

/// Where R was jumping to. One is enough, since no R code runs while an Unwinding is in flight.
SEXP continuation = nullptr;
struct Unwinding {};

std::thread::id r_thread;

/// R's signal handler only sets a flag, which no kernel reads, so a thread reads it for them.
struct Watcher {
  std::array<std::atomic<runtime::Context*>, 64> devices{};
  std::atomic<int> calls = 0;
  bool running = false;

  [[noreturn]] void run() {
    for (;;) {
      calls.wait(0);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (calls == 0 || std::atomic_ref(R_interrupts_pending).load() == 0) continue;
      for (runtime::Context* device : devices) {
        if (device != nullptr) Device(*device).cancel();
      }
    }
  }

  void start() {
    // The thread inherits this mask, and so never runs R's handlers.
    sigset_t every;
    sigset_t previous;
    sigfillset(&every);
    pthread_sigmask(SIG_BLOCK, &every, &previous);
    std::thread([this] { run(); }).detach();
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    running = true;
  }
};
constinit Watcher watcher;

void collect_garbage(bool full) {
  call_r([full] {
    SEXP call = PROTECT(Rf_lang4(Rf_install("gc"), Rf_ScalarLogical(FALSE), Rf_ScalarLogical(FALSE),
                                 Rf_ScalarLogical(full ? TRUE : FALSE)));
    Rf_eval(call, R_BaseEnv);
    UNPROTECT(1);
    return R_NilValue;
  });
}

/// To R an array is a few bytes, so its own pressure would never make it collect them.
void relieve_memory() {
  constexpr std::int64_t between_looks = std::int64_t{32} << 20;
  constexpr std::int64_t least_slack = std::int64_t{128} << 20;
  static const experimental::Counters counters;
  static std::int64_t last_look = 0;
  static std::int64_t settled = 0;
  if (counters.allocated_bytes() - last_look < between_looks) return;
  last_look = counters.allocated_bytes();

  const auto in_use = [] { return counters.allocated_bytes() - counters.temporary_bytes(); };
  const std::int64_t slack = std::max(least_slack, settled / 4);
  settled = std::min(settled, in_use());
  if (in_use() < settled + slack) return;
  collect_garbage(false);
  if (in_use() < settled + slack / 2) return;
  collect_garbage(true);
  settled = in_use();
}

SEXP run_with_memory(SEXP (*work)(void*), void* data, bool repeatable) {
  relieve_memory();
  SEXP result = nullptr;
  const auto run = [&] { detail::frontend::run_unnamed([&] { result = work(data); }); };
  try {
    run();
  } catch (const Error& error) {
    if (error.code() != Code::out_of_memory || !repeatable) throw;
    collect_garbage(true);
    run();
  }
  return result;
}

SEXP package_namespace() {
  SEXP package = R_FindNamespace(PROTECT(Rf_mkString("weft")));
  UNPROTECT(1);
  return package;
}

/// Runs before C++ code, as under Rcpp, uses Weft's generator.
void follow_r_seed() {
  static bool following = false;
  if (std::this_thread::get_id() != r_thread || following) return;
  following = true;
  // Rcpp keeps R's generator loaded, so .Random.seed may be behind it.
  R_ToplevelExec(
      [](void* /*none*/) {
        PutRNGstate();
        Rf_eval(PROTECT(Rf_lang1(Rf_install("follow_r_seed"))), package_namespace());
        UNPROTECT(1);
      },
      nullptr);
  following = false;
}

void pass_warning_on(const char* /*identifier*/, const std::string& message, bool repeated) {
  if (repeated) return;
  // Outside `enter`, as under Rcpp, nothing would resume a handler's jump.
  if (watcher.calls == 0) return REprintf("Warning: weft: %s\n", message.c_str());
  call_package("warn", ("weft: " + message).c_str());
}

[[noreturn]] void raise(Code code, const char* message) {
  if (code == Code::cancelled) R_CheckUserInterrupt();
  SEXP package = PROTECT(package_namespace());
  SEXP text = PROTECT(Rf_mkString(message));
  SEXP number = PROTECT(Rf_ScalarInteger(static_cast<int>(code)));
  Rf_eval(PROTECT(Rf_lang3(Rf_install("raise"), number, text)), package);
  Rf_error("%s", message);
}

}  // namespace

SEXP call_r(const std::function<SEXP()>& code) {
  std::jmp_buf landing;
  if (setjmp(landing) != 0) throw Unwinding{};
  SEXP result =
      R_UnwindProtect([](void* function) { return (*static_cast<const std::function<SEXP()>*>(function))(); },
                      const_cast<std::function<SEXP()>*>(&code),
                      [](void* buffer, Rboolean jumping) {
                        if (jumping == TRUE) std::longjmp(*static_cast<std::jmp_buf*>(buffer), 1);
                      },
                      &landing, continuation);
  SETCAR(continuation, R_NilValue);  // It would keep the result alive.
  return result;
}

SEXP enter(SEXP (*work)(void*), void* data, bool repeatable) {
  static std::array<char, 4096> message;
  SEXP result = nullptr;
  Code code = Code::internal;
  bool unwinding = false;
  if (watcher.calls++ == 0) watcher.calls.notify_one();
  try {
    result = run_with_memory(work, data, repeatable);
  } catch (const Unwinding&) {
    unwinding = true;
  } catch (const std::exception& error) {
    if (const auto* ours = dynamic_cast<const Error*>(&error)) code = ours->code();
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) code = Code::out_of_memory;
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  --watcher.calls;
  if (unwinding) R_ContinueUnwind(continuation);
  if (result == nullptr) raise(code, message.data());
  return result;
}

Preserved preserve(SEXP x) {
  call_r([x] {
    R_PreserveObject(x);
    return x;
  });
  return {x, R_ReleaseObject};
}

SEXP call_package(const char* function, const char* text) {
  return call_r([=] {
    SEXP call = PROTECT(Rf_lang2(Rf_install(function), PROTECT(Rf_mkString(text))));
    SEXP result = Rf_eval(call, package_namespace());
    UNPROTECT(2);
    return result;
  });
}

void watch(Device device) {
  if (!watcher.running) watcher.start();
  for (std::atomic<runtime::Context*>& slot : watcher.devices) {
    if (slot == nullptr) slot = &device.context();
    if (slot == &device.context()) return;
  }
}

void start_session() {
  continuation = R_MakeUnwindCont();
  R_PreserveObject(continuation);
  r_thread = std::this_thread::get_id();
  detail::frontend::before_random(follow_r_seed);
  detail::frontend::on_warning(pass_warning_on);
  pthread_atfork(nullptr, nullptr, [] { watcher.running = false; });
}

}  // namespace weft::r

#include "matlab/syntax/stack.h"

#include <pthread.h>
#include <ucontext.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>

#include "matlab/values/error.h"

namespace weft::matlab {
namespace {

/// Left for the code between two checks, such as a builtin or the host's parser.
constexpr std::size_t reserve = std::size_t{4} << 20;
constexpr std::size_t stack_size = std::size_t{32} << 20;
constexpr int max_stacks = 32;

struct Task {
  const std::function<void()>* work;
  std::exception_ptr failure{};
};

/// Below this address the present stack is low. 0 until the thread first asks.
thread_local std::uintptr_t low_mark = 0;
thread_local int stacks_in_use = 0;
thread_local Task* starting = nullptr;

std::uintptr_t low_mark_of_thread() {
  pthread_attr_t attributes;
  // Where the bounds are unknown, the first check moves to a stack whose bounds are known.
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINTPTR_MAX;
  void* bottom = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return std::bit_cast<std::uintptr_t>(bottom) + reserve;
}

/// An exception cannot unwind from one stack to another.
void run_task() {
  Task& task = *starting;
  try {
    (*task.work)();
  } catch (...) {
    task.failure = std::current_exception();
  }
}

}  // namespace

bool is_stack_low() {
  if (low_mark == 0) low_mark = low_mark_of_thread();
  return std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)) < low_mark;
}

void run_on_new_stack(const std::function<void()>& work) {
  if (stacks_in_use == max_stacks) {
    unsupported("code whose expressions and calls are nested this deeply", "write it as a loop");
  }
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch every page.
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  Task task{&work};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.get(), .ss_flags = 0, .ss_size = stack_size};
  callee.uc_link = &caller;
  makecontext(&callee, run_task, 0);

  const std::uintptr_t outer = std::exchange(low_mark, std::bit_cast<std::uintptr_t>(stack.get()) + reserve);
  ++stacks_in_use;
  starting = &task;
  swapcontext(&caller, &callee);
  starting = nullptr;
  --stacks_in_use;
  low_mark = outer;
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace weft::matlab

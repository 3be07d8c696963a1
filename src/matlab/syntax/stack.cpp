#include "matlab/syntax/stack.h"

#include <pthread.h>
#include <ucontext.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>

#include "support/error.h"
#include "support/thread_context.h"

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

/// Catches everything, since an exception cannot unwind from one stack to another. The task's address comes
/// in halves, because makecontext passes only ints.
void run_task(std::uint32_t high, std::uint32_t low) {
  Task& task = *std::bit_cast<Task*>(std::uintptr_t{high} << 32U | low);
  try {
    (*task.work)();
  } catch (...) {
    task.failure = std::current_exception();
  }
}

}  // namespace

bool is_stack_low() {
  std::uintptr_t& low_mark = thread_context.stack_low_mark;
  if (low_mark == 0) low_mark = low_mark_of_thread();
  return std::bit_cast<std::uintptr_t>(__builtin_frame_address(0)) < low_mark;
}

void run_on_new_stack(const std::function<void()>& work) {
  if (thread_context.extra_stacks == max_stacks) {
    throw weft::Error(
        Code::unsupported,
        "code whose expressions and calls are nested this deeply cannot run in a kernel; write it as a loop");
  }
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch every page.
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  Task task{&work};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.get(), .ss_flags = 0, .ss_size = stack_size};
  callee.uc_link = &caller;
  const auto address = std::bit_cast<std::uintptr_t>(&task);
  makecontext(&callee, std::bit_cast<void (*)()>(&run_task), 2, static_cast<std::uint32_t>(address >> 32U),
              static_cast<std::uint32_t>(address));

  const ScopedValue low_mark(thread_context.stack_low_mark,
                             std::bit_cast<std::uintptr_t>(stack.get()) + reserve);
  const ScopedValue stacks(thread_context.extra_stacks, thread_context.extra_stacks + 1);
  swapcontext(&caller, &callee);
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace weft::matlab

#include "backends/cpu/stack.h"

#include <pthread.h>

#include <future>

#include "support/error.h"

namespace weft::cpu {

void run_on_stack(std::size_t bytes, const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  const auto start = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };
  // std::thread cannot be told a size.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (status != 0)
    fail(Code::out_of_memory, "cpu: no room for the {} bytes of stack that this kernel needs", bytes);
  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace weft::cpu

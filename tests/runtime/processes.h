#pragma once
#include <sys/wait.h>
#include <unistd.h>

#include <vector>

namespace weft::test {

/// Whether `body` returns true in each of `count` forked children that run at once. One that hangs fails.
template <class F>
bool all_succeed(int count, F body) {
  std::vector<pid_t> children(count);
  for (pid_t& child : children) {
    child = fork();
    if (child != 0) continue;
    alarm(60);
    _exit([&]() noexcept { return body(); }() ? 0 : 1);
  }
  bool succeeded = true;
  for (const pid_t child : children) {
    int status = -1;
    succeeded = child > 0 && waitpid(child, &status, 0) == child && status == 0 && succeeded;
  }
  return succeeded;
}

}  // namespace weft::test

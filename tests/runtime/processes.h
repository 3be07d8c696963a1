#pragma once
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

namespace weft::test {

/// Whether `body` returns true in each of `count` forked children that run at once. One that hangs fails.
template <class F>
bool all_succeed(int count, F body) {
  std::vector<pid_t> children(count);
  for (pid_t& child : children) {
    child = fork();
    if (child != 0) continue;
    alarm(600);
    _exit([&]() noexcept { return body(); }() ? 0 : 1);
  }
  bool succeeded = true;
  for (const pid_t child : children) {
    int status = -1;
    if (child > 0) waitpid(child, &status, 0);
    // A child that a signal ends has no chance to say so.
    if (child > 0 && WIFSIGNALED(status)) std::printf("a child ended by signal %d\n", WTERMSIG(status));
    succeeded = succeeded && status == 0;
  }
  return succeeded;
}

}  // namespace weft::test

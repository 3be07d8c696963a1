#include "platform/fork.h"

#include <pthread.h>

#include <atomic>

namespace weft::platform {
namespace {

struct Process {
  std::mutex registry;
  std::mutex state;
  std::atomic<int> compilations = 0;
  int depth = 0;
  bool interrupted = false;
};

Process& process();

void before_fork() {
  process().registry.lock();
  process().state.lock();
}

void after_fork() {
  process().state.unlock();
  process().registry.unlock();
}

void in_child() {
  ++process().depth;
  process().interrupted = process().compilations > 0;
  after_fork();
}

Process& process() {
  static Process* const instance = [] {
    pthread_atfork(before_fork, after_fork, in_child);
    return new Process;
  }();
  return *instance;
}

}  // namespace

std::unique_lock<std::mutex> lock_state() { return std::unique_lock(process().state); }
std::unique_lock<std::mutex> lock_registry() { return std::unique_lock(process().registry); }
int fork_depth() { return process().depth; }

Compiling::Compiling() { ++process().compilations; }
Compiling::~Compiling() { --process().compilations; }
bool Compiling::interrupted_by_fork() { return process().interrupted; }

}  // namespace weft::platform

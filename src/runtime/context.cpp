#include "runtime/context.h"

#include "platform/fork.h"
#include "runtime/backend.h"
#include "runtime/kernel_cache.h"
#include "runtime/pool.h"
#include "support/error.h"

namespace weft::runtime {

Context::Context(std::string id, std::unique_ptr<Backend> backend, const void* plugin)
    : id_(std::move(id)),
      backend_(backend.release()),
      plugin_(plugin),
      pool_(new Pool(*this)),
      kernels_(new KernelCache),
      fork_depth_(platform::fork_depth()) {}

bool Context::usable() const noexcept {
  return fork_depth_ == platform::fork_depth() ||
         (backend_->survives_fork() && !platform::Compiling::interrupted_by_fork());
}

Backend& Context::backend() const {
  if (!usable()) {
    fail(Code::device_unavailable,
         "device {} was in use before this process was forked, and cannot work in the child; "
         "fork before first using Weft, or start a new process",
         id_);
  }
  return *backend_;
}

}  // namespace weft::runtime

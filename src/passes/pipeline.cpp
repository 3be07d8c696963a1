#include "passes/pipeline.h"

#include <atomic>

#include "passes/passes.h"

namespace weft::passes {
namespace {

#ifdef NDEBUG
constinit std::atomic<bool> verifying = false;
#else
constinit std::atomic<bool> verifying = true;
#endif

}  // namespace

void verify_every_pass(bool on) { verifying = on; }

Prepared optimize(ir::Kernel kernel) {
  for (const auto pass : {remove_dead_code, lower_snapshots, lower_reduces}) {
    kernel = pass(kernel);
    if (verifying) verify(kernel);
  }
  return {std::move(kernel), {}};
}

}  // namespace weft::passes

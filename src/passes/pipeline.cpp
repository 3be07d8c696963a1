#include "passes/pipeline.h"

#include <algorithm>
#include <atomic>

#include "ir/sum_order.h"
#include "passes/passes.h"

namespace weft::passes {
namespace {

#ifdef NDEBUG
constinit std::atomic<bool> verifying = false;
#else
constinit std::atomic<bool> verifying = true;
#endif

using ir::Kernel;

Kernel checked(Kernel kernel) {
  if (verifying) verify(kernel);
  return kernel;
}

/// Runs a pass and, if that did anything, simplifies. Returns whether it did.
template <class Pass>
bool apply(Kernel& kernel, Pass pass) {
  const Kernel result = checked(pass(kernel));
  if (std::ranges::equal(result.insts, kernel.insts, {}, &ir::Inst::op, &ir::Inst::op)) return false;
  kernel = checked(simplify(result));
  return true;
}

Kernel lower_short_reduces(const Kernel& kernel) {
  return lower_reduces(
      kernel, [](const Kernel&, ir::Value, Range count) { return count.high > ir::sequential_terms; });
}

/// Each of these passes can make work for the others, as when unrolling settles an inner loop's count.
void reshape_loops(Kernel& kernel) {
  constexpr int max_rounds = 4;
  bool changed = true;
  for (int round = 0; changed && round < max_rounds; ++round) {
    changed = false;
    for (const auto pass :
         {lower_short_reduces, hoist_invariants, split_flat_index, unroll_loops, promote_locals}) {
      changed = apply(kernel, pass) || changed;
    }
  }
}

}  // namespace

void verify_every_pass(bool on) { verifying = on; }

Kernel restructure(Kernel kernel) {
  // The second time finds the ranges of vars and the blocks that the first laid bare.
  for (const auto pass : {simplify, simplify}) kernel = checked(pass(kernel));
  apply(kernel, elide_snapshots);
  apply(kernel, fuse_loops);
  apply(kernel, lower_snapshots);
  reshape_loops(kernel);
  return kernel;
}

Kernel finish(Kernel kernel, const KeepReduce& keep) {
  // Nothing is unrolled here: the loops that join partial results run once for many terms.
  if (apply(kernel, [&](const Kernel& k) { return lower_reduces(k, keep); })) apply(kernel, split_flat_index);
  return checked(hoist_invariants(kernel));
}

Prepared repack(Kernel kernel) {
  Prepared prepared = repack_loads(kernel);
  if (prepared.repacks.empty()) return {std::move(kernel), {}};
  // Passes keep track of the domain's values, so the strides travel as further axes.
  std::vector<ir::Value>& domain = prepared.kernel.domain;
  const std::size_t rank = domain.size();
  for (const Repack& one : prepared.repacks) domain.push_back(one.stride);
  for (const auto pass : {simplify, hoist_invariants}) prepared.kernel = checked(pass(prepared.kernel));
  for (std::size_t k = 0; k < prepared.repacks.size(); ++k) prepared.repacks[k].stride = domain[rank + k];
  domain.resize(rank);
  return prepared;
}

Prepared optimize(Kernel kernel) { return repack(finish(restructure(std::move(kernel)))); }

}  // namespace weft::passes

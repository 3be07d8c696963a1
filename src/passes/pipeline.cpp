#include "passes/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "ir/sum_order.h"
#include "passes/passes.h"
#include "passes/selections.h"
#include "platform/abandonable.h"
#include "support/error.h"
#include "support/log.h"

namespace weft::passes {
namespace {

#ifdef NDEBUG
constinit std::atomic<bool> verifying = false;
#else
constinit std::atomic<bool> verifying = true;
#endif

using ir::Kernel;

/// Runs a pass and, if that did anything, simplifies. Returns whether it did.
template <class Pass>
bool apply(Kernel& kernel, std::string_view name, Pass pass) {
  Kernel result = pass(kernel);
  if (std::ranges::equal(result.insts, kernel.insts, {}, &ir::Inst::op, &ir::Inst::op)) return false;
  kernel = checked("simplify", simplify(checked(name, std::move(result))));
  return true;
}

/// Each of these passes can make work for the others, as when unrolling settles an inner loop's count.
void reshape_loops(Kernel& kernel) {
  constexpr int max_rounds = 4;
  bool changed = true;
  for (int round = 0; changed && round < max_rounds; ++round) {
    changed = false;
    changed |= apply(kernel, "structure_exits", structure_exits);
    changed |= apply(kernel, "convert_branches", convert_branches);
    changed |= apply(kernel, "thread_flags", thread_flags);
    changed |= apply(kernel, "substitute_inductions", substitute_inductions);
    changed |= apply(kernel, "lower_reduces", lower_short_reduces);
    changed |= apply(kernel, "hoist_invariants", hoist_invariants);
    changed |= apply(kernel, "collapse_check_loops", collapse_check_loops);
    changed |= apply(kernel, "split_flat_index", split_flat_index);
    changed |= apply(kernel, "unroll_loops", unroll_loops);
    changed |= apply(kernel, "promote_locals", promote_locals);
  }
}

/// Returns whether there were any. It comes before loops are split and unrolled, which would hide them.
bool mask_selections(Kernel& kernel) {
  if (find_selections(kernel, analysis::Indices(kernel)).empty()) return false;
  kernel = checked("simplify", simplify(checked("share_selections", share_selections(kernel))));
  // These reduces take their terms from left to right, as a loop under a mask does.
  const auto is_interleaved = [](const Kernel& k, ir::Value reduce, Range count) {
    return count.high > ir::sequential_terms &&
           (is_float(k[k.closer(reduce)].type) || k[k[reduce].args[0]].op != ir::Op::read);
  };
  apply(kernel, "lower_reduces", [&](const Kernel& k) { return lower_reduces(k, is_interleaved); });
  return apply(kernel, "run_under_masks", run_under_masks);
}

}  // namespace

Kernel checked(std::string_view pass, Kernel result) {
  if (logging("passes")) log_line("passes", fmt::format("after {}, {}", pass, to_string(result)));
  if (verifying) verify(result);
  if (platform::is_abandoned()) fail(Code::cancelled, "the compilation was abandoned");
  return result;
}

void verify_every_pass(bool on) { verifying = on; }

Kernel restructure(Kernel kernel) {
  // The second time finds the ranges of vars and the blocks that the first laid bare.
  for (int round = 0; round < 2; ++round) kernel = checked("simplify", simplify(kernel));
  apply(kernel, "elide_snapshots", elide_snapshots);
  apply(kernel, "rematerialise_subscripts", rematerialise_subscripts);
  apply(kernel, "fuse_loops", fuse_loops);
  apply(kernel, "lower_snapshots", lower_snapshots);
  const bool has_masks = mask_selections(kernel);
  reshape_loops(kernel);
  if (has_masks) apply(kernel, "merge_masked_loops", merge_masked_loops);
  apply(kernel, "compare_squares", compare_squares);
  return kernel;
}

Kernel finish(Kernel kernel, const KeepReduce& keep) {
  if (apply(kernel, "lower_reduces", [&](const Kernel& k) { return lower_reduces(k, keep); }) &&
      apply(kernel, "split_flat_index", split_flat_index)) {
    // The loops that combine partial results run once for many terms, and are not worth unrolling.
    apply(kernel, "unroll_windows", unroll_windows);
  }
  return checked("hoist_invariants", hoist_invariants(kernel));
}

Kernel bound_subscripts(Kernel kernel) {
  if (!apply(kernel, "clamp_subscripts", clamp_subscripts)) return kernel;
  return checked("hoist_invariants", hoist_invariants(kernel));
}

Prepared repack(Kernel kernel) {
  Prepared prepared = repack_loads(kernel);
  if (prepared.repacks.empty()) return {std::move(kernel), {}};
  // Passes keep track of the domain's values, so the strides travel as further axes.
  std::vector<ir::Value>& domain = prepared.kernel.domain;
  const std::size_t rank = domain.size();
  for (const Repack& one : prepared.repacks) domain.push_back(one.stride);
  prepared.kernel = checked("simplify", simplify(checked("repack_loads", prepared.kernel)));
  prepared.kernel = checked("hoist_invariants", hoist_invariants(prepared.kernel));
  for (std::size_t k = 0; k < prepared.repacks.size(); ++k) prepared.repacks[k].stride = domain[rank + k];
  domain.resize(rank);
  return prepared;
}

Prepared optimize(Kernel kernel) { return repack(bound_subscripts(finish(restructure(std::move(kernel))))); }

}  // namespace weft::passes

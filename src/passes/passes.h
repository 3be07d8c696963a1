// The passes, each of which has a file of its own name. All keep a kernel's results bit for bit, with its
// first failure, and carry each instruction's site and fast flag along. Those that look for constants
// or equal values do best on a kernel that has been simplified, and leave one that needs simplifying.
#pragma once
#include "passes/pipeline.h"

namespace weft::passes {

/// Folds constants, shares equal values, forwards vars, settles branches, and writes indices as canonical
/// sums. Computes whole floats as integers where they index or compare, and drops the checks, divisions and
/// saturations that it can prove idle. Ends by removing dead code.
[[nodiscard]] ir::Kernel simplify(const ir::Kernel& kernel);

/// Drops what no store, check or possibly endless loop depends on: values, vars, locals and whole regions.
[[nodiscard]] ir::Kernel remove_dead_code(const ir::Kernel& kernel);

/// Reads a local in place of its snapshot, if no write can fall between the snapshot and its uses.
[[nodiscard]] ir::Kernel elide_snapshots(const ir::Kernel& kernel);

/// Turns each snapshot into a local and a loop that fills it.
[[nodiscard]] ir::Kernel lower_snapshots(const ir::Kernel& kernel);

/// Where one loop fills a local and another reads one value in each step, computes the values in the second
/// loop.
[[nodiscard]] ir::Kernel fuse_loops(const ir::Kernel& kernel);

/// Computes a list of subscripts where it is used, in place of the local that held it, which hid their
/// strides.
[[nodiscard]] ir::Kernel rematerialise_subscripts(const ir::Kernel& kernel);

/// Where two loops list the positions that one mask selects, uses the first list for both.
[[nodiscard]] ir::Kernel share_selections(const ir::Kernel& kernel);

/// Turns a loop over the positions that a mask selects into a loop over all of them, under the mask.
[[nodiscard]] ir::Kernel run_under_masks(const ir::Kernel& kernel);

/// Joins the loops that run under one mask, where none needs another's result.
[[nodiscard]] ir::Kernel merge_masked_loops(const ir::Kernel& kernel);

/// Turns each reduce into loops that visit its terms in order, and fold them as ir/sum_order.h says.
[[nodiscard]] ir::Kernel lower_reduces(const ir::Kernel& kernel, const KeepReduce& keep = {});
/// Only those that are short enough to be folded from left to right.
[[nodiscard]] ir::Kernel lower_short_reduces(const ir::Kernel& kernel);

/// Turns the exits from a block, as of `continue` and `return`, into branches around the rest of the block.
///
///   block { a; if (c) { b; exit }; d }   =>   a; if (c) { b } else { d }
[[nodiscard]] ir::Kernel structure_exits(const ir::Kernel& kernel);

/// If-conversion: runs both sides of a short branch that only computes, and selects the results.
[[nodiscard]] ir::Kernel convert_branches(const ir::Kernel& kernel);

/// Jump threading: where a step raises a flag that ends its loop at the next test, leaves the loop at once.
[[nodiscard]] ir::Kernel thread_flags(const ir::Kernel& kernel);

/// Computes each induction var from its loop's counter, and turns a `loop` that tests one into a for_.
///
///   k = a; loop { exit if k > b; f(k); k += 2 }   =>   for t < (b - a + 2) / 2: f(a + 2 * t)
[[nodiscard]] ir::Kernel substitute_inductions(const ir::Kernel& kernel);

/// Decides `abs(z) < r` from the squares, and takes the root only where they are too close to tell.
[[nodiscard]] ir::Kernel compare_squares(const ir::Kernel& kernel);

/// Of a loop that only checks evenly spaced subscripts, runs just the first step that fails, or else the
/// last.
[[nodiscard]] ir::Kernel collapse_check_loops(const ir::Kernel& kernel);

/// Recovers a grid from a loop or a domain that decodes its own counter.
///
///   for k < m*n: f(k % n, k / n)   =>   for j < m, i < n: f(i, j)
///
/// Elements keep their numbers. An axis may also be divided after an offset is added. If the rows may not
/// come out even, the domain is padded at both ends and a guard skips the padding.
[[nodiscard]] ir::Kernel split_flat_index(const ir::Kernel& kernel);

/// Unrolls loops with a small constant count, within a size budget that is larger where something folds.
[[nodiscard]] ir::Kernel unroll_loops(const ir::Kernel& kernel);
/// Only those that slide a window along axis 0.
[[nodiscard]] ir::Kernel unroll_windows(const ir::Kernel& kernel);

/// Turns each local that is only indexed by constants into vars.
[[nodiscard]] ir::Kernel promote_locals(const ir::Kernel& kernel);

/// Moves out of loops what does not change in them. Loads and checks move only if they are sure to run,
/// if need be behind a test that the loop has a step.
[[nodiscard]] ir::Kernel hoist_invariants(const ir::Kernel& kernel);

/// Clamps a float before it becomes a subscript, if a check rejects all that the clamp changes.
[[nodiscard]] ir::Kernel clamp_subscripts(const ir::Kernel& kernel);

/// Where lanes stride through a buffer that is read again and again, reads a transposed copy instead.
[[nodiscard]] Prepared repack_loads(const ir::Kernel& kernel);

}  // namespace weft::passes

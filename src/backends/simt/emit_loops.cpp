// Counted loops, which a tile stages through shared memory, and reduces in the order of ir/sum_order.h.
#include <algorithm>
#include <bit>
#include <limits>

#include "backends/simt/emitter.h"
#include "backends/simt/expression.h"
#include "ir/sum_order.h"
#include "passes/rewriter.h"

namespace weft::simt {

using schedule::Staged;
using schedule::tile_side;

void Emitter::write_loop(Value opener, const Steps& steps, const Action& after_body) {
  const auto counter = [&](const std::string& step) {
    return steps.first.empty() ? step : fmt::format("{} + ({}) * {}", steps.first, step, steps.stride);
  };
  const bool staged = std::ranges::count(grid_.staged, opener, &Staged::loop) != 0;
  if (staged) {
    line("for (i64 base{0} = 0; base{0} < {1}; base{0} += {2}) {{", opener, steps.count, tile_side);
    line("const u32 steps{0} = {1} - base{0} < {2} ? (u32)({1} - base{0}) : {2};", opener, steps.count,
         tile_side);
    for (const Staged& item : grid_.staged) {
      if (item.loop != opener) continue;
      write_staging(item, counter(fmt::format("base{} + lane{}", opener, 1 - item.axis)),
                    fmt::format("steps{}", opener));
    }
    append("BARRIER();");
    append("KEEP_ORDER");
    line("for (u32 step{0} = 0; step{0} < steps{0}; ++step{0}) {{", opener);
  } else {
    append("KEEP_ORDER");
    line("for (i64 step{0} = 0; step{0} < {1}; ++step{0}) {{", opener, steps.count);
  }
  line("const i64 {} = {};", name(opener),
       counter(fmt::format(fmt::runtime(staged ? "base{0} + step{0}" : "step{0}"), opener)));
  write_range(opener + 1, kernel_.closer(opener));
  after_body();
  append("}");
  if (staged) {
    append("BARRIER();");
    append("}");
  }
}

// The threads that share a row or a column each load one step for it. They would all have made that load
// themselves, so it is in bounds.
void Emitter::write_staging(const Staged& staged, const std::string& counter, const std::string& steps) {
  const ir::Inst& load = kernel_[staged.access];
  if (staged.transposed) {
    append("{");
    line("const u32 lane0 = THREAD / {0}, lane1 = THREAD % {0};", tile_side);
    write_tile_positions(staged.axis);
  }
  const std::string step = fmt::format("lane{}", 1 - staged.axis);
  line("if ({} < {}) {{", step, steps);
  line("const i64 {} = {};", name(staged.loop), counter);
  for (const Value at : find_staging_work(kernel_, staged, grid_.varies, staged.transposed))
    write_instruction(at);
  for_copies_of(staged.access, [&] { line("{} = {};", tile_element(staged, step), fetched(load)); });
  append("}");
  if (staged.transposed) append("}");
}

std::string Emitter::tile_element(const Staged& staged, std::string_view step) const {
  return fmt::format("tile{}[{}][lane{} + {}]", staged.slot, step, staged.axis,
                     copy_.at(staged.axis) * tile_side);
}

std::int64_t Emitter::most_terms(Value opener) const {
  const std::int64_t most = ranges_[kernel_[opener].args[0]].high;
  const bool bounded = is(schedule::Mapping::tiles) && grid_.most_terms != 0 && !one_copy_;
  return bounded ? std::min(most, grid_.most_terms) : most;
}

void Emitter::write_reduce(Value opener) {
  const Value yield = kernel_.closer(opener);
  const Value count = kernel_[opener].args[0];
  const DType type = kernel_[yield].type;
  for_copies_of(yield, [&] { line("{} {};", c_type(type), name(yield)); });
  const bool shared = std::ranges::count(grid_.reduces, opener) != 0;
  // A plain loop suffices for integers, which wrap in any order, and under `runs`, whose sums are short.
  if (has_runs(opener)) {
    write_fold(opener, {});
  } else if (shared || (is_float(type) &&
                        (ir::is_pairwise(kernel_, opener) || most_terms(opener) > ir::sequential_terms))) {
    append("{");
    line("bool brief{} = {} <= {};", opener, name(count), ir::sequential_terms);
    ir::is_redone_in_order(kernel_, opener) ? write_attempts(opener, shared) : write_tree(opener, shared);
    append("}");
  } else {
    write_fold(opener, {name(count)});
  }
}

// A brief sum goes from left to right, so the second attempt needs no code of its own. The threads of a tile
// meet at barriers, so they make it together, and each keeps the results that were finite.
void Emitter::write_attempts(Value opener, bool shared) {
  const Value yield = kernel_.closer(opener);
  const DType type = kernel_[yield].type;
  const ir::Bits infinity = ir::convert(ir::to_bits(std::numeric_limits<double>::infinity()), f64, type);
  const auto is_finite = [&](const std::string& x) {
    return fmt::format("fabs({}) < {}", x, literal(infinity, type));
  };
  if (!is(schedule::Mapping::tiles) || one_copy_) {
    line("for (;; brief{} = true) {{", opener);
    write_tree(opener, shared);
    line("if (brief{} || {}) break;", opener, is_finite(name(yield)));
    append("}");
    return;
  }
  for_copies_of(yield,
                [&] { line("{} {} = {};", c_type(type), name(yield, "kept"), literal(infinity, type)); });
  line("for (;; brief{} = true) {{", opener);
  append("BARRIER();");
  append("if (THREAD == 0) spoiled = 0;");
  append("BARRIER();");
  write_tree(opener, shared);
  for_copies_of(yield, [&] {
    const std::string kept = name(yield, "kept");
    line("{0} = {1} = {2} ? {1} : {0};", name(yield), kept, is_finite(kept));
    line("if (!({})) ATOMIC_MAX_32(&spoiled, 1u);", is_finite(kept));
  });
  append("BARRIER();");
  line("if (brief{} || spoiled == 0) break;", opener);
  append("}");
}

void Emitter::write_identity(Value opener) {
  const Value yield = kernel_.closer(opener);
  const DType type = kernel_[yield].type;
  for_copies_of(yield, [&] {
    line("{} = {};", name(yield), literal(identity_of(kernel_[opener].combine, type), type));
  });
}

void Emitter::write_fold(Value opener, const Steps& steps) {
  const Value yield = kernel_.closer(opener);
  const ir::Inst step{.op = kernel_[opener].combine,
                      .type = kernel_[yield].type,
                      .fast = kernel_[opener].fast,
                      .args = {yield, kernel_[yield].args[1], ir::no_value, ir::no_value}};
  write_identity(opener);
  const auto accumulate = [&] {
    for_copies_of(yield, [&] { line("{} = {};", name(yield), computed(step)); });
  };
  has_runs(opener) ? write_runs(opener, accumulate) : write_loop(opener, steps, accumulate);
}

void Emitter::write_part(Value opener) {
  const std::string terms = name(kernel_[opener].args[0]);
  if (ir::is_pairwise(kernel_, opener)) {
    return write_fold(
        opener, {fmt::format("((i64)part{} < {})", opener, terms), fmt::format("(i64)part{}", opener), "1"});
  }
  line("const i64 start{0} = (i64)(part{0} / {1} * {2} + part{0} % {1});", opener, ir::block_partials,
       ir::block_terms);
  line("const i64 left{0} = brief{0} ? (part{0} == 0 ? {1} : 0) : ({1} - start{0} + {2} - 1) / {2};", opener,
       terms, ir::block_partials);
  line("const i64 length{0} = brief{0} || left{0} < {1} ? left{0} : {1};", opener, ir::partial_terms);
  write_fold(opener, {fmt::format("length{}", opener), fmt::format("start{}", opener),
                      fmt::format("(brief{} ? 1 : {})", opener, ir::block_partials)});
}

void Emitter::write_pending(Value opener, const std::string& level, bool combines) {
  const Value yield = kernel_.closer(opener);
  for_copies_of(yield, [&] {
    const std::string pending = fmt::format("{}[{}]", name(yield, "pending"), level);
    if (!combines) return line("{} = {};", pending, name(yield));
    line("{} = {};", name(yield),
         combined(kernel_[opener].combine, kernel_[yield].type, pending, name(yield)));
  });
}

// Levels that are written out stay in registers. With none, the level is a variable.
void Emitter::write_carry(Value opener, unsigned levels) {
  for (unsigned level = 0; level < levels; ++level) {
    line("if ((round{} >> {} & 1) == 0) {{", opener, level);
    write_pending(opener, std::to_string(level), false);
    append("} else {");
    write_pending(opener, std::to_string(level), true);
  }
  for (unsigned level = 0; level < levels; ++level) append("}");
  if (levels != 0) return;
  append("u32 level = 0;");
  line("for (; (round{} >> level & 1) != 0; ++level) {{", opener);
  write_pending(opener, "level", true);
  append("}");
  write_pending(opener, "level", false);
}

// Each round folds one partial result, or one for each thread of the group. Rounds are combined as a binary
// counter carries: pending[level] holds the result of 2^level rounds.
void Emitter::write_tree(Value opener, bool shared) {
  const Value yield = kernel_.closer(opener);
  const DType type = kernel_[yield].type;
  const std::string terms = name(kernel_[opener].args[0]);
  const bool pairwise = ir::is_pairwise(kernel_, opener);
  const std::int64_t most = most_terms(opener);
  const auto levels = static_cast<unsigned>(std::bit_width<std::uint64_t>(
      pairwise ? std::max<std::int64_t>(most, 1) : ((most - 1) / ir::block_terms + 1) * ir::block_partials));
  // More levels in registers would crowd out the loop's own values, and a pending result is touched only once
  // in 64 terms.
  const unsigned most_in_registers = pairwise ? 32 : 12;
  const unsigned written_out = !shared && levels <= most_in_registers ? levels : 0;
  if (!shared)
    for_copies_of(yield, [&] { line("{} {}[{}];", c_type(type), name(yield, "pending"), levels); });
  if (pairwise) {
    line("const i64 partial_count{} = {};", opener, terms);
  } else {
    line("const i64 partial_count{0} = brief{0} ? 1 : (({1} - 1) / {2} + 1) * {3};", opener, terms,
         ir::block_terms, ir::block_partials);
  }
  line("u64 round{} = 0;", opener);
  const std::string_view scale = shared ? " * GROUP_SIZE" : "";
  line("for (; (i64)round{0}{1} < partial_count{0}; ++round{0}) {{", opener, scale);
  line("const u64 part{0} = round{0}{1}{2};", opener, scale, shared ? " + THREAD" : "");
  write_part(opener);
  if (shared) {
    const std::string own = fmt::format("partials{}[THREAD]", opener);
    line("{} = {};", own, name(yield));
    append("for (u32 gap = 1; gap < GROUP_SIZE; gap *= 2) {");
    append("BARRIER();");
    line("if ((THREAD & (2 * gap - 1)) == 0) {} = {};", own,
         combined(kernel_[opener].combine, type, own, fmt::format("partials{}[THREAD + gap]", opener)));
    append("}");
    append("if (THREAD == 0) {");
    line("{} = {};", name(yield), own);
  }
  write_carry(opener, written_out);
  if (shared) {
    append("}");
    append("BARRIER();");
  }
  append("}");

  write_identity(opener);
  for (unsigned level = 0; level < written_out; ++level) {
    line("if ((round{} >> {} & 1) != 0) {{", opener, level);
    write_pending(opener, std::to_string(level), true);
    append("}");
  }
  if (written_out != 0) return;
  line("for (u32 level = 0; round{} >> level != 0; ++level) {{", opener);
  line("if ((round{} >> level & 1) == 0) continue;", opener);
  write_pending(opener, "level", true);
  append("}");
}

}  // namespace weft::simt

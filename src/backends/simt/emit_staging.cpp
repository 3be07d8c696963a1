// The grids that only coalesce: runs and squares. Threads beyond the domain's edge repeat the last element,
// so their loads are safe and they reach every barrier, and they store nothing.
#include <algorithm>
#include <utility>

#include "backends/simt/emitter.h"
#include "backends/simt/expression.h"
#include "ir/sum_order.h"
#include "schedule/gpu/staging_patterns.h"

namespace weft::simt {

using ir::Op;
using schedule::runs_in_group;
using schedule::square_side;
using schedule::Staged;

// The odd length of a row spreads a column over the banks.
void Emitter::declare_staging() {
  const bool runs = is(schedule::Mapping::runs);
  const auto [rows, columns] = runs ? std::pair(runs_in_group, grid_.width)
                               : is(schedule::Mapping::squares)
                                   ? std::pair(square_side, square_side)
                                   : std::pair(schedule::tile_side, schedule::tile_side * grid_.width);
  for (std::size_t slot = 0; slot < grid_.shared.size(); ++slot)
    line("SHARED {} tile{}[{}][{}];", stored_type(grid_.shared[slot]), slot, rows, columns + 1);
  if (!runs) return;
  std::set<Value> loops;
  for (const Staged& staged : grid_.staged) {
    line("SHARED i64 starts{}[{}];", staged.slot, runs_in_group);
    if (loops.insert(staged.loop).second) line("SHARED i64 lengths{}[{}];", staged.loop, runs_in_group);
  }
}

// All threads must reach a staged loop, so a branch around it that may differ between them is not taken. Its
// condition masks the loads, effects and inner regions instead.
Emitter::Value Emitter::write_around_runs(Value at) {
  const ir::Inst& inst = kernel_[at];
  const Value end = opens_region(inst.op) ? kernel_.closer(at) : at;
  const bool holds_runs =
      std::ranges::any_of(grid_.staged, [&](const Staged& run) { return run.loop >= at && run.loop < end; });
  const std::string outer = mask_;
  Value next = end + 1;
  if (holds_runs && inst.op == Op::for_) {
    write_runs(at, [] {});
  } else if (holds_runs && inst.op == Op::if_ && !ir::find_uniforms(kernel_)[inst.args[0]]) {
    mask_ = fmt::format("taken{}", at);
    line("const bool {} = {} && {};", mask_, outer.empty() ? "true" : outer, name(inst.args[0]));
    write_range(at + 1, end);
  } else if (outer.empty() || holds_runs || is_pure(inst.op) || inst.op == Op::var || inst.op == Op::read) {
    return write_instruction(at);
  } else if (inst.op == Op::load) {
    line("const {} {} = {} ? {} : 0;", c_type(inst.type), name(at), outer, fetched(inst));
  } else {
    mask_.clear();
    line("if ({}) {{", outer);
    next = write_instruction(at);
    if (next == end && kernel_[end].op == Op::else_) next = write_instruction(end);
    append("}");
  }
  mask_ = outer;
  return next;
}

bool Emitter::has_runs(Value loop) const {
  return is(schedule::Mapping::runs) && std::ranges::count(grid_.staged, loop, &Staged::loop) != 0;
}

void Emitter::write_runs(Value loop, const Action& after_body) {
  const std::string mask = std::exchange(mask_, "");
  std::vector<Staged> runs;
  std::ranges::copy_if(grid_.staged, std::back_inserter(runs),
                       [&](const Staged& s) { return s.loop == loop; });
  const Value count = kernel_[loop].args[0];
  for (const Staged& run : runs) {
    append("{");
    line("const i64 {} = 0;", name(loop));
    for (const Value at : find_staging_work(kernel_, run, {}, false)) write_instruction(at);
    line("starts{}[THREAD] = {};", run.slot, name(kernel_[run.access].args[0]));
    append("}");
  }
  line("lengths{}[THREAD] = {} ? {} : 0;", loop, mask.empty() ? "true" : mask, name(count));
  // One thread makes another's stores, so they must be ordered with those before and after the loop.
  append("GLOBAL_BARRIER();");

  if (mask.empty() && ir::find_uniforms(kernel_)[count]) {
    line("const i64 most{} = {};", loop, name(count));
  } else if (ranges_[count].high <= ir::sequential_terms) {
    line("const i64 most{} = {};", loop, ranges_[count].high);
  } else {
    line("i64 most{} = 0;", loop);
    line(
        "for (u32 run = 0; run < {1}; ++run) most{0} = most{0} < lengths{0}[run] ? lengths{0}[run] : "
        "most{0};",
        loop, runs_in_group);
  }
  line("for (i64 base{0} = 0; base{0} < most{0}; base{0} += {1}) {{", loop, grid_.width);
  for (const Staged& run : runs) {
    if (kernel_[run.access].op == Op::load) write_run_transfer(run);
  }
  append("BARRIER();");
  line("const i64 steps{0} = lengths{0}[THREAD] - base{0};", loop);
  append("KEEP_ORDER");
  line("for (i32 step{0} = 0; step{0} < {1} && step{0} < steps{0}; ++step{0}) {{", loop, grid_.width);
  line("const i64 {1} = base{0} + step{0};", loop, name(loop));
  write_range(loop + 1, kernel_.closer(loop));
  after_body();
  append("}");
  append("BARRIER();");
  for (const Staged& run : runs) {
    if (kernel_[run.access].op == Op::store) write_run_transfer(run);
  }
  append("}");
  append("GLOBAL_BARRIER();");
}

// Neighbouring threads take neighbouring steps of one run. All loads are under way before any is used.
void Emitter::write_run_transfer(const Staged& run) {
  const ir::Inst& access = kernel_[run.access];
  const std::string place = fmt::format("{}[starts{}[run] + step * {}]",
                                        argument(Slot::Kind::buffer, access.imm), run.slot, run.stride);
  const std::string staged = fmt::format("tile{}[run][THREAD % {}]", run.slot, grid_.width);
  const auto for_each_run = [&](const std::string& statement) {
    append("UNROLL");
    line("for (u32 turn = 0; turn < {}; ++turn) {{", grid_.width);
    line("const u32 run = turn * {} + THREAD / {};", runs_in_group / grid_.width, grid_.width);
    append(statement);
    append("}");
  };
  append("{");
  line("const i64 step = base{} + THREAD % {};", run.loop, grid_.width);
  if (access.op == Op::load) {
    line("{} held[{}];", stored_type(grid_.shared[run.slot]), grid_.width);
    for_each_run(fmt::format("held[turn] = step < lengths{}[run] ? {} : 0;", run.loop, place));
    for_each_run(staged + " = held[turn];");
  } else {
    for_each_run(fmt::format("if (step < lengths{}[run] && GROUP * GROUP_SIZE + run < count) {} = {};",
                             run.loop, place, staged));
  }
  append("}");
}

void Emitter::write_squares() {
  line("const u32 lane0 = THREAD % {0}, lane1 = THREAD / {0};", square_side);
  std::vector<Value> wanted;
  std::vector<std::string> guards;
  for (const Staged& staged : grid_.staged) {
    wanted.push_back(kernel_[staged.access].args[0]);
    guards.emplace_back("true");
    for (const Value branch :
         schedule::find_branches(kernel_, staged.access).value_or(std::vector<Value>{})) {
      wanted.push_back(kernel_[branch].args[0]);
      guards.back() += " && " + name(wanted.back());
    }
  }
  open_square("lane1 + turn", "lane0");
  for (const Value at : ir::find_dependencies(kernel_, wanted)) write_instruction(at);
  for (const Staged& staged : grid_.staged) {
    line("tile{}[lane1 + turn][lane0] = {} ? {} : 0;", staged.slot, guards[staged.slot],
         fetched(kernel_[staged.access]));
  }
  append("}");
  append("BARRIER();");
  open_square("lane0", "lane1 + turn");
  write_range(0, kernel_.size());
  append("}");
}

void Emitter::open_square(std::string_view first, std::string_view across) {
  // Unrolled, a thread has the loads of all its elements under way at once.
  constexpr Value longest_unrolled = 100;
  if (kernel_.size() <= longest_unrolled) append("UNROLL");
  line("for (u32 turn = 0; turn < {}; turn += {}) {{", square_side, schedule::largest_group / square_side);
  for (const auto& [axis, offset] : {std::pair(std::size_t{0}, first), std::pair(grid_.across, across)}) {
    line("const i64 wanted{0} = position{0} * {1} + {2};", axis, square_side, offset);
    line("const i64 nearest{0} = wanted{0} < (i64){1} ? wanted{0} : (i64){1} - 1;", axis,
         argument(Slot::Kind::extent, axis));
  }
  line("const bool inside = wanted0 == nearest0 && wanted{0} == nearest{0};", grid_.across);
}

}  // namespace weft::simt

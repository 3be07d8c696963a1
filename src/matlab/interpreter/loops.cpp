#include "matlab/interpreter/loops.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/dependence.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"
#include "matlab/values/unroll_limit.h"

namespace weft::matlab {
namespace {

using detail::Region;
using detail::Trace;
using Kind = Assumption::Kind;

/// A variable that has gained a level of nesting in each of this many traces of a loop would never stop.
constexpr int max_wrappings = 4;

/// Thrown to have the loop with this counter unrolled, or the innermost loop if there is no counter.
struct Unroll {
  ir::Value counter;
};

/// Thrown when a loop that is being unrolled has no end that the host can see.
struct CannotUnroll {};

/// Whether a variable starts as `s = 0` and then turns into a vector, or is an array that changes its class.
bool changes_kind(const Layout& layout, const Value& entry) {
  if (!entry.is_array() || entry.is_empty()) return false;
  if (layout.form == Layout::Form::array) return entry.is_scalar() && layout.resizable != 0;
  return layout.form == Layout::Form::variant && std::ranges::any_of(layout.parts, [](const Layout& part) {
           return part.form == Layout::Form::array && !detail::is_single(part.shape);
         });
}

int nesting_of(const std::vector<Layout>& layouts) {
  int depth = 0;
  for (const Layout& layout : layouts) depth = std::max(depth, layout.nesting());
  return depth;
}

}  // namespace

bool Loops::may_assume(const Loop& loop, Kind kind) const {
  return context_.session().may_assume({{loop.statement}, kind});
}

bool Loops::can_unroll(const Loop& loop) const {
  return loop.count ? loop.count->is_known() && loop.count->known() <= max_unrolled
                    : may_assume(loop, Kind::can_unroll);
}

Slots Loops::carried_slots(const Loop& loop) const {
  return frames_.live_slots(frames_.current().liveness->at(*loop.statement).carried);
}

Flow Loops::break_if(const Array& done) {
  if (const auto known = branches_.known_truth(done)) return *known ? jumps_.jump(Flow::broke) : Flow::next;
  if (!jumps_.is_in_traced_loop()) throw CannotUnroll{};
  Trace& trace = Trace::active();
  Region test(trace, Region::Kind::branch, trace.begin_if(trace.only_element(done.node()).re));
  jumps_.jump(Flow::broke);
  test.close();
  return Flow::next;
}

void Loops::unroll_for(const Extent& position) const {
  if (position.is_known()) return;
  for (const ir::Value counter : counters_) {
    if (computed_from(detail::Trace::current()->kernel, position.value(), counter)) throw Unroll{counter};
  }
}

Flow Loops::run(const Loop& loop) {
  const auto nothing = [] { return Flow::next; };
  if (!context_.in_kernel())
    return unrolled_loop(loop, loop.count ? loop.count->known() : ir::max_elements, nothing);
  for (const Slot slot : carried_slots(loop)) {
    frames_[slot] = ready_for_reuse(frames_[slot]);
  }
  // Once the first iteration is peeled off, the others start with the class and shape that they keep.
  if (loop.count && !may_assume(loop, Kind::needs_no_peeling) && may_assume(loop, Kind::can_peel) &&
      assume(exact(Op::lt, Extent::fixed(0), *loop.count))) {
    try {
      return unrolled_loop(loop, 1, [&] { return traced_loop(loop, 1); });
    } catch (const Error& error) {
      if (error.identifier() != unsupported_id) throw;
      throw Refuted{{{loop.statement}, Kind::can_peel}};
    }
  }
  const Values entry = frames_.snapshot();
  const bool unrollable = can_unroll(loop);
  const MemoKey key = context_.key(loop.statement, Question::loop);
  std::exception_ptr refusal;
  if (!unrollable || !unrolled_.contains(key)) {
    try {
      return traced_loop(loop, 0);
    } catch (const Unroll& request) {
      if (std::ranges::find(counters_, request.counter) != counters_.end()) throw;
    } catch (const Error& error) {
      if (!unrollable || error.identifier() != unsupported_id) throw;
      refusal = std::current_exception();
    }
  }
  frames_.restore(entry);
  unrolled_.insert(key);
  try {
    return unrolled_loop(loop, loop.count ? loop.count->known() : max_unrolled, [&]() -> Flow {
      if (!loop.count) throw CannotUnroll{};
      return Flow::next;
    });
  } catch (const CannotUnroll&) {
    if (refusal) std::rethrow_exception(refusal);
    throw Refuted{{{loop.statement}, Kind::can_unroll}};
  }
}

Flow Loops::traced_loop(const Loop& loop, std::int64_t first) {
  const Values entry = frames_.snapshot();
  const Slots live = carried_slots(loop);
  const Context::Guard start_at = context_.enter(static_cast<std::uint64_t>(first));
  std::vector<Layout>& layouts = branches_.layouts_for(context_.key(loop.statement, Question::loop), live);
  const bool unrollable = first == 0 && can_unroll(loop);
  Trace& trace = Trace::active();
  int wrappings = 0;
  int deepest = 0;
  for (int attempt = 0;; ++attempt) {
    const int depth = nesting_of(layouts);
    wrappings += attempt > 0 && depth > deepest ? 1 : 0;
    deepest = depth;
    if (wrappings > max_wrappings) {
      layouts.clear();
      context_.locate(loop.statement->line);
      unsupported(
          "a handle that wraps its earlier self, as in f = @(x) f(x) * k, or a container that does, in a "
          "loop whose count depends on the data,",
          "apply the steps to a number instead");
    }
    Join join(context_.session(), layouts, frames_.gather(live), true);
    const ir::Value count =
        !loop.count ? ir::no_value
                    : trace.size_of(first == 0 ? *loop.count : *loop.count - Extent::fixed(first));
    Region region(trace, Region::Kind::loop, loop.count ? trace.begin_for(count) : trace.begin_loop());
    const Jumps::Target exit{
        .join = &join, .live = &live, .opener = region.opener(), .ends_traced_loop = true};
    const auto breaking = jumps_.break_to(exit);
    const ScopedValue counters(counters_, counters_);
    if (unrollable && loop.count) counters_.push_back(region.opener());
    frames_.scatter(live, join.enter_loop());
    const ir::Value start = trace.kernel.size();
    branches_.run_path(join, live, [&] {
      const Extent counter = loop.count ? Extent::traced(region.opener()) : Extent();
      return loop.iteration(first == 0 ? counter : counter + Extent::fixed(first));
    });
    frames_.restore(entry);
    if (unrollable && std::ranges::any_of(layouts, &Layout::has_conflict)) throw Unroll{ir::no_value};
    for (std::size_t k = 0; loop.count && may_assume(loop, Kind::needs_no_peeling) && k < live.size(); ++k) {
      if (changes_kind(layouts[k], entry[live[k]])) throw Refuted{{{loop.statement}, Kind::needs_no_peeling}};
    }
    if (!join.is_settled()) continue;
    const bool ends =
        loop.count ||
        std::any_of(trace.kernel.insts.begin() + start, trace.kernel.insts.end(), [&](const ir::Inst& inst) {
          return inst.op == Op::exit && inst.args[0] == region.opener();
        });
    region.close();
    if (!ends) return Flow::unreachable;
    // After `s = 0` and a loop that adds singles, s is a double only if the loop never ran. Assuming that it
    // ran keeps s from remaining a variant.
    context_.locate(loop.statement->expressions.back());
    const bool has_run = join.is_reached() && join.outgrows_entry() &&
                         (!loop.count || assume(exact(Op::lt, Extent::fixed(first), *loop.count)));
    frames_.scatter(live, join.finish(has_run));
    return Flow::next;
  }
}

Flow Loops::unrolled_loop(const Loop& loop, std::int64_t limit, const Body& rest) {
  return jumps_.catch_break(*loop.statement, [&] {
    for (std::int64_t k = 0; k < limit; ++k) {
      // Steps 0 and 1 are the contexts of traced_loop.
      const Context::Guard iteration = context_.enter(static_cast<std::uint64_t>(k) + 2);
      if (const Flow flow = loop.iteration(Extent::fixed(k)); flow != Flow::next) return flow;
    }
    return rest();
  });
}

}  // namespace weft::matlab

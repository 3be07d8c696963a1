#include "matlab/interpreter/loops.h"

#include <algorithm>

#include "array/trace.h"
#include "frontend/layout.h"
#include "matlab/interpreter/dependence.h"
#include "matlab/values/checks.h"
#include "matlab/values/merge_rules.h"
#include "matlab/values/scalars.h"
#include "matlab/values/unroll_limit.h"

namespace weft::matlab {
namespace {

using detail::Region;
using detail::Trace;
using frontend::Layout;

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

}  // namespace

bool Loops::may_assume(const Loop& loop, Assumed kind) const {
  return context_.session().assumptions().allows(assumption_about(loop.statement, kind));
}

std::int64_t Loops::unroll_limit() const {
  return context_.supervisor() != nullptr ? Supervisor::max_unrolled : max_unrolled;
}

bool Loops::can_unroll(const Loop& loop) const {
  return loop.count ? loop.count->is_known() && loop.count->known() <= unroll_limit()
                    : may_assume(loop, Assumed::can_unroll);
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
  if (loop.count && !may_assume(loop, Assumed::needs_no_peeling) && may_assume(loop, Assumed::can_peel) &&
      assume(exact(Op::lt, Extent::fixed(0), *loop.count))) {
    try {
      return unrolled_loop(loop, 1, [&] { return traced_loop(loop, 1); });
    } catch (const Error& error) {
      if (error.identifier() != unsupported_id) throw;
      throw AssumptionFailed{assumption_about(loop.statement, Assumed::can_peel)};
    }
  }
  const Values entry = frames_.snapshot();
  const bool unrollable = can_unroll(loop);
  const RegionKey key = context_.key(loop.statement, Question::loop);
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
    return unrolled_loop(loop, loop.count ? loop.count->known() : unroll_limit(), [&]() -> Flow {
      if (!loop.count) throw CannotUnroll{};
      return Flow::next;
    });
  } catch (const CannotUnroll&) {
    if (refusal) std::rethrow_exception(refusal);
    throw AssumptionFailed{assumption_about(loop.statement, Assumed::can_unroll)};
  }
}

Flow Loops::traced_loop(const Loop& loop, std::int64_t first) {
  const Slots live = carried_slots(loop);
  const Context::Guard start_at = context_.enter(static_cast<std::uint64_t>(first));
  const bool unrollable = first == 0 && can_unroll(loop);
  const auto body = [&](frontend::Merge& merge, const frontend::Values& variables) {
    const Extent counter = loop.count ? Extent(merge.counter()) : Extent();
    const Jumps::Target exit{.merge = &merge, .live = &live, .ends_traced_loop = true};
    const auto breaking = jumps_.break_to(exit);
    const ScopedValue counters(counters_, counters_);
    if (unrollable && loop.count) counters_.push_back(counter.value());
    branches_.run_path(merge, live, [&] {
      frames_.scatter(live, from_frontend(variables));
      return loop.iteration(first == 0 ? counter : counter + Extent::fixed(first));
    });
    for (std::size_t k = 0; unrollable && k < live.size(); ++k) {
      if (merge.layout(k).has_conflict()) throw Unroll{ir::no_value};
    }
    for (std::size_t k = 0; loop.count && may_assume(loop, Assumed::needs_no_peeling) && k < live.size();
         ++k) {
      if (changes_kind(merge.layout(k), frames_[live[k]]))
        throw AssumptionFailed{assumption_about(loop.statement, Assumed::needs_no_peeling)};
    }
    // The assumption that the loop runs at all, which may come next, is about its range.
    context_.locate(loop.statement->expressions.back());
  };
  frontend::Loop traced{.body = body};
  if (loop.count) {
    traced.count.emplace((first == 0 ? *loop.count : *loop.count - Extent::fixed(first)).array());
    traced.runs = [&] { return assume(exact(Op::lt, Extent::fixed(first), *loop.count)); };
  }
  traced.refuse_nesting = [&] {
    context_.locate(loop.statement->line);
    unsupported(
        "a handle that wraps its earlier self, as in f = @(x) f(x) * k, or a container that does, in a "
        "loop whose count depends on the data,",
        "apply the steps to a number instead");
  };
  return branches_.trace_region(live, [&](const frontend::Values& entry) {
    return context_.session().control.loop(context_.key(loop.statement, Question::loop), entry, traced);
  });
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

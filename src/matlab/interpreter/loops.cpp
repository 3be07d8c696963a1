// Loops are traced once, as loops, unless their bodies need to know which iteration it is.
#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/colon.h"
#include "matlab/operators/indexing.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"
#include "matlab/values/unrolling.h"

namespace weft::matlab {
namespace {

using detail::Region;
using detail::Trace;

/// A variable that has gained a level of nesting in each of this many traces of a loop would never stop.
constexpr int max_wrappings = 4;

/// Tells apart what is hoped of one loop.
enum Question : std::uint8_t { breaks = 1, continues, peels, keeps_kinds, unrolls };

/// Thrown where a loop cannot be written out after all.
struct Endless {};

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

Value column_of(const Value& source, const Extent& position) {
  if (source.is_array()) {
    if (const auto& range = source.numeric().range) return element_of(*range, position.array());
  }
  const Value number =
      position.is_known() ? Value::number(position + Extent::fixed(1)) : exact(Op::add, position.array(), 1);
  return index(source, Values{Value::colon(), number});
}

}  // namespace

struct Interpreter::Loop {
  const Statement* statement;
  /// Missing for a loop that only a jump can end.
  std::optional<Extent> count;
  std::function<Flow(const Extent& position)> iteration;

  [[nodiscard]] bool can_unroll(const Session& session) const {
    return count ? count->is_known() && count->known() <= max_unrolled : session.hopes({statement, unrolls});
  }
};

Flow Interpreter::body_of(const Statement& statement) {
  return skippable({&statement, continues}, exits_.continuing, Flow::continued,
                   frame_->analysis->at(statement).continued, [&] { return execute(statement.body); });
}

Flow Interpreter::for_loop(const Statement& statement) {
  const Expr& over = statement.expressions.back();
  Values parts;
  for (const Expr& part : over.kind == Expr::Kind::range ? std::span(over.operands) : std::span(&over, 1))
    parts.push_back(value_of(part));
  return for_loop(statement, parts);
}

Flow Interpreter::for_loop(const Statement& statement, const Values& parts) {
  const Expr& variable = statement.expressions.front();
  locate(statement.expressions.back());
  if (const std::optional<Halves> halves = halve(parts)) {
    const auto side = [&](std::uint64_t which, const Values& half) {
      return [&, which] {
        const Scoped context(context_, deeper(context_, ~which));
        return for_loop(statement, half);
      };
    };
    return branch(&statement.body, halves->condition, live_slots(&frame_->analysis->at(statement).after),
                  side(0, halves->first), side(1, halves->second));
  }
  Value source = parts.size() == 1
                     ? parts[0]
                     : endless_colon(parts[0], parts.size() == 3 ? parts[1] : Value::number(1), parts.back());

  const Extent columns = end_of(source, 1, 2);
  const Extent count = choose(equals(source.shape()[0], 0), Extent::fixed(0), columns);
  const auto set_variable = [&](const Value& value) { store(target_of(variable), {&value, 1}); };

  // Without an iteration, the variable becomes the empty array itself.
  const auto number =
      variable.kind == Expr::Kind::name ? frame_->analysis->find(variable.text) : std::nullopt;
  const bool outlives =
      !number || frame_->analysis->at(statement).after.has(*number) || frame_->function->encloses;
  if (count.is(0) || (outlives && !assume(exact(Op::lt, Extent::fixed(0), count)))) {
    set_variable(count.is(0) ? source
                             : Value(reshaped(index(source, Values{Value::empty()}),
                                              {source.exact_shape()[0], Extent::fixed(0)})));
    if (count.is(0)) return Flow::next;
  } else if (outlives) {
    set_variable(column_of(source, Extent::fixed(0)));
  }
  source = ready_for_reuse(source);
  return run_loop({&statement, count, [&](const Extent& position) {
                     locate(statement.expressions.back());
                     set_variable(column_of(source, position));
                     return body_of(statement);
                   }});
}

Flow Interpreter::conditional_loop(const Statement& statement) {
  const bool is_while = statement.kind == Statement::Kind::while_;
  const auto leave_unless = [&](bool wanted) {
    const Array holds = condition(statement.expressions.front());
    const Array done = wanted ? negation(holds) : holds;
    if (const auto known = known_truth(done)) return *known ? jump(exits_.breaking, Flow::broke) : Flow::next;
    if (exits_.breaking->join == nullptr || exits_.breaking->hope.first != nullptr) throw Endless{};
    const Exit& exit = *exits_.breaking;
    Trace& trace = Trace::active();
    Region test(trace, Region::Kind::branch, trace.begin_if(trace.only_element(done.node()).re));
    jump(&exit, Flow::broke);
    test.close();
    return Flow::next;
  };
  return run_loop({&statement, std::nullopt, [&](const Extent&) {
                     Flow flow = is_while ? leave_unless(true) : Flow::next;
                     if (flow == Flow::next) flow = body_of(statement);
                     return flow == Flow::next && !is_while ? leave_unless(false) : flow;
                   }});
}

Flow Interpreter::run_loop(const Loop& loop) {
  const auto nothing = [] { return Flow::next; };
  if (!in_kernel()) return unrolled_loop(loop, loop.count ? loop.count->known() : ir::max_elements, nothing);
  Session& session = *Session::current();
  for (const std::size_t slot : live_slots(&frame_->analysis->at(*loop.statement).carried)) {
    slots_[slot] = ready_for_reuse(slots_[slot]);
  }
  // With the first iteration written out, the others see the kind of value that they keep.
  if (loop.count && !session.hopes({loop.statement, peels}) && session.hopes({loop.statement, keeps_kinds}) &&
      assume_variant(exact(Op::lt, Extent::fixed(0), *loop.count), 0)) {
    try {
      return unrolled_loop(loop, 1, [&] { return traced_loop(loop, 1); });
    } catch (const Error& error) {
      if (error.identifier() != unsupported_id) throw;
      throw Refuted{{loop.statement, keeps_kinds}};
    }
  }
  const Values entry = slots_;
  const bool can_unroll = loop.can_unroll(session);
  const std::pair key{static_cast<const void*>(loop.statement), context_};
  std::exception_ptr refusal;
  if (!can_unroll || !unrolled_.contains(key)) {
    try {
      return traced_loop(loop, 0);
    } catch (const Unroll& request) {
      if (std::ranges::find(counters_, request.counter) != counters_.end()) throw;
    } catch (const Error& error) {
      if (!can_unroll || error.identifier() != unsupported_id) throw;
      refusal = std::current_exception();
    }
  }
  slots_ = entry;
  unrolled_.insert(key);
  try {
    return unrolled_loop(loop, loop.count ? loop.count->known() : max_unrolled, [&]() -> Flow {
      if (!loop.count) throw Endless{};
      return Flow::next;
    });
  } catch (const Endless&) {
    if (refusal) std::rethrow_exception(refusal);
    throw Refuted{{loop.statement, unrolls}};
  }
}

Flow Interpreter::traced_loop(const Loop& loop, std::int64_t first) {
  Session& session = *Session::current();
  const Values entry = slots_;
  const Slots live = live_slots(&frame_->analysis->at(*loop.statement).carried);
  const Scoped context(context_, deeper(context_, static_cast<std::uint64_t>(first)));
  std::vector<Layout>& layouts = layouts_for(loop.statement, live);
  const bool can_unroll = first == 0 && loop.can_unroll(session);
  Trace& trace = Trace::active();
  int wrappings = 0;
  int deepest = 0;
  for (int attempt = 0;; ++attempt) {
    const int depth = nesting_of(layouts);
    wrappings += attempt > 0 && depth > deepest ? 1 : 0;
    deepest = depth;
    if (wrappings > max_wrappings) {
      layouts.clear();
      locate(loop.statement->line);
      unsupported(
          "a handle that wraps its earlier self, as in f = @(x) f(x) * k, or a container that does, in a "
          "loop "
          "whose count depends on the data,",
          "apply the steps to a number instead");
    }
    Join join(session, layouts, gather(live), true);
    const ir::Value count =
        !loop.count ? ir::no_value
                    : trace.size_of(first == 0 ? *loop.count : *loop.count - Extent::fixed(first));
    Region region(trace, Region::Kind::loop, loop.count ? trace.begin_for(count) : trace.begin_loop());
    const Exit exit{{}, trace.region(), &join, &live, region.opener()};
    const Scoped breaking(exits_.breaking, &exit);
    const Scoped counters(counters_, counters_);
    if (can_unroll && loop.count) counters_.push_back(region.opener());
    scatter(live, join.enter_loop());
    const ir::Value start = trace.kernel.size();
    run_path(join, live, [&] {
      const Extent counter = loop.count ? Extent::traced(region.opener()) : Extent();
      return loop.iteration(first == 0 ? counter : counter + Extent::fixed(first));
    });
    slots_ = entry;
    if (can_unroll && std::ranges::any_of(layouts, &Layout::has_conflict)) throw Unroll{ir::no_value};
    for (std::size_t k = 0; loop.count && session.hopes({loop.statement, peels}) && k < live.size(); ++k) {
      if (changes_kind(layouts[k], entry[live[k]])) throw Refuted{{loop.statement, peels}};
    }
    if (!join.is_settled()) continue;
    const bool ends =
        loop.count ||
        std::any_of(trace.kernel.insts.begin() + start, trace.kernel.insts.end(), [&](const ir::Inst& inst) {
          return inst.op == Op::exit && inst.args[0] == region.opener();
        });
    region.close();
    if (!ends) return Flow::left;
    // After `s = 0` and a loop that adds singles, s need not remain a variant.
    locate(loop.statement->expressions.back());
    const bool has_run = join.is_reached() && join.outgrows_entry() &&
                         (!loop.count || assume(exact(Op::lt, Extent::fixed(first), *loop.count)));
    scatter(live, join.finish(has_run));
    return Flow::next;
  }
}

Flow Interpreter::unrolled_loop(const Loop& loop, std::int64_t limit, const Code& rest) {
  return skippable({loop.statement, breaks}, exits_.breaking, Flow::broke,
                   frame_->analysis->at(*loop.statement).after, [&] {
                     for (std::int64_t k = 0; k < limit; ++k) {
                       const Scoped context(context_, deeper(context_, static_cast<std::uint64_t>(k) + 2));
                       if (const Flow flow = loop.iteration(Extent::fixed(k)); flow != Flow::next)
                         return flow;
                     }
                     return rest();
                   });
}

}  // namespace weft::matlab

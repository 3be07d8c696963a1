#include "matlab/interpreter/jumps.h"

#include "array/trace.h"
#include "matlab/values/error.h"

namespace weft::matlab {

using detail::Trace;

Flow Jumps::catch_break(const Statement& loop, const Body& iterations) {
  return catch_jump(Flow::broke, {{&loop}, Assumption::Kind::static_break}, Question::break_target,
                    frames_.current().liveness->at(loop).after, iterations);
}

Flow Jumps::catch_continue(const Statement& loop, const Body& body) {
  return catch_jump(Flow::continued, {{&loop}, Assumption::Kind::static_continue}, Question::continue_target,
                    frames_.current().liveness->at(loop).continued, body);
}

Flow Jumps::catch_return(const Body& body) {
  const ScopedValue hidden(targets_, Targets{});
  const Frame& frame = frames_.current();
  return catch_jump(Flow::returned, {{frame.function}, Assumption::Kind::static_return},
                    Question::return_target, frame.liveness->results(), body);
}

const Jumps::Target*& Jumps::target_of(Flow flow) {
  return flow == Flow::broke       ? targets_.of_break
         : flow == Flow::continued ? targets_.of_continue
                                   : targets_.of_return;
}

Flow Jumps::catch_jump(Flow flow, const Assumption& is_static, Question question,
                       const Liveness::Names& live_names, const Body& body) {
  if (!context_.in_kernel() || context_.session().may_assume(is_static)) {
    const Target here{.assumption = is_static, .region = detail::current_region()};
    const ScopedValue scope(target_of(flow), &here);
    const Flow ending = body();
    return ending == flow ? Flow::next : ending;
  }
  const Slots live = frames_.live_slots(live_names);
  return branches_.merge(
      context_.key(is_static.point.node, question), live, [] { return Trace::active().begin_block(); },
      [&](Join& join, const detail::Region& region) {
        const Target here{.join = &join, .live = &live, .opener = region.opener()};
        const ScopedValue scope(target_of(flow), &here);
        branches_.run_path(join, live, body);
      });
}

Flow Jumps::jump(Flow flow) {
  const Target* target = target_of(flow);
  if (target == nullptr) raise("", "break and continue must be inside a loop");
  if (target->assumption) {
    if (target->region != detail::current_region()) throw Refuted{*target->assumption};
    return flow;
  }
  target->join->arrive(frames_.gather(*target->live));
  Trace& trace = Trace::active();
  trace.exit(target->opener, trace.truth(true));
  return Flow::unreachable;
}

}  // namespace weft::matlab

#include "matlab/interpreter/jumps.h"

#include "array/trace.h"
#include "matlab/values/error.h"

namespace weft::matlab {

Flow Jumps::catch_break(const Statement& loop, const Body& iterations) {
  return catch_jump(Flow::broke, assumption_about(&loop, Assumed::static_break), Question::break_target,
                    frames_.current().liveness->at(loop).after, iterations);
}

Flow Jumps::catch_continue(const Statement& loop, const Body& body) {
  return catch_jump(Flow::continued, assumption_about(&loop, Assumed::static_continue),
                    Question::continue_target, frames_.current().liveness->at(loop).continued, body);
}

Flow Jumps::catch_return(const Body& body) {
  const ScopedValue hidden(targets_, Targets{});
  const Frame& frame = frames_.current();
  return catch_jump(Flow::returned, assumption_about(frame.function, Assumed::static_return),
                    Question::return_target, frame.liveness->results(), body);
}

const Jumps::Target*& Jumps::target_of(Flow flow) {
  return flow == Flow::broke       ? targets_.of_break
         : flow == Flow::continued ? targets_.of_continue
                                   : targets_.of_return;
}

Flow Jumps::catch_jump(Flow flow, const Assumption& is_static, Question question,
                       const Liveness::Names& live_names, const Body& body) {
  if (!context_.in_kernel() || context_.session().assumptions().allows(is_static)) {
    const Target here{.assumption = is_static, .region = detail::current_region()};
    const ScopedValue scope(target_of(flow), &here);
    const Flow ending = body();
    return ending == flow ? Flow::next : ending;
  }
  const Slots live = frames_.live_slots(live_names);
  const auto path = [&](frontend::Merge& merge) {
    const Target here{.merge = &merge, .live = &live};
    const ScopedValue scope(target_of(flow), &here);
    branches_.run_path(merge, live, body);
  };
  return branches_.trace_region(live, [&](const frontend::Values& entry) {
    return context_.session().control.block(context_.key(is_static.point.node, question), entry, path);
  });
}

Flow Jumps::jump(Flow flow) {
  const Target* target = target_of(flow);
  if (target == nullptr) raise("", "break and continue must be inside a loop");
  if (target->assumption) {
    if (target->region != detail::current_region()) throw AssumptionFailed{*target->assumption};
    return flow;
  }
  branches_.arrive(*target->merge, *target->live);
  target->merge->leave();
  return Flow::unreachable;
}

}  // namespace weft::matlab

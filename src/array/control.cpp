#include "weft/control.h"

#include "array/difference.h"
#include "array/evaluate.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/promote.h"
#include "array/trace.h"
#include "array/variable.h"
#include "support/thread_context.h"

namespace weft {

using namespace detail;

namespace {

/// Thrown by `break_if` in a loop that runs directly.
struct Break {};

void run_directly(const std::function<void()>& whole_loop) {
  const ScopedValue in_loop(thread_context.in_host_loop, true);
  try {
    whole_loop();
  } catch (const Break&) {
    return;
  }
}

NodePtr truth_of(const Array& condition) {
  NodePtr node = convert(condition, boolean).node();
  if (!is_single(node->shape)) {
    reject(Code::size_mismatch, "the condition has shape {}, not one element; use any_of, all_of or select",
           describe(node->shape));
  }
  return node;
}

bool holds(const Array& condition) { return peek(truth_of(condition), 0).re != 0; }

ir::Value traced_truth(const Array& condition) {
  const NodePtr node = truth_of(condition);
  return Trace::active().only_element(node).re;
}

std::shared_ptr<Source> declare(const Array& initial, std::source_location where) {
  const Operation operation("Var", where);
  return std::make_shared<Variable>(initial);
}

}  // namespace

Var::Var(const Array& initial, std::source_location where) : Array(declare(initial, where)) {}

void loop(const Operand& first, const Operand& last, const std::function<void(const Array&)>& body) {
  const Operation operation("loop", first.where());
  const Extent start(first.node()->type == u64 ? signed_number(first) : first.array());
  const Extent stop(last.array());
  if (Trace::current() == nullptr) {
    run_directly([&] {
      for (std::int64_t j = start.known(); j < stop.known(); ++j)
        operation.call_user([&] { body(Array(j)); });
    });
    return;
  }
  // A window such as `r - 3` to `r + 4` keeps its plain count, which the passes know to be constant.
  const bool is_window =
      !start.is_known() && !stop.is_known() && integer_difference(stop.value(), start.value());
  const Extent count = is_window ? stop - start : saturated_distance(start, stop);
  Trace& trace = Trace::active();
  Region region(trace, Region::Kind::loop, trace.begin_for(trace.number_of(count)));
  const Array counter = (start + Extent::traced(region.opener())).array();
  operation.call_user([&] { body(counter); });
  region.close();
}

void loop_while(const std::function<Array()>& condition, const std::function<void()>& body,
                std::source_location where) {
  const Operation operation("loop_while", where);
  const auto ask = [&] {
    NodePtr answer;
    operation.call_user([&] { answer = condition().node(); });
    return Array(answer);
  };
  if (Trace::current() == nullptr) {
    run_directly([&] {
      while (holds(ask())) operation.call_user(body);
    });
    return;
  }
  Trace& trace = Trace::active();
  Region region(trace, Region::Kind::loop, trace.begin_loop());
  trace.exit(region.opener(), trace.op(ir::Op::bit_not, traced_truth(ask())));
  operation.call_user(body);
  region.close();
}

void break_if(const Operand& condition) {
  const Operation operation("break_if", condition.where());
  Trace* trace = Trace::current();
  const std::optional<ir::Value> target = trace != nullptr ? trace->innermost_loop() : std::nullopt;
  if (target) {
    trace->exit(*target, traced_truth(condition.array()));
  } else if (trace != nullptr || !thread_context.in_host_loop) {
    reject(Code::tracing,
           "there is no loop or loop_while to leave; it cannot leave a C++ loop or an arrayfun");
  } else if (holds(condition.array())) {
    throw Break{};
  }
}

void when(const Operand& condition, const std::function<void()>& then,
          const std::function<void()>& otherwise) {
  const Operation operation("when", condition.where());
  if (Trace::current() == nullptr) {
    const std::function<void()>& taken = holds(condition.array()) ? then : otherwise;
    if (taken) operation.call_user(taken);
    return;
  }
  Trace& trace = Trace::active();
  Region region(trace, Region::Kind::branch, trace.begin_if(traced_truth(condition.array())));
  if (then) operation.call_user(then);
  if (otherwise) {
    region.otherwise();
    operation.call_user(otherwise);
  }
  region.close();
}

}  // namespace weft

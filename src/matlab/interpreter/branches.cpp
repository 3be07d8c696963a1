#include "matlab/interpreter/branches.h"

#include "matlab/values/checks.h"
#include "matlab/values/merge_rules.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {

std::optional<bool> Branches::known_truth(const Array& condition) const {
  return context_.in_kernel() ? literal_truth(condition) : condition.item<bool>();
}

Flow Branches::trace_region(
    const Slots& live, const std::function<std::optional<frontend::Values>(const frontend::Values&)>& trace) {
  const std::optional<frontend::Values> after = trace(to_frontend(frames_.gather(live)));
  if (!after) return Flow::unreachable;
  frames_.scatter(live, from_frontend(*after));
  return Flow::next;
}

void Branches::run_path(frontend::Merge& merge, const Slots& live, const Body& body) {
  const Values entry = frames_.snapshot();
  try {
    const Flow flow = body();
    ensure(flow == Flow::next || flow == Flow::unreachable,
           "the host followed a jump out of a traced region");
    if (flow == Flow::next) arrive(merge, live);
  } catch (...) {
    defer_error();
  }
  frames_.restore(entry);
}

void Branches::arrive(frontend::Merge& merge, const Slots& live) const {
  merge.arrive(to_frontend(frames_.gather(live)));
}

Flow Branches::run_side(const Body& body) const {
  Supervisor* const supervisor = context_.supervisor();
  if (supervisor == nullptr) return body();
  const ScopedValue deeper(supervisor->branches, supervisor->branches + 1);
  try {
    return body();
  } catch (const Error& error) {
    if (error.identifier() != unsupported_id) throw;
    throw Error(Supervisor::deferred_id, error.what());
  }
}

Flow Branches::branch(const RegionKey& key, const Array& condition, const Slots& live, const Body& then,
                      const Body& otherwise) {
  const auto path = [&](const Body& side) {
    return [&](frontend::Merge& merge) { run_path(merge, live, [&] { return run_side(side); }); };
  };
  return trace_region(live, [&](const frontend::Values& entry) {
    return context_.session().control.branch(key, entry, condition, path(then), path(otherwise));
  });
}

Values Branches::select_values(const RegionKey& key, const Array& condition, const Alternative& then,
                               const Alternative& otherwise, const Value& replaced) {
  if (const auto known = known_truth(condition)) return *known ? then() : otherwise();
  Slots live = frames_.live_slots(Liveness::Names::all());
  // The results are merged like any variable, as a cell array in a slot of their own.
  const Slot result =
      frames_.push_temporary(replaced.is_defined() ? Value::cell({1, 1}, {replaced}) : Value());
  live.push_back(result);
  const auto path = [&](const Alternative& code) {
    return [&] {
      Values values = code();
      const std::int64_t count = std::ssize(values);
      frames_[result] = Value::cell({1, count}, std::move(values));
      return Flow::next;
    };
  };
  if (branch(key, condition, live, path(then), path(otherwise)) == Flow::unreachable) throw Unreachable{};
  const Value values = frames_.pop_temporary(result);
  if (values.variant() != nullptr)
    unsupported("a list of values whose length depends on the data", "take one value at a time");
  return values.container().items;
}

Values Branches::select_among(const void* node, Question question, const Extent& position, std::size_t count,
                              const std::function<Values(std::size_t)>& alternative) {
  if (context_.supervisor() != nullptr && count > Supervisor::max_unrolled)
    unsupported("this use of a large cell array or struct array", "use a matrix");
  const std::function<Values(std::size_t, std::size_t)> search = [&](std::size_t first, std::size_t last) {
    const Context::Guard range = context_.enter(first << 32U | last);
    if (last - first == 1) return alternative(first);
    const std::size_t middle = (first + last) / 2;
    return select_values(
        context_.key(node, question),
        exact(Op::lt, position, Extent::fixed(static_cast<std::int64_t>(middle))),
        [&] { return search(first, middle); }, [&] { return search(middle, last); });
  };
  return search(0, count);
}

}  // namespace weft::matlab

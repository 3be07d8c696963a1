#include "matlab/interpreter/branches.h"

#include "array/trace.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {

using detail::Region;
using detail::Trace;

std::optional<bool> Branches::known_truth(const Array& condition) const {
  return context_.in_kernel() ? literal_truth(condition) : condition.item<bool>();
}

std::vector<Layout>& Branches::layouts_for(const MemoKey& key, const Slots& live) {
  std::vector<Layout>& layouts = layouts_[key];
  if (layouts.size() != live.size()) layouts.assign(live.size(), {});
  for (std::size_t k = 0; k < live.size(); ++k) layouts[k].renew(frames_[live[k]]);
  return layouts;
}

void Branches::run_path(Join& join, const Slots& live, const Body& body) {
  try {
    const Flow flow = body();
    ensure(flow == Flow::next || flow == Flow::unreachable,
           "the host followed a jump out of a traced region");
    if (flow == Flow::next) join.arrive(frames_.gather(live));
  } catch (...) {
    defer_error();
  }
  join.rewind();
}

Flow Branches::merge(const MemoKey& key, const Slots& live, const std::function<ir::Value()>& open,
                     const std::function<void(Join&, Region&)>& paths) {
  const Values entry = frames_.snapshot();
  std::vector<Layout>& layouts = layouts_for(key, live);
  while (true) {
    Join join(context_.session(), layouts, frames_.gather(live), false);
    Region region(Trace::active(), Region::Kind::branch, open());
    paths(join, region);
    frames_.restore(entry);
    if (!join.is_settled()) continue;
    region.close();
    if (!join.is_reached()) return Flow::unreachable;
    frames_.scatter(live, join.finish());
    return Flow::next;
  }
}

Flow Branches::branch(const MemoKey& key, const Array& condition, const Slots& live, const Body& then,
                      const Body& otherwise) {
  const Values entry = frames_.snapshot();
  const ir::Value test = Trace::active().only_element(condition.node()).re;
  return merge(
      key, live, [&] { return Trace::active().begin_if(test); },
      [&](Join& join, Region& region) {
        run_path(join, live, then);
        frames_.restore(entry);
        region.otherwise();
        run_path(join, live, otherwise);
      });
}

Values Branches::select_values(const MemoKey& key, const Array& condition, const Alternative& then,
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

// Control flow that depends on the data.
#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {

using detail::Region;
using detail::Trace;

Value definite(const Value& value, const std::function<Error()>& error) {
  if (value.is_defined()) return value;
  const Uncertain* uncertain = value.uncertain();
  if (uncertain == nullptr) throw error();
  check(Array(uncertain->is_set), {}, [problem = error()](const detail::Fault&) { return problem; });
  return uncertain->value;
}

std::optional<bool> Interpreter::known_truth(const Array& condition) const {
  return in_kernel() ? literal_truth(condition) : condition.item<bool>();
}

Interpreter::Slots Interpreter::live_slots(const Analysis::Names* names) const {
  Slots live;
  // Any call may reach a nested function, which may change its parents' variables.
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    const bool exposed = frame->function->encloses;
    for (std::size_t k = 0; (exposed || frame == frame_) && k < frame->slots.size(); ++k) {
      if (frame->slots[k] >= frame->base && (exposed || names == nullptr || names->has(k)))
        live.push_back(frame->slots[k]);
    }
  }
  return live;
}

Values Interpreter::gather(const Slots& live) const {
  Values values;
  values.reserve(live.size());
  for (const std::size_t slot : live) values.push_back(slots_[slot]);
  return values;
}

void Interpreter::scatter(const Slots& live, const Values& values) {
  for (std::size_t k = 0; k < live.size(); ++k) {
    const bool is_own = frame_ != nullptr && live[k] - frame_->base < frame_->slots.size();
    slots_[live[k]] = is_own ? values[k].named(frame_->analysis->names()[live[k] - frame_->base]) : values[k];
  }
}

std::vector<Layout>& Interpreter::layouts_for(const void* key, const Slots& live) {
  std::vector<Layout>& layouts = layouts_[{key, context_}];
  if (layouts.size() != live.size()) layouts.assign(live.size(), {});
  for (std::size_t k = 0; k < live.size(); ++k) layouts[k].renew(slots_[live[k]]);
  return layouts;
}

void Interpreter::run_path(Join& join, const Slots& live, const Code& code) {
  try {
    const Flow flow = code();
    ensure(flow == Flow::next || flow == Flow::left, "the host followed a jump out of a traced region");
    if (flow == Flow::next) join.arrive(gather(live));
  } catch (...) {
    defer_error();
  }
  join.rewind();
}

Flow Interpreter::merge(const void* key, const Slots& live, const std::function<ir::Value()>& open,
                        const std::function<void(Join&, Region&)>& paths) {
  const Values entry = slots_;
  std::vector<Layout>& layouts = layouts_for(key, live);
  while (true) {
    Join join(*Session::current(), layouts, gather(live), false);
    Region region(Trace::active(), Region::Kind::branch, open());
    paths(join, region);
    slots_ = entry;
    if (!join.is_settled()) continue;
    region.close();
    if (!join.is_reached()) return Flow::left;
    scatter(live, join.finish());
    return Flow::next;
  }
}

Flow Interpreter::branch(const void* key, const Array& condition, const Slots& live, const Code& then,
                         const Code& otherwise) {
  const Values entry = slots_;
  const ir::Value test = Trace::active().only_element(condition.node()).re;
  return merge(
      key, live, [&] { return Trace::active().begin_if(test); },
      [&](Join& join, Region& region) {
        run_path(join, live, then);
        slots_ = entry;
        region.otherwise();
        run_path(join, live, otherwise);
      });
}

Values Interpreter::select_values(const void* key, const Array& condition,
                                  const std::function<Values()>& then,
                                  const std::function<Values()>& otherwise, const Value& replaced) {
  if (const auto known = known_truth(condition)) return *known ? then() : otherwise();
  Slots live = live_slots(nullptr);
  const std::size_t result = slots_.size();
  live.push_back(result);
  slots_.push_back(replaced.is_defined() ? Value::cell({1, 1}, {replaced}) : Value());
  const auto path = [&](const std::function<Values()>& code) {
    return [&] {
      Values values = code();
      const std::int64_t count = std::ssize(values);
      slots_[result] = Value::cell({1, count}, std::move(values));
      return Flow::next;
    };
  };
  if (branch(key, condition, live, path(then), path(otherwise)) == Flow::left) throw Unreachable{};
  const Value values = slots_[result];
  slots_.resize(result);
  if (values.variant() != nullptr)
    unsupported("a list of values whose length depends on the data", "take one value at a time");
  return values.container().items;
}

Values Interpreter::select_among(const void* key, const Extent& position, std::size_t first, std::size_t last,
                                 const std::function<Values(std::size_t)>& alternative) {
  const Scoped context(context_, deeper(context_, first << 32U | last));
  if (last - first == 1) return alternative(first);
  const std::size_t middle = (first + last) / 2;
  return select_values(
      key, exact(Op::lt, position, Extent::fixed(static_cast<std::int64_t>(middle))),
      [&] { return select_among(key, position, first, middle, alternative); },
      [&] { return select_among(key, position, middle, last, alternative); });
}

Flow Interpreter::skippable(const Hope& hope, const Exit*& exit, Flow caught, const Analysis::Names& names,
                            const Code& code) {
  Session* session = Session::current();
  // Most jumps are decided by the host, and then what is known stays known.
  if (session == nullptr || session->hopes(hope)) {
    const Exit here{hope, detail::current_region()};
    const Scoped scope(exit, &here);
    const Flow flow = code();
    return flow == caught ? Flow::next : flow;
  }
  const Slots live = live_slots(&names);
  const void* key = static_cast<const char*>(hope.first) + hope.second;
  return merge(
      key, live, [] { return Trace::active().begin_block(); },
      [&](Join& join, const Region& region) {
        const Exit here{hope, detail::current_region(), &join, &live, region.opener()};
        const Scoped scope(exit, &here);
        run_path(join, live, code);
      });
}

Flow Interpreter::jump(const Exit* exit, Flow flow) {
  if (exit == nullptr) raise("", "break and continue must be inside a loop");
  if (exit->join == nullptr) {
    if (exit->region != detail::current_region()) throw Refuted{exit->hope};
    return flow;
  }
  exit->join->arrive(gather(*exit->live));
  Trace& trace = Trace::active();
  trace.exit(exit->opener, trace.truth(true));
  return Flow::left;
}

}  // namespace weft::matlab

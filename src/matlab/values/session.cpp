#include "matlab/values/session.h"

#include <algorithm>

namespace weft::matlab {

Session::Session(detail::Trace& trace, const std::set<Assumption>& refuted)
    : trace_(&trace), refuted_(&refuted) {
  ensure(trace.language == nullptr, "a trace has two sessions");
  trace.language = this;
}

Session::~Session() { trace_->language = nullptr; }

Session* Session::of_current_trace() {
  const detail::Trace* trace = detail::Trace::current();
  return trace != nullptr ? static_cast<Session*>(trace->language) : nullptr;
}

bool Session::has_refuted_here() const {
  const auto found = refuted_->lower_bound({point});
  return found != refuted_->end() && found->point == point;
}

Value Session::read_local(std::shared_ptr<detail::Variable> variable, std::uint32_t resizable) const {
  const NodePtr node = variable->read();
  return Value(
      Numeric{.type = node->type,
              .shape = node->shape,
              .node = node,
              .storage = LocalStorage{std::move(variable), node->shape.size(), resizable, writes.size()}});
}

const LocalStorage* Session::storage_of(const Value& a) const {
  if (!a.is_array()) return nullptr;
  const auto& storage = a.numeric().storage;
  if (!storage || storage->stamp > writes.size()) return nullptr;
  const bool changed =
      std::any_of(writes.begin() + static_cast<std::ptrdiff_t>(storage->stamp), writes.end(),
                  [&](const auto* written) { return !written || written == storage->variable.get(); });
  return changed ? nullptr : &*storage;
}

}  // namespace weft::matlab

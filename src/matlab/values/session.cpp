#include "matlab/values/session.h"

#include "matlab/values/merge_rules.h"

namespace weft::matlab {

Session::Session(detail::Trace& trace, const frontend::Assumptions& assumptions)
    : control(merge_rules(), writes), trace_(&trace), assumptions_(&assumptions) {
  ensure(trace.language == nullptr, "a trace has two sessions");
  trace.language = this;
}

Session::~Session() { trace_->language = nullptr; }

Session* Session::of_current_trace() {
  const detail::Trace* trace = detail::Trace::current();
  return trace != nullptr ? static_cast<Session*>(trace->language) : nullptr;
}

const frontend::Backing* Session::current_backing(const Value& a) const {
  if (!a.is_array()) return nullptr;
  const auto& backing = a.numeric().backing;
  return backing && writes.is_current(*backing) ? &*backing : nullptr;
}

}  // namespace weft::matlab

#include "array/trace.h"

#include <algorithm>
#include <atomic>

#include "array/limits.h"
#include "runtime/context.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

std::atomic<std::uint64_t> regions_opened = 0;

}  // namespace

Trace::Trace(runtime::Context& device)
    : Lowering(device),
      current_(thread_context.trace, this),
      cancellations_before_(device.cancellations()),
      draws_(var(integer(0))) {
  policy = Policy::store;
  enter(Kind::function, ir::no_value);
}

Trace* Trace::current() { return thread_context.trace; }

Trace& Trace::active() {
  Trace* const trace = current();
  ensure(trace != nullptr, "nothing is being traced");
  check_progress();
  trace->locate(Operation::current().site);
  trace->fast = thread_context.fast_math;
  return *trace;
}

bool Trace::is_cancelled() const { return device().cancellations() != cancellations_before_; }

void check_progress() {
  const Trace* const trace = Trace::current();
  if (trace == nullptr) return;
  if (trace->is_cancelled()) reject(Code::cancelled, "tracing was cancelled");
  if (trace->kernel.size() > max_traced_instructions) {
    reject(Code::unsupported,
           "the function is too long for one kernel, which is traced to at most {} instructions; recursion, "
           "and loops that "
           "the host runs (a plain for in C++, a loop over a cell array), are written out in full, so use a "
           "loop that the kernel runs",
           max_traced_instructions);
  }
  if (trace->open_regions().size() > max_nesting) {
    reject(Code::unsupported,
           "loops and branches are nested more than {} deep; recursion that the data ends is traced for "
           "ever, so write it as a loop",
           max_nesting);
  }
}

bool Trace::is_open(std::uint64_t region) const {
  return std::ranges::find(open_, region, &Open::serial) != open_.end();
}

std::optional<ir::Value> Trace::innermost_loop() const {
  const auto found =
      std::find_if(open_.rbegin(), open_.rend(), [](const Open& open) { return open.kind != Kind::branch; });
  return found->kind == Kind::loop ? std::optional(found->opener) : std::nullopt;
}

void Trace::enter(Kind kind, ir::Value opener) {
  open_.push_back({++regions_opened, kind, opener});
  advance_epoch();
}

void Trace::leave() {
  open_.pop_back();
  advance_epoch();
}

Region::Region(Trace& trace, Kind kind, ir::Value opener) : trace_(&trace), opener_(opener) {
  trace.enter(kind, opener);
}

Region::~Region() {
  if (closed_) return;
  trace_->leave();
  trace_->truncate(opener_);
}

void Region::otherwise() {
  trace_->leave();
  trace_->enter(Kind::branch, trace_->begin_else());
}

void Region::close() {
  trace_->end();
  trace_->leave();
  closed_ = true;
}

Untraced::Untraced() : suspended_(thread_context.trace, nullptr) {}

std::uint64_t current_region() {
  const Trace* const trace = Trace::current();
  return trace != nullptr ? trace->region() : 0;
}

void check_in_scope(std::uint64_t region) {
  const Trace* const trace = Trace::current();
  if (region == 0 || (trace != nullptr && trace->is_open(region))) return;
  reject(Code::tracing,
         "a traced value has escaped from the function, loop or branch that made it; return it from the "
         "function, or assign it to a Var declared before the loop or branch");
}

runtime::Context& default_device() {
  const Trace* const trace = Trace::current();
  return trace != nullptr ? trace->device() : runtime::current_context();
}

}  // namespace weft::detail

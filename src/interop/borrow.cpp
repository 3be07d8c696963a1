// Lending an array's memory.
#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/lent.h"
#include "array/trace.h"
#include "array/variable.h"
#include "interop/foreign.h"
#include "ops/put.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "runtime/device_entry.h"
#include "weft/error_fields.h"
#include "weft/interop.h"

namespace weft {
namespace detail {

struct Loan::State {
  State(DType element_type, runtime::BufferPtr elements, SourceLocation where)
      : type(element_type), buffer(std::move(elements)), site(where), entry(buffer->context()) {}

  DType type;
  /// While this shares it, an assignment to the array goes to a copy.
  runtime::BufferPtr buffer;
  SourceLocation site;
  runtime::DeviceEntry entry;
  /// Null for reading.
  std::shared_ptr<Lent> lent;
};

Loan::Loan(const Array& a, Array* target, std::optional<DType> type, std::size_t alignment,
           std::source_location where) {
  const Operation operation("Borrow", where);
  note_unseen("code that borrows an array", false);
  if (type && *type != a.dtype()) {
    reject(Code::type_mismatch,
           "the array holds {0}, but the pointer's type is {1}; borrow it as {0}, or use cast(x, {1})",
           name_of(a.dtype()), name_of(*type));
  }
  if (target == nullptr) {
    const NodePtr node = a.node();
    if (node->region != 0) evaluate(node);  // Which refuses it.
    const Untraced untraced;
    state_ = std::make_unique<State>(node->type, runtime::aligned(evaluate(node), alignment), where);
    return;
  }

  if (Trace::current() != nullptr) {
    reject(Code::tracing, "an array cannot be borrowed for writing inside arrayfun; return the values");
  }
  if (dynamic_cast<Variable*>(target->source_.get()) != nullptr) {
    reject(Code::invalid_argument, "a Var cannot be borrowed for writing; copy it to an Array first");
  }
  target->check_assignable();
  *target = Array(target->node());  // Leaves one reference, whatever kind of Array it was.
  const NodePtr& node = target->node_;
  state_ = std::make_unique<State>(node->type, runtime::aligned(writable_buffer(node), alignment), where);
  state_->lent = std::make_shared<Lent>(make_stored(node->type, node->shape, state_->buffer).node());
  // Nothing reads this buffer during the loan, so no host copy can reappear.
  state_->buffer->mark_written();
  target->source_ = state_->lent;
  target->node_ = nullptr;
}

Loan::~Loan() {
  if (state_->lent) state_->lent->end();
}

DType Loan::dtype() const { return state_->type; }
std::size_t Loan::size() const { return state_->buffer->bytes() / size_of(state_->type); }
Device Loan::device() const { return Device(state_->buffer->context()); }
void* Loan::native_memory() const { return state_->buffer->memory(); }
void* Loan::stream() const { return native_stream(device()); }

void* Loan::pointer() const {
  if (!state_->buffer->context().backend().has_pointers()) {
    reject_request({"Borrow", state_->site}, Code::unsupported,
                   {.text = fmt::format("the array is on {}, whose memory has no pointers", device().id()),
                    .remedy = detail::Remedy::use_opencl_buffer});
  }
  return native_memory();
}

void* Loan::host_pointer() const {
  if (!is_on_host(state_->buffer->context())) {
    reject_request({"Borrow", state_->site}, Code::device_mismatch,
                   {.text = fmt::format("the array is on {}, where host code cannot reach it; copy it with "
                                        "a.to(Device(\"cpu\"))",
                                        device().id())});
  }
  return native_memory();
}

void require_kind(Device device, std::string_view kind, const char* function) {
  if (device.id().starts_with(kind)) return;
  fail(Code::device_mismatch, "{}: the device is {}, not {}; copy the array with a.to(Device(\"{}\"))",
       function, device.id(), kind, kind);
}

}  // namespace detail

void* native_stream(Device device) {
  void* found = nullptr;
  device.context().backend().with_stream([&](void* stream) { found = stream; });
  return found;
}

}  // namespace weft

// Moving values between the host and a device.
#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/map.h"
#include "array/trace.h"
#include "runtime/pool.h"
#include "weft/array.h"

namespace weft {

using namespace detail;

void Array::read_item(DType type, void* value, std::source_location where) const {
  const NodePtr self = handed_over(*this).node();
  const Operation operation("item", where);
  if (self->region == 0 && !is_single(self->shape)) {
    reject(Code::size_mismatch, "the array has shape {}, not one element; index it, or use to_vector",
           describe(self->shape));
  }
  write_literal(type, convert(make_literal(self->type, peek(self, 0)), type).node()->literal, value);
}

Array Array::ready(DType type, std::source_location where) const {
  const NodePtr self = handed_over(*this).node();
  const Operation operation("to_vector", where);
  if (self->region != 0) evaluate(self);  // Which refuses it.
  const Untraced untraced;
  NodePtr stored = stage(convert(Array(self), type).node());
  if (const runtime::BufferPtr buffer = stored->state().buffer)
    runtime::require_host_room(buffer->context(), buffer->bytes());
  return Array(std::move(stored));
}

void Array::download(void* values) const {
  const NodePtr self = node();
  if (self->form == Node::Form::literal) {
    write_literal(self->type, self->literal, values);
    return;
  }
  const runtime::BufferPtr buffer = evaluate(self);
  buffer->download(values, 0, buffer->bytes());
}

Array Array::to(Device device) const {
  const Operation operation("to", {});
  const NodePtr self = node();
  runtime::Context& target = device.context();
  if (self->device == &target) return Array(self);
  if (self->form == Node::Form::literal) return make_literal(self->type, self->literal, self->shape, &target);

  const runtime::BufferPtr from = evaluate(self);
  const runtime::BufferPtr to = allocate(target, self->type, self->shape);
  constexpr std::size_t piece = std::size_t{64} << 20U;
  std::vector<std::byte> host(std::min(piece, from->bytes()));
  for (std::size_t offset = 0; offset < from->bytes(); offset += piece) {
    const std::size_t bytes = std::min(piece, from->bytes() - offset);
    from->download(host.data(), offset, bytes);
    to->upload(offset, host.data(), bytes);
  }
  return make_stored(self->type, self->shape, to);
}

}  // namespace weft

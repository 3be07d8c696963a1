#include "array/variable.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/slot.h"
#include "array/trace.h"

namespace weft::detail {

Variable::Variable(const Array& initial, std::uint32_t resizable) : region_(current_region()) {
  const NodePtr node = initial.node();
  check_in_scope(node->region);
  type_ = node->type;
  shape_ = node->shape;
  if (!is_traced()) {
    forget(value_);
    value_ = node;
    return;
  }
  Trace& trace = Trace::active();
  if (resizable == 0 && is_single(shape_)) {
    register_ = make_var(trace, trace.only_element(node));
    return;
  }
  local_ = trace.make_local(type_, trace.size_of(count_of(shape_)));
  fill(local_, node);
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    extents_.push_back((resizable >> axis & 1U) != 0 ? trace.var(trace.size_of(shape_[axis])) : ir::no_value);
  }
}

Extents Variable::shape() {
  if (!is_traced()) return load(value_).node->shape;
  check_in_scope(region_);
  Extents shape = shape_;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    if (extents_[axis] != ir::no_value) shape[axis] = Extent::traced(Trace::active().read(extents_[axis]));
  }
  return shape;
}

NodePtr Variable::read() {
  if (!is_traced()) return load(value_).node;
  check_in_scope(region_);
  Trace& trace = Trace::active();
  if (epoch_ == trace.epoch()) return value_;
  epoch_ = trace.epoch();
  if (is_register()) return value_ = make_value(type_, read_var(trace, register_), shape_).node();
  // Each read copies the array. The passes remove the copy unless a write falls between it and a use.
  const Extents now = shape();
  value_ = local_array(trace.snapshot(local_, trace.size_of(count_of(now))), now).node();
  std::erase_if(reads_, [](const std::weak_ptr<Node>& read) { return read.expired(); });
  reads_.push_back(value_);
  return value_;
}

void Variable::check_writable() const {
  check_in_scope(region_);
  if (is_traced() || Trace::current() == nullptr) return;
  reject(
      Code::tracing,
      "this Var was declared outside arrayfun, whose elements run in parallel and cannot share it; declare "
      "it inside the function and return it");
}

void Variable::write(const Array& value) {
  const NodePtr node = value.node();
  check_writable();
  check_in_scope(node->region);
  if (!is_traced()) {
    Claim(value_).replace(node);
    return;
  }
  if (is_register()) {
    put(ir::no_value, Trace::active().only_element(node));
    return;
  }
  const NodePtr source = detached(node);
  resize(source->shape);
  fill(local_, source);
}

NodePtr Variable::detached(const NodePtr& node) const {
  const bool overlaps = std::ranges::any_of(reads_, [&](const std::weak_ptr<Node>& read) {
    const NodePtr part = read.lock();
    return part && depends_on(*node, *part);
  });
  return overlaps ? stage(node) : node;
}

void Variable::put(ir::Value position, Scalar value) {
  Trace& trace = Trace::active();
  trace.advance_epoch();
  is_register() ? write_var(trace, register_, value) : trace.put(local_, position, value);
}

void Variable::resize(const Extents& shape) {
  Trace& trace = Trace::active();
  trace.advance_epoch();
  bool resized = false;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis) {
    if (extents_[axis] == ir::no_value) continue;
    trace.write(extents_[axis], trace.size_of(extent_of(shape, axis)));
    resized = true;
  }
  if (resized) trace.make_room(local_, trace.size_of(count_of(shape)));
}

}  // namespace weft::detail

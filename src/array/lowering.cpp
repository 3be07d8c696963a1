#include "array/lowering.h"

#include <algorithm>
#include <atomic>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/fusion.h"
#include "array/trace.h"

namespace weft::detail {

using ir::Op;
using ir::Value;

namespace {

std::atomic<std::uint64_t> kernels_built = 0;

/// The axes whose extent may be other than 1. If there is none, it gives the last axis, so that a vector of
/// one element gets the same kernel as a longer one.
std::vector<std::size_t> moving_axes(const Extents& shape) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!shape[axis].is(1)) axes.push_back(axis);
  }
  if (axes.empty() && !shape.empty()) axes.push_back(shape.size() - 1);
  return axes;
}

constexpr ir::Param size_param{.bounded = true, .low = 0, .high = ir::max_elements};

}  // namespace

std::uint64_t next_kernel_serial() { return ++kernels_built; }
std::uint64_t last_kernel_serial() { return kernels_built.load(std::memory_order_relaxed); }

Scalar make_var(ir::Builder& out, Scalar initial) {
  return {out.var(initial.re), initial.is_complex() ? out.var(initial.im) : ir::no_value};
}

Scalar read_var(ir::Builder& out, Scalar variable) {
  return {out.read(variable.re), variable.is_complex() ? out.read(variable.im) : ir::no_value};
}

void write_var(ir::Builder& out, Scalar variable, Scalar value) {
  out.write(variable.re, value.re);
  if (variable.is_complex()) out.write(variable.im, value.im);
}

Value Index::linear(Lowering& out) {
  if (linear_ != ir::no_value) return linear_;
  const std::vector<std::size_t> moving = moving_axes(*shape_);
  if (moving.empty()) return linear_ = out.integer(0);
  linear_ = axes_[moving.back()];
  for (auto axis = moving.rbegin() + 1; axis != moving.rend(); ++axis) {
    linear_ = out.add(axes_[*axis], out.mul(out.size_of((*shape_)[*axis]), linear_));
  }
  return linear_;
}

const std::vector<Value>& Index::axes(Lowering& out) {
  if (has_axes_) return axes_;
  has_axes_ = true;
  axes_.assign(shape_->size(), out.integer(0));
  const std::vector<std::size_t> moving = moving_axes(*shape_);
  Value rest = linear_;
  for (const std::size_t axis : moving) {
    axes_[axis] = rest;
    if (axis == moving.back()) break;
    const Value extent = out.size_of((*shape_)[axis]);
    axes_[axis] = out.op(Op::rem, rest, extent);
    rest = out.div(rest, extent);
  }
  return axes_;
}

Lowering::Lowering(runtime::Context& device) : device_(&device), serial_(next_kernel_serial()), sites_(1) {
  kernel.insts.reserve(32);
}

Scalar Lowering::element(const NodePtr& node, Index& index) {
  if (node->form != Node::Form::array) return only_element(node);
  check_in_scope(node->region);
  const auto found = std::ranges::find(index.computed_, node.get(), &std::pair<const Node*, Scalar>::first);
  if (found != index.computed_.end()) return found->second;
  const Scalar value = array_element(node, index);
  index.computed_.emplace_back(node.get(), value);
  for (Output& output : outputs) {
    if (output.node != node || std::exchange(output.is_emitted, true)) continue;
    put(bind(output.buffer, node->type, true), index.linear(*this), value);
  }
  return value;
}

Scalar Lowering::element(const NodePtr& node, Value position) {
  Index index(node->shape, position);
  return element(node, index);
}

Scalar Lowering::element(const NodePtr& node, std::vector<Value> axes) {
  Index index(node->shape, std::move(axes));
  return element(node, index);
}

Scalar Lowering::only_element(const NodePtr& node) {
  if (node->form == Node::Form::literal) return literal_element(node);
  if (node->form == Node::Form::array) return element(node, integer(0));
  check_in_scope(node->region);
  return node->value;
}

Scalar Lowering::literal_element(const NodePtr& node) {
  const Literal& literal = node->literal;
  const DType type = part_type(node->type);
  const bool complex = is_complex(node->type);
  if (literal.origin == Literal::Origin::fixed) {
    return {constant(type, literal.re), complex ? constant(type, literal.im) : ir::no_value};
  }
  const auto [entry, is_new] = literals_.try_emplace(node, kernel.params.size());
  if (!is_new) {
    return {emit(Op::param, type, {}, entry->second),
            complex ? emit(Op::param, type, {}, entry->second + 1) : ir::no_value};
  }
  const ir::Param declaration{.type = type, .bakeable = literal.origin == Literal::Origin::host};
  return {pass(declaration, literal.re), complex ? pass(declaration, literal.im) : ir::no_value};
}

Scalar Lowering::array_element(const NodePtr& node, Index& index) {
  check_same_device(*device_, *node->device);
  auto [expression, buffer] = node->state();
  if (expression && policy == Policy::planned) return compute(*expression, index);
  if (expression) {
    const std::uint64_t earlier = node->fused_into;
    const bool reused =
        policy == Policy::store || (policy == Policy::fuse_once && earlier != 0 && earlier != serial_);
    if (!reused || node->region != 0 || !worth_storing(*node)) {
      node->fused_into = serial_;
      return compute(*expression, index);
    }
    buffer = evaluate(node);
  }
  return get(bind(buffer, node->type, false), index.linear(*this));
}

Scalar Lowering::compute(const Expression& expression, Index& index) {
  const std::uint32_t outer_site = site;
  const bool outer_fast = std::exchange(fast, expression.fast);
  locate(expression.in_experiment || Experiment::current() == nullptr ? expression.site
                                                                      : Experiment::outside);
  const Scalar value = expression.formula(*this, index, expression);
  site = outer_site;
  fast = outer_fast;
  return value;
}

Value Lowering::pass(const ir::Param& declaration, ir::Bits value) {
  inputs_.scalars.push_back(value);
  return param(declaration);
}

Value Lowering::number_of(const Extent& number) {
  if (number.is_fixed()) return integer(number.known());
  if (number.is_known()) return pass({}, ir::to_bits(number.known()));
  check_in_scope(number.region());
  return number.value();
}

Value Lowering::size_of(const Extent& size) {
  // A size argument promises the passes that it is from 0 to max_elements. An invalid size, which a check in
  // the kernel is about to refuse, must be passed as a plain number instead.
  const bool sound = size.is_known() && size.known() >= 0 && size.known() <= ir::max_elements;
  return sound && !size.is_fixed() ? pass(size_param, ir::to_bits(size.known())) : number_of(size);
}

Value Lowering::runtime_size(std::int64_t size) {
  ir::Param declaration = size_param;
  declaration.bakeable = false;
  return pass(declaration, ir::to_bits(size));
}

Storage Lowering::bind(const runtime::BufferPtr& buffer, DType type, bool written) {
  const auto found = std::ranges::find(inputs_.buffers, buffer);
  if (found != inputs_.buffers.end()) {
    const auto id = static_cast<std::uint32_t>(found - inputs_.buffers.begin());
    kernel.buffers[id].written = kernel.buffers[id].written || written;
    return {type, false, id};
  }
  inputs_.buffers.push_back(buffer);
  return {type, false, Builder::buffer(part_type(type), written)};
}

Value Lowering::in_parts(DType type, Value count) {
  return is_complex(type) ? mul(count, integer(2)) : count;
}

Storage Lowering::make_local(DType type, Value count) {
  return {type, true, local(part_type(type), in_parts(type, count))};
}

void Lowering::make_room(const Storage& local, Value count) {
  reserve(local.id, in_parts(local.type, count));
}

Storage Lowering::snapshot(const Storage& local, Value count) {
  return {local.type, true,
          emit(Op::snapshot, part_type(local.type), {local.id, in_parts(local.type, count)})};
}

Scalar Lowering::get(const Storage& storage, Value position) {
  const auto part = [&](Value at) {
    return storage.is_local ? load_local(storage.id, at) : load(storage.id, at);
  };
  const Value first = in_parts(storage.type, position);
  return {part(first), is_complex(storage.type) ? part(add(first, integer(1))) : ir::no_value};
}

void Lowering::put(const Storage& storage, Value position, Scalar value) {
  const auto part = [&](Value at, Value x) {
    storage.is_local ? store_local(storage.id, at, x) : store(storage.id, at, x);
  };
  const Value first = in_parts(storage.type, position);
  part(first, value.re);
  if (is_complex(storage.type)) part(add(first, integer(1)), value.im);
}

Index Lowering::over_domain(const Extents& shape, bool linear) {
  if (shape.empty()) return {shape, integer(0)};
  if (linear) return {shape, axis(size_of(count_of(shape)))};
  std::vector<Value> axes(shape.size(), integer(0));
  for (const std::size_t k : moving_axes(shape)) axes[k] = axis(size_of(shape[k]));
  return {shape, std::move(axes)};
}

void Lowering::for_each(const Extents& shape, bool linear, const std::function<void(Index&)>& body) {
  if (is_single(shape)) {
    Index index(shape, integer(0));
    body(index);
    return;
  }
  const std::vector<std::size_t> moving = linear ? std::vector<std::size_t>{} : moving_axes(shape);
  std::vector<Value> axes(shape.size(), integer(0));
  for (std::size_t k = moving.size(); k-- > 0;) axes[moving[k]] = begin_for(size_of(shape[moving[k]]));
  Index index = linear ? Index(shape, begin_for(size_of(count_of(shape)))) : Index(shape, std::move(axes));
  body(index);
  for (std::size_t k = 0; k < std::max<std::size_t>(moving.size(), 1); ++k) end();
}

void Lowering::check(Value condition, std::span<const Value> values, Report report) {
  ir::Inst inst{.op = Op::check, .site = site, .imm = checks_.size()};
  Check meaning{std::move(report)};
  inst.args[0] = condition;
  for (std::size_t k = 0; k < values.size(); ++k) {
    inst.args.at(k + 1) = values[k];
    meaning.types.at(k) = type_of(values[k]);
  }
  append(inst);
  checks_.push_back(std::move(meaning));
}

void Lowering::locate(const SourceLocation& where) {
  if (sites_[site] == where) return;
  if (sites_.back() != where) sites_.push_back(where);
  site = static_cast<std::uint32_t>(sites_.size() - 1);
}

void Lowering::run() {
  ensure(open_regions().empty(), "a kernel was left with an open region");
  if (const auto failure = launch_from(*device_, kernel, inputs_, sites_)) report(*failure);
}

void Lowering::report(const runtime::Failure& failure) const {
  const Check& failed = checks_.at(failure.check);
  Fault fault{failure.values, failed.types, std::nullopt};
  if (!kernel.domain.empty()) fault.element = failure.element;
  failed.report(fault);
  internal_error("a failed check was not reported");
}

bool Lowering::passes() { return !launch_from(*device_, kernel, inputs_, sites_); }

}  // namespace weft::detail

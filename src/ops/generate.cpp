#include "ops/generate.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/trace.h"
#include "runtime/backend.h"
#include "runtime/context.h"

namespace weft::detail {
namespace {

using Task = std::function<void(const Term&, const Inputs&, const Outputs&)>;

Nodes nodes_of(const std::vector<Array>& arrays, bool reused) {
  Nodes nodes;
  for (const Array& a : arrays) nodes.push_back(reused ? for_reuse(a.node()) : a.node());
  return nodes;
}

Inputs inputs_of(Lowering& out, const Nodes& nodes) {
  Inputs inputs;
  inputs.reserve(nodes.size());
  for (const NodePtr& node : nodes) inputs.emplace_back(out, node);
  return inputs;
}

std::vector<Array> loop_over_tasks(const Extent& count, const Nodes& inputs,
                                   const std::vector<Result>& results, const Task& body) {
  Trace& trace = Trace::active();
  Outputs outputs;
  std::vector<Storage> locals;
  for (const Result& result : results) {
    check_growth(result.shape, inputs);
    locals.push_back(trace.make_local(result.type, trace.size_of(count_of(result.shape))));
    outputs.emplace_back(trace, locals.back());
    if (result.initial) fill(locals.back(), expand(*result.initial, result.shape).node());
  }
  const auto run = [&](const Term& task) { body(task, inputs_of(trace, inputs), outputs); };
  if (count.is(1)) {
    run(Term().in(trace, i64));
  } else {
    repeat({trace, trace.size_of(count)}, run);
  }
  std::vector<Array> arrays;
  arrays.reserve(results.size());
  for (std::size_t k = 0; k < results.size(); ++k) arrays.push_back(local_array(locals[k], results[k].shape));
  return arrays;
}

void launch(runtime::Context& device, const Extent& count, const Nodes& inputs,
            const std::vector<Array>& results, const Task& body) {
  if (count.is(0)) return;
  // A trace, so that the tasks may call a function of the user's.
  Trace out(device);
  out.policy = Lowering::Policy::fuse_once;
  out.locate(Operation::current().site);
  const Extents domain{count};
  const Term task(out, out.over_domain(domain, true).linear(out));
  Outputs outputs;
  for (const Array& result : results) {
    outputs.emplace_back(out, out.bind(result.node()->state().buffer, result.dtype(), true));
  }
  body(task, inputs_of(out, inputs), outputs);
  out.run();
}

}  // namespace

Term Input::operator[](const Term& position) const {
  return {*out_, out_->element(node_, position.in(*out_, i64).value())};
}

Term Input::at(const std::vector<Term>& axes) const {
  std::vector<ir::Value> values(node_->shape.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = (k < axes.size() ? axes[k] : Term()).in(*out_, i64).value();
  }
  return {*out_, out_->element(node_, std::move(values))};
}

Term Input::extent(std::size_t axis) const { return {*out_, out_->size_of(extent_of(node_->shape, axis))}; }

Term Input::count() const {
  Term count = extent(0);
  for (std::size_t axis = 1; axis < node_->shape.size(); ++axis) count = count * extent(axis);
  return count;
}

Term ElementIndex::axis(std::size_t axis) const {
  return {*out_, axis < rank_ ? index_->axes(*out_)[axis] : out_->integer(0)};
}

std::vector<Term> ElementIndex::axes() const {
  std::vector<Term> all_axes;
  all_axes.reserve(rank_);
  for (std::size_t k = 0; k < rank_; ++k) all_axes.push_back(axis(k));
  return all_axes;
}

Array generate(DType type, Extents shape, const std::vector<Array>& inputs, int work,
               Closure<Term(const ElementIndex&, const Inputs&)> formula) {
  const bool reuses = work > arithmetic_work;
  Expression expression{
      .inputs = nodes_of(inputs, reuses), .work = work, .access = reuses ? Access::any : Access::view};
  check_growth(shape, expression.inputs);
  const Identity identity = formula.identity();
  expression.formula = {
      identity, [type, rank = shape.size(), formula = std::move(formula)](Lowering& out, Index& index,
                                                                          const Expression& self) {
        return formula(ElementIndex(out, index, rank), inputs_of(out, self.inputs)).in(out, type).scalar();
      }};
  return derive(type, std::move(shape), std::move(expression));
}

Memory::Memory(DType type, const Term& count)
    : out_(&static_cast<Lowering&>(count.out())), storage_(out_->make_local(type, count.value())) {}

Term Memory::operator[](const Term& position) const {
  return {*out_, out_->get(storage_, position.in(*out_, i64).value())};
}

void Memory::set(const Term& position, const Term& value) const {
  const ir::Value at = position.in(*out_, i64).value();
  out_->put(storage_, at, value.in(*out_, storage_.type).scalar());
}

void Memory::update(ir::Op combine, const Term& position, const Term& value) const {
  if (storage_.is_local) {
    set(position, Term::apply(combine, {(*this)[position], value}));
  } else {
    out_->atomic(combine, storage_.id, position.value(), value.value());
  }
}

std::vector<Array> run_tasks(const Extent& count, const std::vector<Array>& inputs,
                             const std::vector<Result>& results, const Task& body) {
  const Nodes nodes = nodes_of(inputs, false);
  const auto traced_result = [](const Result& r) {
    return !is_known(r.shape) || (r.initial && is_traced(*r.initial));
  };
  if (!count.is_known() || std::ranges::any_of(inputs, is_traced) ||
      std::ranges::any_of(results, traced_result)) {
    return loop_over_tasks(count, nodes, results, body);
  }
  runtime::Context& device = common_device(nodes);
  const Untraced whole;
  std::vector<Array> arrays;
  for (const Result& result : results) {
    check_limits(result.shape);
    arrays.push_back(
        result.started ? Array(result.started)
                       : make_stored(result.type, result.shape, allocate(device, result.type, result.shape)));
    if (!result.initial) continue;
    launch(device, count_of(result.shape), {result.initial->node()}, {arrays.back()},
           [](const Term& k, const Inputs& in, const Outputs& out) { out[0].set(k, in[0].only()); });
  }
  launch(device, count, nodes, arrays, body);
  return arrays;
}

bool is_offloaded(runtime::Context& device) { return !device.backend().shares_host_memory(); }

Extents resized(Extents shape, std::size_t axis, const Extent& extent) {
  if (axis >= shape.size()) shape.resize(axis + 1, Extent::fixed(1));
  shape[axis] = extent;
  return shape;
}

Array laid_along(const Array& a, std::size_t axis) { return with_shape(a, resized({}, axis, count_of(a))); }

Line::Line(const Input& array, const Extents& shape, std::size_t axis, const Term& number)
    : array_(array),
      axis_(axis),
      length_(array.extent(axis)),
      axes_(std::max(shape.size(), axis + 1)),
      stride_(number.like(1)),
      inner_(number.like(0)),
      outer_(number) {
  // The last axis that has several lines takes what is left, with no division.
  std::size_t last = 0;
  for (std::size_t k = 0; k < shape.size(); ++k) last = k != axis && !shape[k].is(1) ? k : last;
  Term rest = number;
  for (std::size_t k = 0; k < shape.size(); ++k) {
    if (k == axis || shape[k].is(1)) continue;
    const Term extent = array.extent(k);
    axes_[k] = k == last ? rest : rest % extent;
    rest = k == last ? number.like(0) : rest / extent;
    if (k > axis) continue;
    inner_ = inner_ + axes_[k] * stride_;
    stride_ = stride_ * extent;
    outer_ = rest;
  }
}

Extent Line::count(const Extents& shape, std::size_t axis) {
  return count_of(resized(shape, axis, Extent::fixed(1)));
}

Term Line::operator[](const Term& k) const {
  std::vector<Term> axes = axes_;
  axes[axis_] = k;
  return array_.at(axes);
}

Term Line::position(const Term& k, const Term& length) const {
  return inner_ + stride_ * (k + length * outer_);
}

}  // namespace weft::detail

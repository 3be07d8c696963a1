#include "weft/arrayfun.h"

#include <algorithm>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/limits.h"
#include "array/map.h"
#include "array/recording.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

using ir::Value;

struct Mapping {
  const Operation* operation;
  const ElementFunction* function;
  std::size_t outputs;
  Extents shape{};
  std::vector<NodePtr> inputs{};

  /// The function's results at one index.
  std::vector<NodePtr> trace_element(Trace& trace, Index& index, Lowering::Policy for_arguments) const {
    const Lowering::Policy for_captures = std::exchange(trace.policy, for_arguments);
    std::vector<Array> arguments;
    arguments.reserve(inputs.size());
    for (const NodePtr& input : inputs) {
      arguments.push_back(input->form == Node::Form::literal
                              ? make_literal(input->type, input->literal)
                              : make_value(input->type, trace.element(input, index)));
    }
    trace.policy = for_captures;

    std::vector<NodePtr> results;
    operation->call_user([&] {
      for (const Array& result : (*function)(arguments)) results.push_back(result.node());
    });
    ensure(results.size() == outputs, "a function gave the wrong number of results");
    for (const NodePtr& result : results) {
      check_in_scope(result->region);
      if (is_known(result->shape)) continue;
      reject(Code::tracing,
             "the function returns an array of shape {}, which depends on the element; reduce it, or copy it "
             "into an array of fixed size",
             describe(result->shape));
    }
    return results;
  }

  [[nodiscard]] Extents shape_with(const Node& result) const {
    Extents whole = result.shape;
    whole.insert(whole.end(), shape.begin(), shape.end());
    return whole;
  }
};

void store_result(Trace& trace, const Storage& storage, const NodePtr& result, Value element) {
  fill(storage, result,
       is_single(result->shape) ? element : trace.mul(element, trace.size_of(count_of(result->shape))));
}

std::vector<Array> as_kernel(const Mapping& mapping, Recording* recording) {
  std::vector<NodePtr> outputs;
  {
    Trace trace(common_device(mapping.inputs));
    const bool linear =
        std::ranges::all_of(mapping.inputs, [](const NodePtr& input) { return is_linear(*input); });
    Index index = trace.over_domain(mapping.shape, linear);
    for (const NodePtr& result : mapping.trace_element(trace, index, Lowering::Policy::fuse_once)) {
      const Extents shape = mapping.shape_with(*result);
      const runtime::BufferPtr buffer = allocate(trace.device(), result->type, shape);
      const Storage storage = trace.bind(buffer, result->type, true);
      store_result(trace, storage, result, index.linear(trace));
      outputs.push_back(make_stored(result->type, shape, buffer).node());
    }
    const bool repeatable = recording != nullptr && recording->is_pure();
    trace.run();
    if (repeatable) recording->keep(trace, outputs);
  }
  return {outputs.begin(), outputs.end()};
}

/// A local declared before the loop that fills it, when the type and size of a result are not yet known.
class PendingLocal {
 public:
  PendingLocal(Trace& trace, Value elements)
      : per_element_(trace.integer(1)),
        parts_(trace.integer(1)),
        local_(trace.local(f64, trace.mul(elements, trace.mul(per_element_, parts_)))) {}

  [[nodiscard]] Storage settle(Trace& trace, const Node& result) const {
    const Value count = trace.size_of(count_of(result.shape));
    std::vector<ir::Inst>& insts = trace.kernel.insts;
    insts[per_element_] = insts[count];
    insts[parts_].imm = is_complex(result.type) ? 2 : 1;
    insts[local_].type = insts[local_ + 1].type = part_type(result.type);
    return {result.type, true, local_};
  }

 private:
  Value per_element_;
  Value parts_;
  Value local_;
};

std::vector<Array> as_loop(const Mapping& mapping) {
  Trace& trace = Trace::active();
  const Value count = trace.size_of(count_of(mapping.shape));
  std::vector<PendingLocal> pending;
  pending.reserve(mapping.outputs);
  for (std::size_t k = 0; k < mapping.outputs; ++k) pending.emplace_back(trace, count);

  std::vector<std::pair<Storage, Extents>> locals;
  Region region(trace, Region::Kind::function, trace.begin_for(count));
  Index index(mapping.shape, region.opener());
  for (const NodePtr& result : mapping.trace_element(trace, index, trace.policy)) {
    locals.emplace_back(pending[locals.size()].settle(trace, *result), mapping.shape_with(*result));
    if (!is_single(result->shape)) check_count(locals.back().second);
    store_result(trace, locals.back().first, result, region.opener());
  }
  region.close();

  std::vector<Array> outputs;
  outputs.reserve(locals.size());
  for (const auto& [local, shape] : locals) outputs.push_back(local_array(local, shape));
  return outputs;
}

}  // namespace

std::vector<Array> map_elements(const ElementFunction& f, std::span<const Operand> arguments,
                                std::size_t outputs) {
  return map_elements(f, arguments, outputs, nullptr);
}

std::vector<Array> map_elements(const ElementFunction& f, std::span<const Operand> arguments,
                                std::size_t outputs, Recording* recording) {
  const Operation operation("arrayfun", arguments.front().where());
  Mapping mapping{&operation, &f, outputs};
  for (const Operand& argument : arguments)
    mapping.shape = broadcast_shape(mapping.shape, argument.node()->shape);
  for (const Operand& argument : arguments) {
    const bool single = argument.node()->form != Node::Form::array;
    mapping.inputs.push_back(single ? argument.node() : expand(argument.array(), mapping.shape).node());
  }
  return Trace::current() == nullptr ? as_kernel(mapping, recording) : as_loop(mapping);
}

}  // namespace weft::detail

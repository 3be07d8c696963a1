#include "matlab/arrayfun/arrayfun.h"

#include <algorithm>
#include <numeric>

#include "array/trace.h"
#include "matlab/arrayfun/cached_call.h"
#include "matlab/arrayfun/index_arrays.h"
#include "matlab/arrayfun/result_class.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/operators.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/containers.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/scalars.h"
#include "ops/sizes.h"
#include "weft/arrayfun.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

std::string_view name_of(Mapper mapper) {
  return mapper == Mapper::arrayfun ? "arrayfun" : mapper == Mapper::bsxfun ? "bsxfun" : "cellfun";
}

/// One use of arrayfun, bsxfun or cellfun.
struct Mapping {
  Mapping(Mapper which, const Value& handle, std::span<const Value> arguments, int wanted, bool is_uniform)
      : mapper(which),
        name(name_of(which)),
        function(handle),
        args(arguments),
        nargout(wanted),
        uniform(is_uniform) {
    if (args.empty()) raise(call_id, "Invalid call to {}", name);
    for (const Value& arg : args) shape = common_shape(shape, arg.shape(), name);
  }

  [[nodiscard]] std::size_t outputs() const { return static_cast<std::size_t>(std::max(nargout, 1)); }

  /// Checks one element's results. Each output needs a value, which must be a scalar if the results are
  /// uniform.
  [[nodiscard]] Values checked(Dispatcher& dispatcher, Values results) const {
    if (nargout == 0 && !results.empty() && results.front().maybe_unset() != nullptr) {
      results.front() = require_set(results.front(), [name = name] {
        return Error(std::string(call_id), fmt::format("{}: function returned no value", name));
      });
    }
    if (results.size() < outputs() || !std::ranges::all_of(results, &Value::is_defined)) {
      if (nargout == 0)
        unsupported("a function without a result", "a kernel has no other effects, so return a value");
      raise(call_id, "{}: function returned fewer than nargout values", name);
    }
    results.resize(outputs());
    if (!uniform) return results;
    const auto as_scalar = [&](const Value& result) {
      result.require_usable();
      check(result.is_array() ? equals(result.count(), 1) : fixed_truth(false), call_id,
            fmt::format("{}: all values must be scalars when UniformOutput = true", name));
      return as_element(like(result, result.element(0)));
    };
    for (Value& result : results) result = dispatcher.by_case(result, as_scalar);
    return results;
  }

  /// The arguments of one element that Octave's bsxfun would pass as columns. See column_stand_ins.h.
  [[nodiscard]] std::vector<ir::Value> column_elements(const Values& elements) const {
    std::vector<ir::Value> columns;
    for (std::size_t k = 0; mapper == Mapper::bsxfun && k < args.size(); ++k) {
      if (!elements[k].is_array() || args[k].is_scalar()) continue;
      columns.push_back(operand(elements[k]).node()->value.re);
    }
    return columns;
  }

  Mapper mapper;
  std::string_view name;
  const Value& function;
  std::span<const Value> args;
  int nargout;
  bool uniform;
  Extents shape = scalar_shape();
};

/// Splits an array into a cell for each element of `shape`. The axes of each element's result come first.
Value as_cell(const Array& results, const Extents& shape, bool is_char) {
  const Extents& whole = results.node()->shape;
  const Extents each(whole.begin(), whole.end() - std::ssize(shape));
  const Array table = detail::with_shape(results, {count_of(each), count_of(shape)});
  Values items;
  for (std::int64_t k = 0; k < count_of(shape).known(); ++k) {
    const Value item = detail::with_shape(
        detail::take(table, {detail::Pick::whole(count_of(each)), detail::Pick::one(k)}), each);
    items.push_back(is_char ? item.as_char() : item);
  }
  return Value(Container{false, shape, {}, std::move(items)});
}

/// Gives the function's results for an element, from its arguments and from whether it is the first.
using ElementTrace = std::function<Values(const Values& elements, const Array& is_first)>;

/// Adds the arrays that hold one element's result.
void add_result(Mapped& mapped, const Value& result, bool uniform) {
  const std::vector<Case> cases = cases_of(result);
  mapped.classes.push_back(cases.size());
  if (cases.size() > 1) {
    std::vector<int> numbers(cases.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    mapped.arrays.push_back(detail::with_shape(renumbered(result, numbers), {}));
    mapped.characters.push_back(false);
  }
  for (const auto& [number, value] : cases) {
    if (!value.is_array() || !is_known(value.shape())) {
      unsupported(value.is_array() ? "a result whose size depends on the data"
                                   : fmt::format("a result of class {}", value.class_name()),
                  "return arrays that have one size for all elements, padded if need be");
    }
    mapped.arrays.push_back(uniform ? detail::with_shape(operand(value), {}) : value.array());
    mapped.characters.push_back(value.is_char());
  }
}

/// Traces the function for every element: as a new kernel, or as a loop if a kernel is already being traced.
Mapped map_arrays(const Mapping& mapping, const ElementTrace& trace, detail::Recording* recording = nullptr) {
  std::vector<Operand> operands{
      detail::with_shape(detail::positions(count_of(mapping.shape)), mapping.shape)};
  for (const Value& arg : mapping.args) {
    if (arg.is_array()) operands.emplace_back(in_kernel() ? operand(arg) : best_form(arg));
  }
  Mapped mapped;
  const auto element = [&](std::span<const Array> elements) {
    Values args;
    for (std::size_t next = 1; const Value& arg : mapping.args) {
      args.push_back(!arg.is_array()                    ? arg
                     : arg.is_scalar() && is_known(arg) ? as_result(arg)
                                                        : like(arg, elements[next]));
      next += arg.is_array() ? 1 : 0;
    }
    mapped = {};
    for (const Value& result : trace(args, exact(Op::eq, elements.front(), 0)))
      add_result(mapped, result, mapping.uniform);
    return std::exchange(mapped.arrays, {});
  };
  mapped.arrays = frontend::map_function(element, operands, mapping.outputs(), recording);
  if (mapped.arrays.size() == mapping.outputs()) mapped.classes.clear();
  return mapped;
}

/// A cell array that takes each item from the one of `cells` that its tag names.
Value picked_by_tags(const Array& tags, const Values& cells) {
  Container result = cells.front().container();
  for (std::size_t k = 0; const int tag : tags.to_vector<int>()) {
    result.items[k] = cells[static_cast<std::size_t>(tag)].container().items[k];
    ++k;
  }
  return Value(std::move(result));
}

/// In a kernel: the array whose elements come from the one of `arrays` that their tag names.
Value stored_by_tags(Dispatcher& dispatcher, const Mapping& mapping, const Array& tags,
                     const Values& arrays) {
  const auto tagged = [](const Value& tag, std::span<const Value> values) {
    std::vector<Case> cases;
    for (const Value& value : values) cases.push_back({static_cast<int>(cases.size()), value});
    return variant_of(operand(tag), std::move(cases));
  };
  Values args{tags};
  args.insert(args.end(), arrays.begin(), arrays.end());
  const Mapping storing(mapping.mapper, mapping.function, args, 1, true);
  return dispatcher.by_case(tagged(Value(tags).element(0), arrays), [&](const Value& model) {
    const Value first = like(model, constant(0, model.type()));
    const Mapped stored = map_arrays(storing, [&](const Values& elements, const Array&) {
      return Values{
          stored_after(dispatcher, first, tagged(elements.front(), std::span(elements).subspan(1)))};
    });
    return like(model, stored.arrays.front());
  });
}

Values results_of(Dispatcher& dispatcher, const Mapping& mapping, const Mapped& mapped) {
  std::size_t next = 0;
  const auto take = [&] {
    const bool is_char = mapped.characters[next];
    const Array& array = mapped.arrays[next++];
    const bool narrows = is_complex(array.dtype()) && !in_kernel() && is_real_valued(array).item<bool>();
    const Array values = narrows ? real(array) : array;
    return !mapping.uniform ? as_cell(values, mapping.shape, is_char)
           : is_char        ? Value(values).as_char()
                            : Value(values);
  };
  Values results;
  for (std::size_t output = 0; output < mapping.outputs(); ++output) {
    const std::size_t classes = mapped.classes.empty() ? 1 : mapped.classes[output];
    if (classes == 1) {
      results.push_back(take());
      continue;
    }
    const Array& tags = mapped.arrays[next++];
    Values parts(classes);
    std::ranges::generate(parts, take);
    results.push_back(mapping.uniform ? stored_by_tags(dispatcher, mapping, tags, parts)
                                      : picked_by_tags(tags, parts));
  }
  return results;
}

/// Placeholders for the results of a function that ends in an error on every path.
Values stand_ins(const Mapping& mapping) { return {mapping.outputs(), Value::number(0)}; }

Values trace_element(const Mapping& mapping, const Values& elements, const Array& is_first, Callees& callees,
                     const frontend::Assumptions& assumptions) {
  const detail::Operation operation("arrayfun", {});
  Session session(detail::Trace::active(), assumptions);
  Interpreter interpreter(callees, &session, run_mapper);
  Dispatcher& dispatcher = interpreter.dispatcher();
  const auto columns = interpreter.columns().mark(mapping.column_elements(elements));
  Values results;
  try {
    results = mapping.checked(dispatcher, interpreter.call(mapping.function, elements, mapping.nargout));
    // What is assumed from here on is about the results, and not about the last expression.
    session.point = {};
    for (std::size_t k = 0; mapping.uniform && k < results.size(); ++k)
      results[k] = in_class_of_first(dispatcher, results[k], is_first, k);
  } catch (const Unreachable&) {
    return stand_ins(mapping);
  } catch (const Error& error) {
    if (error.identifier() == unsupported_id) throw;
    if (std::ranges::count(detail::Trace::current()->kernel.insts, Op::check, &ir::Inst::op) == 0)
      throw Error(error.identifier(), located(error.what(), detail::Operation::current().site));
    // An earlier check may fail first, or refute an assumption that this error rests on.
    defer_error();
    return stand_ins(mapping);
  }
  const std::optional<Facts>* learned = nullptr;
  for (std::size_t k = 0; k < elements.size(); ++k) {
    const Value& arg = mapping.args[k];
    if (!arg.is_array() ||
        !is_worth_inspecting(arg, count_of(mapping.shape).known(), detail::Trace::current()->kernel))
      continue;
    if (!becomes_integer(detail::Trace::current()->kernel, operand(elements[k]).node()->value.re)) continue;
    inspect(arg);
    if (!arg.numeric().facts.value_or(Facts{}).strides.empty()) learned = &arg.numeric().facts;
  }
  if (learned != nullptr) throw AssumptionFailed{assumption_about(learned, Assumed::needs_no_inspection)};
  return results;
}

Mapped map_as_kernel(const Mapping& mapping, bool from_host) {
  const auto placed = std::ranges::find_if(
      mapping.args, [](const Value& arg) { return arg.is_array() && arg.numeric().on_device; });
  runtime::Context* device = placed != mapping.args.end() ? operand(*placed).node()->device : nullptr;
  const DeviceScope scope(device != nullptr ? Device(*device) : Device::current());
  CachedCall cached(mapping.function, mapping.args, mapping.nargout, mapping.uniform, from_host);
  std::optional<Mapped> mapped = cached.replay();
  if (mapped) return std::move(*mapped);
  Callees callees;
  frontend::Assumptions assumptions;
  const auto element = [&](const Values& elements, const Array& is_first) {
    return trace_element(mapping, elements, is_first, callees, assumptions);
  };
  assumptions.retry([&] { mapped = map_arrays(mapping, element, cached.recording()); });
  cached.keep(callees, *mapped);
  return std::move(*mapped);
}

Values map_as_loop(Interpreter& interpreter, const Mapping& mapping) {
  Dispatcher& dispatcher = interpreter.dispatcher();
  const Mapped mapped = map_arrays(mapping, [&](const Values& elements, const Array&) {
    const auto columns = interpreter.columns().mark(mapping.column_elements(elements));
    try {
      return mapping.checked(dispatcher, interpreter.call_back(mapping.function, elements, mapping.nargout));
    } catch (...) {
      defer_error();
    }
    return stand_ins(mapping);
  });
  // With no element to take a class from, a result is double.
  const Array some = negation(equals(count_of(mapping.shape), 0));
  const auto is_double = [](const Array& a) { return part_type(a.dtype()) == f64; };
  if (std::ranges::all_of(mapped.arrays, is_double) || assume(some))
    return results_of(dispatcher, mapping, mapped);
  const auto row = [](const Values& items) { return Value::cell({1, std::ssize(items)}, items); };
  const auto empty = [&] { return row(Values(mapping.outputs(), all_zeros(f64, mapping.shape))); };
  return dispatcher.either_way(
                       some, [&] { return row(results_of(dispatcher, mapping, mapped)); }, empty)
      .container()
      .items;
}

/// Collects scalar results in an array, which has the class of the first.
Value stacked(Dispatcher& dispatcher, const Values& scalars, const Extents& shape) {
  if (scalars.empty()) return reshaped(Value::empty(), shape);
  return dispatcher.by_case(scalars.front(), [&](const Value& first) {
    Values stored{first};
    for (const Value& next : std::span(scalars).subspan(1))
      stored.push_back(stored_after(dispatcher, first, next));
    return reshaped(concatenate(stored, 0), shape);
  });
}

/// Calls the function for each element in turn, as containers need.
Values map_one_by_one(Interpreter& interpreter, const Mapping& mapping) {
  Dispatcher& dispatcher = interpreter.dispatcher();
  const bool open_cells = mapping.mapper == Mapper::cellfun;
  if (!is_known(mapping.shape))
    unsupported("a cell array whose size depends on the data", "use a loop, or UniformOutput true");
  std::vector<Values> outputs(mapping.outputs());
  for (std::int64_t k = 0; k < count_of(mapping.shape).known(); ++k) {
    Values elements;
    for (const Value& arg : mapping.args) {
      const std::int64_t at = broadcast_source(arg.shape(), mapping.shape, k);
      const auto item = static_cast<std::size_t>(at);
      elements.push_back(arg.is_array()    ? like(arg, arg.element(at))
                         : arg.is_handle() ? arg
                         : open_cells      ? arg.container().items[item]
                                           : element_at(arg.container(), item));
    }
    const Values results =
        mapping.checked(dispatcher, interpreter.call_back(mapping.function, elements, mapping.nargout));
    for (std::size_t n = 0; n < outputs.size(); ++n) outputs[n].push_back(results[n]);
  }
  Values results;
  for (Values& items : outputs) {
    results.push_back(mapping.uniform ? stacked(dispatcher, items, mapping.shape)
                                      : Value(Container{false, mapping.shape, {}, std::move(items)}));
  }
  return results;
}

/// Few builtins run the user's code, so the interpreter is made only when one does.
class HostEvaluator final : public Evaluator {
 public:
  Values call(const Value& function, std::span<const Value> args, int nargout) override {
    return interpreter().call(function, args, nargout);
  }
  Values call_back(const Value& function, std::span<const Value> args, int nargout) override {
    return interpreter().call_back(function, args, nargout);
  }
  Values map(Mapper mapper, const Value& function, std::span<const Value> args, int nargout,
             bool uniform) override {
    return interpreter().map(mapper, function, args, nargout, uniform);
  }
  [[nodiscard]] const Invocation* invocation() const override { return interpreter().invocation(); }
  [[nodiscard]] Value variable(std::string_view name) const override { return interpreter().variable(name); }

 private:
  Interpreter& interpreter() const {
    if (!interpreter_) interpreter_ = std::make_unique<Interpreter>(callees_, nullptr, run_mapper);
    return *interpreter_;
  }

  mutable Callees callees_;
  mutable std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace

Values run_mapper(Interpreter& interpreter, Mapper mapper, const Value& function, std::span<const Value> args,
                  int nargout, bool uniform) {
  if (mapper == Mapper::cellfun && !std::ranges::all_of(args, &Value::is_cell))
    raise(call_id, "cellfun: C must be a cell array");
  const Mapping mapping(mapper, function, args, nargout, uniform);
  if (mapper == Mapper::cellfun) return map_one_by_one(interpreter, mapping);
  const bool arrays =
      std::ranges::all_of(mapping.args, [](const Value& arg) { return arg.is_array() || arg.is_scalar(); });
  if (is_known(mapping.shape) && count_of(mapping.shape).is(0)) return map_one_by_one(interpreter, mapping);
  if (in_kernel())
    return arrays && mapping.uniform ? map_as_loop(interpreter, mapping)
                                     : map_one_by_one(interpreter, mapping);
  if (!arrays) {
    unsupported("arrayfun over a cell array or struct array",
                "capture it, and map over its subscripts: arrayfun (@(k) f (s(k)), gpuArray (1:n))");
  }
  return results_of(interpreter.dispatcher(), mapping,
                    map_as_kernel(mapping, interpreter.invocation() == nullptr));
}

Values call_from_host(const Builtin& builtin, std::span<const Value> args, int nargout) {
  HostEvaluator evaluator;
  return call_builtin(builtin, args, nargout, &evaluator);
}

}  // namespace weft::matlab

#include "weft/algorithm.h"

#include "api/arguments.h"
#include "array/promote.h"
#include "array/trace.h"
#include "ops/accumulate.h"
#include "ops/generate.h"
#include "ops/pick.h"
#include "ops/rearrange.h"
#include "ops/reorder.h"
#include "ops/sizes.h"
#include "ops/sort.h"
#include "weft/control.h"
#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"
#include "weft/shape.h"

namespace weft {

using namespace detail;

namespace {

/// An initial value counts with its own type, as in std::reduce, even if it is a host number. Integers that
/// are added accumulate in 64 bits, with a sign unless that would narrow one of them.
DType accumulator_type(DType values, DType initial, const BinaryFunction& combine) {
  const DType type = promote(values, initial);
  if (combine || kind_of(type) >= Kind::real) return type;
  return type != u64 && (is_signed(values) || is_signed(initial)) ? i64 : sum_type(type);
}

Array as_initial(const Operand& initial, DType type) {
  if (!is_single(initial.node()->shape)) {
    reject(Code::size_mismatch, "the initial value has shape {}, not one element",
           describe(initial.node()->shape));
  }
  return with_shape(promoted(initial, type), {});
}

/// Where each run of equal keys begins, or with a step of 1, ends.
Array run_edges(const Operand& keys, const Operand& values, int step) {
  check_same_count(keys.array(), values.array());
  return boundaries(sequence(keys.array()), 0, step);
}

Array scan_sequence(const ApiCall& call, const Array& a, const BinaryFunction& combine,
                    const std::optional<Array>& heads) {
  const DType type = accumulator_type(a.dtype(), a.dtype(), combine);
  const Array terms = sequence(convert(a, type));
  const Array values = combine || heads ? terms : running_summands(terms, 0);
  return with_shape(scan(call.traced(combine, type), as_traced(values), 0, heads), extents_of(a));
}

/// Each element moved one place on, with `initial` at the start and at each head.
Array delayed(const Operand& a, const Operand& initial, const BinaryFunction& combine,
              const std::optional<Array>& heads) {
  const DType type = accumulator_type(a.node()->type, initial.node()->type, combine);
  const Array moved = roll(sequence(promoted(a, type)), 0, constant(1, i64));
  const Array starts = heads ? *heads : positions(count_of(moved)) == constant(0, i64);
  return with_shape(select(starts, as_initial(initial, type), moved), a.node()->shape);
}

Array passing(const ApiCall& call, const Operand& a, const UnaryFunction& test) {
  if (!test) reject(Code::invalid_argument, "the test is an empty function");
  const auto passes = [&](const Array& x) {
    NodePtr answer;
    call.call_user([&] { answer = test(x).node(); });
    if (is_single(answer->shape)) return with_shape(convert(Array(answer), boolean), {});
    reject(Code::size_mismatch, "the test must return one element, but returns shape {}",
           describe(answer->shape));
  };
  return arrayfun(passes, a);
}

Array as_positions(const Operand& positions) {
  if (is_integer(positions.node()->type)) return positions.array();
  reject(Code::type_mismatch, "positions must be integers, but these are {}; use cast or find",
         name_of(positions.node()->type));
}

/// One value for each position, as a vector, or one for all.
Array values_for(const Operand& a, const Operand& positions, const Operand& values) {
  const Array given = value_for(a.node()->type, values);
  if (!is_single(extents_of(given))) check_same_count(positions.array(), given);
  return sequence(given);
}

/// Devices update only real numbers of 32 and 64 bits in one step.
Array combine_into(ir::Op combine, const Array& a, const Array& positions, const Array& values) {
  const DType type = a.dtype();
  if (is_complex(type)) {
    return make_complex(combine_into(combine, real(a), positions, real(values)),
                        combine_into(combine, imag(a), positions, imag(values)));
  }
  const DType wide = size_of(type) >= 4 ? type : i32;
  const Array nothing =
      make_literal(wide, {.re = ir::identity_of(combine, wide), .origin = Literal::Origin::fixed});
  // The old value may be what keeps a floating sum in range, and must then be the sum's first term.
  const bool rounds = combine == ir::Op::add && is_float(type);
  const auto from_the_start = [&] {
    const Array places = concatenate({detail::positions(count_of(a)), positions});
    const Array terms = concatenate({sequence(a), expand(values, extents_of(positions))});
    return with_shape(accumulate(combine, places, terms, count_of(a), nothing), extents_of(a));
  };
  if (rounds && Trace::current() != nullptr) return from_the_start();
  const Array totals = accumulate(combine, positions, convert(values, wide), count_of(a), nothing);
  const bool wraps = combine == ir::Op::add && wide != type && type != boolean;
  const auto finish = [=](const Term& old, const Term& total) {
    const Term result = Term::apply(combine, {old.to(wide), total});
    return wraps ? result.bits(type) : result.to(type);
  };
  Array result = map_terms(type, arithmetic_work, finish, a, with_shape(totals, extents_of(a)));
  return rounds && !all_finite(totals) ? from_the_start() : result;
}

Array scatter_with(const char* name, ir::Op combine, const Operand& a, const Operand& positions,
                   const Operand& values) {
  const ApiCall call(name, {a, positions, values});
  if (combine != ir::Op::add) check_real(a.array());
  Pick pick = Pick::listed(sequence(as_positions(positions)));
  pick.check(count_of(a.array()), bounds_complaint());
  return combine_into(combine, a.array(), Array(pick.list), values_for(a, positions, values));
}

}  // namespace

std::vector<Array> detail::transform_inputs(std::span<const Operand> inputs) {
  const Operation operation("transform", inputs.front().where());
  std::vector<Array> arrays;
  arrays.reserve(inputs.size());
  for (const Operand& input : inputs) {
    check_same_count(inputs.front().array(), input.array());
    arrays.push_back(with_shape(input.array(), inputs.front().node()->shape));
  }
  return arrays;
}

Array reduce(const Operand& a, const Operand& initial, const BinaryFunction& combine) {
  const ApiCall call("reduce", {a, initial});
  const DType type = accumulator_type(a.node()->type, initial.node()->type, combine);
  const Array values = sequence(promoted(a, type));
  const Array start = as_initial(initial, type);
  const auto in_order = [&] {
    return combine_all(call.traced(combine, type), start, as_traced(values), [](const Term& x) { return x; });
  };
  if (combine) return in_order();
  Array total = start + fold(ir::Op::add, values, Folding(extents_of(values)));
  const NodePtr first = start.node();
  if (is_integer(type) ||
      (first->form == Node::Form::literal && first->literal.re == 0 && first->literal.im == 0))
    return total;
  // The initial value may be what keeps the sum in range.
  Var result = eval(total);
  when(!isfinite(result), [&] { result = in_order(); });
  return result;
}

Array transform_reduce(const Operand& a, const UnaryFunction& f, const Operand& initial,
                       const BinaryFunction& combine) {
  const ApiCall call("transform_reduce", {a, initial});
  const DType type = accumulator_type(initial.node()->type, initial.node()->type, combine);
  return combine_all(call.traced(combine, type), as_initial(initial, type), as_traced(sequence(a.array())),
                     call.traced(f, type));
}

Array inclusive_scan(const Operand& a, const BinaryFunction& combine) {
  const ApiCall call("inclusive_scan", {a});
  return scan_sequence(call, a.array(), combine, std::nullopt);
}

Array exclusive_scan(const Operand& a, const Operand& initial, const BinaryFunction& combine) {
  const ApiCall call("exclusive_scan", {a, initial});
  return scan_sequence(call, delayed(a, initial, combine, std::nullopt), combine, std::nullopt);
}

Array inclusive_scan_by_key(const Operand& keys, const Operand& values, const BinaryFunction& combine) {
  const ApiCall call("inclusive_scan_by_key", {keys, values});
  return scan_sequence(call, values.array(), combine, run_edges(keys, values, -1));
}

Array exclusive_scan_by_key(const Operand& keys, const Operand& values, const Operand& initial,
                            const BinaryFunction& combine) {
  const ApiCall call("exclusive_scan_by_key", {keys, values, initial});
  const Array heads = run_edges(keys, values, -1);
  return scan_sequence(call, delayed(values, initial, combine, heads), combine, heads);
}

std::pair<Array, Array> reduce_by_key(const Operand& keys, const Operand& values,
                                      const BinaryFunction& combine) {
  const ApiCall call("reduce_by_key", {keys, values});
  const Array running = scan_sequence(call, values.array(), combine, run_edges(keys, values, -1));
  const Picks ends{Pick::masked(run_edges(keys, values, 1))};
  return {take(keys.array(), ends), take(running, ends)};
}

Array unique_consecutive(const Operand& a) {
  const ApiCall call("unique_consecutive", {a});
  return take(a.array(), {Pick::masked(run_edges(a, a, -1))});
}

Array find(const Operand& a) {
  const ApiCall call("find", {a});
  return nonzero_positions(a.array());
}

Array count_if(const Operand& a, const UnaryFunction& test) {
  const ApiCall call("count_if", {a});
  return sum(passing(call, a, test));
}

Array copy_if(const Operand& a, const UnaryFunction& test) {
  const ApiCall call("copy_if", {a});
  return take(a.array(), {Pick::masked(passing(call, a, test))});
}

std::pair<Array, Array> partition(const Operand& a, const UnaryFunction& test) {
  const ApiCall call("partition", {a});
  const Array mask = passing(call, a, test);
  return {take(a.array(), {Pick::masked(mask)}), take(a.array(), {Pick::masked(!mask)})};
}

Array gather(const Operand& a, const Operand& positions) {
  const ApiCall call("gather", {a, positions});
  return a.array()(as_positions(positions));
}

Array scatter(const Operand& a, const Operand& positions, const Operand& values) {
  const ApiCall call("scatter", {a, positions, values});
  Array result = a.array();
  result(sequence(as_positions(positions))) = values_for(a, positions, values);
  return result;
}

Array scatter_add(const Operand& a, const Operand& positions, const Operand& values) {
  return scatter_with("scatter_add", ir::Op::add, a, positions, values);
}

Array scatter_min(const Operand& a, const Operand& positions, const Operand& values) {
  return scatter_with("scatter_min", ir::Op::min, a, positions, values);
}

Array scatter_max(const Operand& a, const Operand& positions, const Operand& values) {
  return scatter_with("scatter_max", ir::Op::max, a, positions, values);
}

Array accumarray(const Operand& positions, const Operand& values, const Operand& count) {
  const ApiCall call("accumarray", {positions, values});
  return scatter_add(zeros({count}, sum_type(values.node()->type)), positions, values);
}

}  // namespace weft

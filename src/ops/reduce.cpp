// The reductions of the C++ API: their types, axes and empty cases.
#include "weft/reduce.h"

#include "array/evaluate.h"
#include "array/map.h"
#include "ops/fold.h"
#include "weft/elementwise.h"

namespace weft {

using namespace detail;
using ir::Op;

namespace {

/// Null axes mean all of them.
Folding folding_of(const Operand& a, const Axes* axes) {
  const Extents& shape = a.node()->shape;
  if (axes == nullptr) return Folding(shape);
  std::vector<bool> folded(max_rank);
  for (const int axis : *axes) {
    if (folded[checked_axis(axis)]) reject(Code::invalid_argument, "axis {} is named twice", axis);
    folded[checked_axis(axis)] = true;
  }
  return {shape, std::move(folded)};
}

Array accumulate(const char* name, Op combine, const Operand& a, const Axes* axes) {
  const Operation operation(name, a.where());
  const DType type = a.node()->type;
  const DType wide = kind_of(type) >= Kind::real ? type : is_unsigned(type) ? u64 : i64;
  return fold(combine, convert(a.array(), wide), folding_of(a, axes));
}

Array average(const Operand& a, const Axes* axes) {
  const Operation operation("mean", a.where());
  const DType type = kind_of(a.node()->type) >= Kind::real ? a.node()->type : f64;
  const Folding folding = folding_of(a, axes);
  return fold(Op::add, convert(a.array(), type), folding) / convert(folding.count.array(), part_type(type));
}

using Fold = Array (*)(Op, const Array&, const Folding&);

Array extreme(const char* name, Fold how, Op combine, const Operand& a, const Axes* axes) {
  const Operation operation(name, a.where());
  const DType type = a.node()->type;
  if (is_complex(type)) reject(Code::type_mismatch, "complex numbers have no order; use abs or real first");
  const Folding folding = folding_of(a, axes);
  const Array zero = constant(0, i64);
  require(folding.count.array() > zero || count_of(folding.result).array() == zero, {},
          complaint(Code::invalid_argument, "there are no elements to choose from; test numel(a) first"));
  if (type != boolean) return how(combine, a.array(), folding);
  const Array result = how(combine, convert(a.array(), u8), folding);
  return how == fold ? convert(result, boolean) : result;
}

Array quantify(const char* name, Op combine, const Operand& a, const Axes* axes) {
  const Operation operation(name, a.where());
  return fold(combine, convert(a.array(), boolean), folding_of(a, axes));
}

}  // namespace

Array sum(const Operand& a) { return accumulate("sum", Op::add, a, nullptr); }
Array sum(const Operand& a, const Axes& axes) { return accumulate("sum", Op::add, a, &axes); }
Array prod(const Operand& a) { return accumulate("prod", Op::mul, a, nullptr); }
Array prod(const Operand& a, const Axes& axes) { return accumulate("prod", Op::mul, a, &axes); }
Array mean(const Operand& a) { return average(a, nullptr); }
Array mean(const Operand& a, const Axes& axes) { return average(a, &axes); }
Array min(const Operand& a) { return extreme("min", fold, Op::min, a, nullptr); }
Array min(const Operand& a, const Axes& axes) { return extreme("min", fold, Op::min, a, &axes); }
Array max(const Operand& a) { return extreme("max", fold, Op::max, a, nullptr); }
Array max(const Operand& a, const Axes& axes) { return extreme("max", fold, Op::max, a, &axes); }
Array argmin(const Operand& a) { return extreme("argmin", fold_position, Op::min, a, nullptr); }
Array argmin(const Operand& a, const Axes& axes) {
  return extreme("argmin", fold_position, Op::min, a, &axes);
}
Array argmax(const Operand& a) { return extreme("argmax", fold_position, Op::max, a, nullptr); }
Array argmax(const Operand& a, const Axes& axes) {
  return extreme("argmax", fold_position, Op::max, a, &axes);
}
Array any_of(const Operand& a) { return quantify("any_of", Op::bit_or, a, nullptr); }
Array any_of(const Operand& a, const Axes& axes) { return quantify("any_of", Op::bit_or, a, &axes); }
Array all_of(const Operand& a) { return quantify("all_of", Op::bit_and, a, nullptr); }
Array all_of(const Operand& a, const Axes& axes) { return quantify("all_of", Op::bit_and, a, &axes); }

}  // namespace weft

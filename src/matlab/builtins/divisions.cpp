// Dividing by matrices, and inverses and determinants. Kernels eliminate for themselves; whole matrices go to
// LAPACK, and give Octave's warnings.
#include "linalg/orthogonal.h"
#include "linalg/systems.h"
#include "matlab/builtins/matrices.h"
#include "support/warning.h"
#include "weft/elementwise.h"
#include "weft/shape.h"

namespace weft::matlab::library {
namespace {

constexpr std::string_view not_finite = "of a matrix with Inf or NaN";
constexpr std::string_view singular = "of a matrix that is singular to machine precision";

void warn_if_singular(const linalg::System& system) {
  if (system.rcond() == 0) {
    warn("Octave:singular-matrix", "matrix singular to machine precision");
  } else if (system.is_singular()) {
    warn("Octave:nearly-singular-matrix",
         fmt::format("matrix singular to machine precision, rcond = {:g}", system.rcond()));
  }
}

/// What Octave makes of Inf and NaN depends on the steps that it happens to take, so it is left to Octave.
linalg::System finite_system(const Call& call, const Array& a) {
  linalg::System system(a);
  if (!system.is_finite()) unsupported_form(call, not_finite);
  return system;
}

Array solved_in_kernel(const Call& call, const Array& a, const Array& b) {
  const Extent rows = length_of(a, 0);
  const bool square = assume(compare(Op::eq, rows, length_of(a, 1)));
  const Solution solution = square ? detail::solve(with_shape(a, {rows, rows}), b) : least_squares(a, b);
  // Octave would warn, and go on to a minimum-norm solution.
  const auto regular = [](const Term& ratio, const Term& n) {
    return !(ratio <= n.to(ratio.type()) * epsilon_of(ratio.type()));
  };
  supported_if(call, test(regular, solution.rcond, rows.array()), singular);
  return solution.x;
}

Array solved(const Call& call, const Array& a, const Array& b) {
  if (linalg::belongs_in_kernel({a, b})) return solved_in_kernel(call, a, b);
  const linalg::WholeArrayScope whole({a, b});
  if (a.extent(0) == a.extent(1) && b.numel() > 0) {
    const linalg::System system = finite_system(call, a);
    warn_if_singular(system);
    if (system.rcond() > 0 || system.is_triangular()) return system.solve(b);
  } else if (linalg::largest_part(a) == infinity) {
    unsupported_form(call, not_finite);
  }
  return linalg::shortest_solution(a, b, epsilon_of(a.dtype()));
}

/// Refuses a divisor that is a scalar for some elements only. The caller has handled one that always is.
void refuse_stray_scalar(const Call& call, const Value& divisor, const Extent& needed) {
  supported_if(call, either(negation(equals(divisor.count(), 1)), equals(needed, 1)), sometimes_scalar);
}

Value left_division(const Call& call) {
  if (call[0].is_scalar()) return binary(BinaryOp::ldivide, call[0], call[1]);
  demand_floating(call);
  const DType type = floating_type(call.args);
  refuse_stray_scalar(call, call[0], call[1].shape()[0]);
  demand_conformant(call, "\\", call[0].shape()[0], call[1].shape()[0]);
  return solved(call, matrix(call, call[0], type), matrix(call, call[1], type));
}

Value right_division(const Call& call) {
  if (call[1].is_scalar()) return binary(BinaryOp::rdivide, call[0], call[1]);
  demand_floating(call);
  const DType type = floating_type(call.args);
  refuse_stray_scalar(call, call[1], call[0].shape()[1]);
  demand_conformant(call, "/", call[0].shape()[1], call[1].shape()[1]);
  return transpose(
      solved(call, transpose(matrix(call, call[1], type)), transpose(matrix(call, call[0], type))));
}

/// A pivot of 0 gives Inf, as in Octave. Where rounding left a tiny one instead, a kernel cannot warn, and so
/// refuses.
Array inverted_in_kernel(const Call& call, const Array& a) {
  const Extent n = length_of(a, 0);
  const Solution solution = detail::solve(a, linalg::identity(a.dtype(), n, n));
  const auto needs_no_warning = [](const Term& g, const Term& rcond) {
    return rcond == 0 || !(g * epsilon_of(g.type()) > 0.25);
  };
  supported_if(call, test(needs_no_warning, inverse_growth(a, solution.x), solution.rcond), singular);
  // The reciprocal of a scalar -0 keeps its sign.
  const auto entry = [](const Term& x, const Term& rcond, const Term& order) {
    return select(rcond == 0 && (is_complex(x.type()) ? order > 0 : order > 1), infinity, x);
  };
  return each(a.dtype(), entry, solution.x, solution.rcond, n.array());
}

Array inverse_or_infinity(const linalg::System& system, const Array& a) {
  return system.rcond() == 0 ? linalg::filled(infinity, part_type(a.dtype()), extents_of(a))
                             : system.inverse();
}

Array rcond_value(const linalg::System& system, const Array& a) {
  return convert(Array(system.rcond()), part_type(a.dtype()));
}

Values inverse(const Call& call) {
  if (call[0].is_empty()) return {Value::empty(), Value::number(infinity)};
  const Array a = square_matrix(call);
  if (call.nargout <= 1) return {inverse_of(call, a)};
  demand_whole(call);
  const linalg::WholeArrayScope whole({a});
  const linalg::System system = finite_system(call, a);
  return {inverse_or_infinity(system, a), rcond_value(system, a)};
}

Value condition_estimate(const Call& call) {
  demand_whole(call);
  const Array a = square_matrix(call);
  if (a.numel() == 0) return constant(infinity, part_type(a.dtype()));
  return rcond_value(finite_system(call, a), a);
}

Values determinant_and_condition(const Call& call) {
  if (call[0].is_empty()) return {Value::number(1), Value::number(infinity)};
  Values results{linalg::determinant_of(square_matrix(call))};
  if (call.nargout > 1) results.push_back(condition_estimate(call));
  return results;
}

}  // namespace

Array inverse_of(const Call& call, const Array& a) {
  if (linalg::belongs_in_kernel({a})) return inverted_in_kernel(call, a);
  const linalg::WholeArrayScope whole({a});
  if (a.numel() == 1) return binary(BinaryOp::rdivide, Value::number(1), a).array();
  const linalg::System system = finite_system(call, a);
  warn_if_singular(system);
  return convert(inverse_or_infinity(system, a), a.dtype());
}

void add_divisions(std::vector<Builtin>& table) {
  const Family family(table, "Matrices");
  family.add("mldivide", 2, 2, left_division);
  family.add("mrdivide", 2, 2, right_division);
  family.add("inv", 1, 1, 2, inverse);
  family.add("det", 1, 1, 2, determinant_and_condition);
  family.add("rcond", 1, 1, condition_estimate);
}

}  // namespace weft::matlab::library

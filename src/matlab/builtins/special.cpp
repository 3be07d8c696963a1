// Error and gamma functions, and roots.
#include "ops/special.h"

#include <cmath>
#include <numbers>

#include "matlab/builtins/shared_rules.h"
#include "weft/elementwise.h"

namespace weft::matlab::library {
namespace {

using std::numbers::pi;

Array real_argument(const Call& call, std::size_t k) {
  return convert(real_or_unsupported(call, call[k].array()), part_type(floating_type(call.args)));
}

void add_real(const Family& family, std::string_view name, Term (*f)(const Term&)) {
  family.add(name, 1, 1, [f](const Call& call) {
    const Array x = real_argument(call, 0);
    return map_terms(x.dtype(), function_work, f, x);
  });
}

template <Op op>
Term plain(const Term& x) {
  return Term::apply(op, {x});
}

Value log_gamma(const Call& call) {
  const Array x = real_argument(call, 0);
  const Array magnitude = map_terms(x.dtype(), function_work, plain<Op::lgamma>, x);
  if (stays_real(!test(gamma_is_negative, x), call.name)) return magnitude;
  return make_complex(
      magnitude,
      each(x.dtype(), [](const Term& t) { return select(gamma_is_negative(t), t.like(pi), 0); }, x));
}

Value of_two(const Call& call, Term (*f)(const Term&, const Term&)) {
  demand_numbers(call);
  (void)common_shape(call[0], call[1], call.name);
  // The logarithms cancel, so a double beside a single is not narrowed before they do.
  const Array a = real_or_unsupported(call, floating(call[0]));
  const Array b = real_or_unsupported(call, floating(call[1]));
  const DType working = a.dtype() == b.dtype() ? a.dtype() : f64;
  return map_terms(part_type(floating_type(call.args)), 3 * function_work, f, convert(a, working),
                   convert(b, working));
}

Term is_odd(const Term& n) { return abs(n - 2 * trunc(n / 2)) == 1; }

Value nth_root(const Call& call) {
  demand_numbers(call);
  // Octave's cube roots keep the class of X, and its others take that of a power.
  const bool mixed = arithmetic_type(call[1]) != f64 || is_integer(call[0].type());
  const auto degree = is_fixed(call[1]) || mixed ? known_number(call[1]) : std::nullopt;
  if (degree && std::abs(*degree) == 3) {
    const Value root = cbrt(real_or_unsupported(call, floating(call[0])));
    return *degree > 0 ? root : binary(BinaryOp::rdivide, Value::number(1), root);
  }
  if (is_integer(call[0].type()) || is_integer(call[1].type())) unsupported_form(call, "of integers");
  const Array x = real_argument(call, 0);
  const Array n = scalar_argument(real_argument(call, 1), "the degree of nthroot");
  if (x.dtype() != part_type(floating(call[0]).dtype())) {
    supported_if(call, test([](const Term& t) { return abs(t) != 3; }, n),
                 "of a double, with a computed single N of 3");
  }
  demand(call, test([](const Term& t) { return t != 0; }, n), "N must be a real nonzero scalar");
  demand(call, test([](const Term& t, const Term& m) { return !(t < 0) || is_odd(m); }, x, n),
         "N must be an odd integer if X contains negative values");
  return map_terms(x.dtype(), 2 * function_work, real_root, x, n);
}

}  // namespace

void add_special(std::vector<Builtin>& table) {
  const Family family(table, "Special functions");
  add_real(family, "erf", plain<Op::erf>);
  add_real(family, "erfc", plain<Op::erfc>);
  add_real(family, "erfcx", erfcx);
  add_real(family, "erfinv", erfinv);
  add_real(family, "erfcinv", erfcinv);
  add_real(family, "gamma", gamma_function);
  add_real(family, "cbrt", plain<Op::cbrt>);
  family.add("sinc", 1, 1,
             [](const Call& call) { return map_terms(f64, function_work, sinc, real_argument(call, 0)); });
  add_real(family, "nextpow2", next_power_of_two);
  family.add("psi", 1, 2, [](const Call& call) {
    if (call.size() == 2) unsupported_form(call, "of a higher order");
    const Array x = real_argument(call, 0);
    return map_terms(x.dtype(), 3 * function_work, digamma, x);
  });
  family.add("gammaln", 1, 1, log_gamma);
  family.add("lgamma", 1, 1, log_gamma);
  family.add("beta", 2, 2, [](const Call& call) { return of_two(call, beta_function); });
  family.add("betaln", 2, 2, [](const Call& call) {
    const auto positive = [](const Term& a, const Term& b) { return !(a < 0 || b < 0); };
    const Value result = of_two(call, log_beta);
    supported_if(call, test(positive, real_argument(call, 0), real_argument(call, 1)), "of negative numbers");
    return result;
  });
  family.add("nthroot", 2, 2, nth_root);
}

}  // namespace weft::matlab::library

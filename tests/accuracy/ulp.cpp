#include "accuracy/ulp.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <random>

#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Op;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A number with 27 bits more than a double.
class Precise {
 public:
  explicit Precise(double value = 0) {
    mpfr_init2(get(), 80);
    mpfr_set_d(get(), value, MPFR_RNDN);
  }
  Precise(const Precise&) = delete;
  Precise& operator=(const Precise&) = delete;
  ~Precise() { mpfr_clear(get()); }

  mpfr_ptr get() { return &number_; }

 private:
  __mpfr_struct number_{};
};

int log_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

void compute(Precise& exact, Op function, std::array<double, 2> arguments) {
  static const std::map<Op, decltype(&mpfr_exp)> unary{
      {Op::sqrt, mpfr_sqrt},  {Op::exp, mpfr_exp},     {Op::exp2, mpfr_exp2},   {Op::expm1, mpfr_expm1},
      {Op::log, mpfr_log},    {Op::log2, mpfr_log2},   {Op::log10, mpfr_log10}, {Op::log1p, mpfr_log1p},
      {Op::sin, mpfr_sin},    {Op::cos, mpfr_cos},     {Op::tan, mpfr_tan},     {Op::asin, mpfr_asin},
      {Op::acos, mpfr_acos},  {Op::atan, mpfr_atan},   {Op::sinh, mpfr_sinh},   {Op::cosh, mpfr_cosh},
      {Op::tanh, mpfr_tanh},  {Op::asinh, mpfr_asinh}, {Op::acosh, mpfr_acosh}, {Op::atanh, mpfr_atanh},
      {Op::cbrt, mpfr_cbrt},  {Op::erf, mpfr_erf},     {Op::erfc, mpfr_erfc},   {Op::tgamma, mpfr_gamma},
      {Op::lgamma, log_gamma}};
  static const std::map<Op, decltype(&mpfr_pow)> binary{
      {Op::atan2, mpfr_atan2}, {Op::hypot, mpfr_hypot}, {Op::pow, mpfr_pow}};
  Precise x(arguments[0]);
  mpfr_clear_underflow();
  if (ir::scalar_op(function).arity == 1) {
    unary.at(function)(exact.get(), x.get(), MPFR_RNDN);
  } else {
    binary.at(function)(exact.get(), x.get(), Precise(arguments[1]).get(), MPFR_RNDN);
  }
}

template <class T>
double error_from(Precise& exact, double result) {
  using Limits = std::numeric_limits<T>;
  const double rounded =
      std::same_as<T, float> ? mpfr_get_flt(exact.get(), MPFR_RNDN) : mpfr_get_d(exact.get(), MPFR_RNDN);
  if (std::isnan(rounded) || std::isnan(result))
    return std::isnan(rounded) == std::isnan(result) ? 0 : infinity;

  if (std::isinf(rounded) || std::isinf(result) || mpfr_zero_p(exact.get()) != 0) {
    // MPFR itself underflows in the end, and a zero that stands for a tiny number is near enough with any
    // sign.
    const bool signs_agree = std::signbit(rounded) == std::signbit(result) || mpfr_underflow_p() != 0;
    return rounded == result && signs_agree ? 0 : infinity;
  }
  const auto last_place =
      std::max<mpfr_exp_t>(mpfr_get_exp(exact.get()), Limits::min_exponent) - Limits::digits;
  Precise error;
  mpfr_sub_d(error.get(), exact.get(), result, MPFR_RNDN);
  mpfr_div_2si(error.get(), error.get(), last_place, MPFR_RNDN);
  return std::abs(mpfr_get_d(error.get(), MPFR_RNDN));
}

template <class T>
std::vector<T> special_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{Limits::quiet_NaN()};
  for (const T x : {T{0}, T{0.5}, T{1}, T{2}, T{3}, Limits::denorm_min(), Limits::min(), Limits::epsilon(),
                    Limits::max(), Limits::infinity(), std::log(Limits::max()), std::log(Limits::min()),
                    std::log(Limits::denorm_min()), std::numbers::pi_v<T> / 2}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

/// Takes turns among the places where routines go wrong.
template <class T>
T random_value(std::size_t turn, std::mt19937_64& random) {
  const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
  const auto tiny = [&] {
    const double scale = std::exp2(-std::abs(within(std::numeric_limits<T>::digits)));
    return scale * within(1);
  };
  const auto near = [&](double centre) { return centre * (1 + tiny()); };
  switch (turn % 10) {
    case 0: return ir::from_bits<T>(random());
    case 1: return static_cast<T>(within(1));
    case 2: return static_cast<T>(within(6));
    case 3: return static_cast<T>(within(40));
    case 4: return static_cast<T>(within(1.1 * std::numeric_limits<T>::max_exponent));
    case 5: return static_cast<T>(tiny());
    case 6: return static_cast<T>(1 / tiny());
    case 7: return static_cast<T>(near(std::copysign(1, within(1))));
    case 8: return static_cast<T>(near(std::round(within(20))));
    default: return static_cast<T>(std::round(1 / tiny()) * (std::numbers::pi / 2));
  }
}

template <class T>
using Sample = std::array<std::vector<T>, 2>;

template <class T>
Sample<T> make_sample(std::size_t points) {
  Sample<T> sample;
  const std::vector<T> special = special_values<T>();
  for (const T a : special) {
    sample[0].insert(sample[0].end(), special.size(), a);
    sample[1].insert(sample[1].end(), special.begin(), special.end());
  }
  std::mt19937_64 random(1);
  for (std::size_t k = 0; k < points; ++k) {
    sample[0].push_back(random_value<T>(k, random));
    sample[1].push_back(random_value<T>(k / 10, random));
  }
  return sample;
}

/// The results of each function, from one kernel.
template <class T>
std::vector<std::vector<T>> run(runtime::Context& device, std::span<const Op> functions,
                                const Sample<T>& sample) {
  const std::size_t count = sample[0].size();
  TestKernel k(device);
  const ir::Value i = k.axis(k.argument(static_cast<std::int64_t>(count), {.bakeable = false}));
  const ir::Value a = k.load(k.input(sample[0]), i);
  const ir::Value b = k.load(k.input(sample[1]), i);
  std::vector<std::uint32_t> outputs;
  for (const Op function : functions) {
    outputs.push_back(k.output<T>(count));
    k.store(outputs.back(), i, k.op(function, a, ir::scalar_op(function).arity == 2 ? b : ir::no_value));
  }
  k.launch();
  std::vector<std::vector<T>> results;
  results.reserve(outputs.size());
  for (const std::uint32_t output : outputs) results.push_back(k.contents<T>(output));
  return results;
}

template <class T>
std::vector<std::vector<Errors>> measure(std::span<const Op> functions,
                                         std::span<runtime::Context* const> devices, std::size_t points) {
  const Sample<T> sample = make_sample<T>(points);
  std::vector<std::vector<std::vector<T>>> results;
  for (runtime::Context* device : devices) results.push_back(run(*device, functions, sample));

  std::vector errors(functions.size(), std::vector<Errors>(devices.size()));
  Precise exact;
  for (std::size_t f = 0; f < functions.size(); ++f) {
    for (std::size_t i = 0; i < sample[0].size(); ++i) {
      const std::array<double, 2> arguments{sample[0][i], sample[1][i]};
      compute(exact, functions[f], arguments);
      for (std::size_t d = 0; d < devices.size(); ++d) {
        const double ulps = error_from<T>(exact, results[d][f][i]);
        const Case found{ulps, arguments, results[d][f][i]};
        if (ulps == infinity) {
          errors[f][d].infinite.push_back(found);
        } else if (ulps > errors[f][d].worst.ulps) {
          errors[f][d].worst = found;
        }
      }
    }
  }
  return errors;
}

}  // namespace

std::vector<Op> measured_functions() {
  std::vector<Op> functions{Op::sqrt};
  for (const Op op : ir::math_functions()) functions.push_back(op);
  return functions;
}

double error_in_ulps(Op function, DType type, std::array<double, 2> arguments, double result) {
  Precise exact;
  compute(exact, function, arguments);
  return type == f32 ? error_from<float>(exact, result) : error_from<double>(exact, result);
}

std::vector<std::vector<Errors>> measure_errors(std::span<const Op> functions, DType type,
                                                std::span<runtime::Context* const> devices,
                                                std::size_t points) {
  return type == f32 ? measure<float>(functions, devices, points)
                     : measure<double>(functions, devices, points);
}

}  // namespace weft::test

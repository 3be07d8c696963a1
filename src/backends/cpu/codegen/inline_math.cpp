// The coefficients are minimax fits, weighted by their effect on the result, and start with the constant.
#include "backends/cpu/codegen/inline_math.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace weft::cpu {
namespace {

using ir::Op;
using Coefficients = std::vector<double>;

struct Format {
  DType bits_type;
  int fraction_bits;
  int exponent_bias;
  /// The first is short enough for its product with any exponent to be exact (Cody and Waite).
  double ln2_high;
  double ln2_low;
  /// Beyond these, exp overflows or is 0, and erfc is 0.
  double exp_limit;
  double erfc_limit;
  /// exp(r), for |r| <= ln(2) / 2.
  Coefficients exp;
  /// (2 atanh(s) / s - 2) / s^2 in powers of s^2, for |s| <= 3 - 2 sqrt(2).
  Coefficients log;
  /// (exp(-a^2) / erfc(a) - 1) / a - sqrt(pi), as a quotient, with sqrt(pi) as rounded to the type.
  Coefficients erfc_above;
  Coefficients erfc_below;
};

Format format_of(DType type) {
  if (type == f32) {
    return {.bits_type = i32,
            .fraction_bits = 23,
            .exponent_bias = 127,
            .ln2_high = 0x1.62e4p-1,
            .ln2_low = 0x1.7f7d1cf79abcap-20,
            .exp_limit = 110,
            .erfc_limit = 10.1,
            .exp = {1, 1, 0.49999994, 0.166665211, 0.041668389, 0.0083687203, 0.00138145592},
            .log = {0.666667759, 0.399775326, 0.298719287},
            .erfc_above = {-0.644073725, -0.557966888, -0.221826226, -0.0384226553},
            .erfc_below = {1, 1.29051661, 0.786762774, 0.255722016, 0.0384276137}};
  }
  return {.bits_type = i64,
          .fraction_bits = 52,
          .exponent_bias = 1023,
          .ln2_high = 0x1.62e42feep-1,
          .ln2_low = 0x1.a39ef35793c76p-33,
          .exp_limit = 750,
          .erfc_limit = 27.3,
          .exp = {1, 1, 0.5000000000000011, 0.1666666666666641, 0.0416666666665301, 0.008333333333495367,
                  0.0013888888943639792, 0.00019841269504691358, 2.48014930936046e-05, 2.755758796796856e-06,
                  2.763024887002443e-07, 2.4999589181656694e-08},
          .log = {0.6666666666666734, 0.39999999999414176, 0.2857142874250192, 0.22222198561067036,
                  0.1818356497910039, 0.15314033215021292, 0.14796129646326275},
          .erfc_above = {-0.6440746838100027, -1.2689472991560788, -1.2400210806338812, -0.7735587360793497,
                         -0.33638403591476557, -0.10531842795726079, -0.02373447662854606,
                         -0.0037243997828856185, -0.0003720219398913738, -1.8289225554087706e-05},
          .erfc_below = {1, 2.3944223902241215, 2.8357944058800313, 2.1505589236605305, 1.146622262627867,
                         0.4473101789918795, 0.1291894970761792, 0.027323846981480993, 0.004068459967217942,
                         0.00038823034402171464, 1.8289225554087706e-05}};
}

/// Takes each step for all vectors before the next, so that the processor overlaps their long chains.
class Formulas {
 public:
  Formulas(Group& group, DType type, const Nodes& x)
      : group_(group), out_(group.out), type_(type), format_(format_of(type)), x_(x) {}

  /// exp(x) = 2^n exp(r), where n = round(x / ln 2) and r = x - n ln 2.
  Nodes exp() {
    const Nodes x = at_most(at_least(x_, -format_.exp_limit), format_.exp_limit);
    const Exponent n = nearest_exponent(x, std::numbers::log2e);
    return scaled(exp_of_rest(multiply_add(n.value, number(-format_.ln2_high), x), n), n);
  }

  /// For x = 2^k (1 + f) and s = f / (2 + f), log(x) = k ln 2 + 2 atanh(s), in which 2 s = f - s f.
  Nodes log() {
    const std::int64_t one = std::int64_t{1} << format_.fraction_bits;
    const double least_normal = std::ldexp(1, 1 - format_.exponent_bias);
    const Nodes raw = to_bits(x_);
    Node ordinary =
        holds(compare(LLVMIntULT, binary(LLVMSub, raw, whole(one)), whole(2 * one * format_.exponent_bias)));
    const auto unless_ordinary = [&](const Nodes& usual, const std::function<Nodes()>& otherwise) {
      return out_.choose(ordinary, Odds::likely, [&] { return usual; }, otherwise);
    };
    // A denormal gets a whole fraction, and an exponent below the type's least.
    const Nodes bits = unless_ordinary(raw, [&] {
      const Nodes raised = to_bits(binary(LLVMFMul, x_, number(static_cast<double>(one))));
      return select(compare(LLVMRealOLT, x_, number(least_normal)),
                    binary(LLVMSub, raised, whole(one * format_.fraction_bits)), raw);
    });

    // The offset keeps k positive, and 1 + f lies between the square roots of a half and of 2.
    const std::int64_t offset = 3 * (format_.exponent_bias + 1) / 2;
    const auto root_half =
        static_cast<std::int64_t>(ir::convert(ir::to_bits(std::numbers::sqrt2 / 2), f64, type_));
    const Nodes moved = binary(LLVMAdd, bits, whole(offset * one - root_half));
    const Nodes m = from_bits(binary(LLVMAdd, binary(LLVMAnd, moved, whole(one - 1)), whole(root_half)));
    const Nodes f = binary(LLVMFSub, m, number(1));
    const Nodes s = binary(LLVMFDiv, f, binary(LLVMFAdd, m, number(1)));
    const Nodes z = binary(LLVMFMul, s, s);
    const Nodes slope = multiply_add(z, polynomial(format_.log, z), negated(f));

    const Nodes exponent = binary(LLVMLShr, moved, whole(format_.fraction_bits));
    const Nodes k =
        binary(LLVMFSub, from_bits(binary(LLVMOr, exponent, to_bits(number(static_cast<double>(one))))),
               number(static_cast<double>(one + offset)));
    const Nodes small = multiply_add(s, slope, binary(LLVMFMul, k, number(format_.ln2_low)));
    const Nodes result = multiply_add(k, number(format_.ln2_high), binary(LLVMFAdd, f, small));
    return unless_ordinary(result, [&] {
      using Limits = std::numeric_limits<double>;
      Nodes y = select(compare(LLVMRealOLT, x_, number(Limits::infinity())), result, x_);
      y = select(compare(LLVMRealOLT, x_, number(0)), number(Limits::quiet_NaN()), y);
      return select(compare(LLVMRealOEQ, x_, number(0)), number(-Limits::infinity()), y);
    });
  }

  /// For a = |x|, erfc(a) = exp(-a^2) / (1 + sqrt(pi) a + a P(a) / Q(a)). The last term is a small part of
  /// the sum, which hides its rounding errors. A fused multiply-add keeps a^2 exact.
  Nodes erfc() {
    const Nodes magnitude = each([&](std::size_t p) { return out_.intrinsic("fabs", {x_[p]}); });
    const Nodes a = at_most(magnitude, format_.erfc_limit);
    const auto [above, below] = two_polynomials(format_.erfc_above, format_.erfc_below, a);
    const Nodes quotient = binary(LLVMFDiv, above, below);
    const Exponent n = nearest_exponent(binary(LLVMFMul, a, a), -std::numbers::log2e);
    const Nodes rest = multiply_add(negated(a), a, binary(LLVMFMul, n.value, number(-format_.ln2_high)));
    const Nodes power = exp_of_rest(rest, n);
    const Nodes divisor =
        multiply_add(a, number(std::sqrt(std::numbers::pi)), multiply_add(a, quotient, number(1)));
    const Nodes tail = scaled(binary(LLVMFDiv, power, divisor), n);
    return select(compare(LLVMIntSLT, to_bits(x_), whole(0)), binary(LLVMFSub, number(2), tail), tail);
  }

 private:
  struct Exponent {
    Nodes value;
    /// A float whose low bits hold the value plus twice the bias.
    Nodes shifted;
  };

  Exponent nearest_exponent(const Nodes& x, double factor) {
    const Nodes shifter = number(std::ldexp(1.5, format_.fraction_bits) + 2 * format_.exponent_bias);
    const Nodes shifted = multiply_add(x, number(factor), shifter);
    return {binary(LLVMFSub, shifted, shifter), shifted};
  }

  /// `rest` lacks only the low part of n ln 2.
  Nodes exp_of_rest(const Nodes& rest, const Exponent& n) {
    return polynomial(format_.exp, multiply_add(n.value, number(-format_.ln2_low), rest));
  }

  /// Multiplies by 2^n in two steps, so that it overflows and underflows as it should.
  Nodes scaled(Nodes x, const Exponent& n) {
    const Nodes both = to_bits(n.shifted);
    const Nodes half = binary(LLVMLShr, both, whole(1));
    for (const Nodes& exponent : {half, binary(LLVMSub, both, half)})
      x = binary(LLVMFMul, x, from_bits(binary(LLVMShl, exponent, whole(format_.fraction_bits))));
    return x;
  }

  /// Horner's rule for both at once. The first is no longer than the second.
  std::pair<Nodes, Nodes> two_polynomials(const Coefficients& first, const Coefficients& second,
                                          const Nodes& x) {
    std::pair sums{number(first.back()), number(second.back())};
    for (std::size_t k = second.size() - 1; k-- > 0;) {
      if (k + 1 < first.size()) sums.first = multiply_add(sums.first, x, number(first[k]));
      sums.second = multiply_add(sums.second, x, number(second[k]));
    }
    return sums;
  }

  Nodes polynomial(const Coefficients& coefficients, const Nodes& x) {
    return two_polynomials({0}, coefficients, x).second;
  }

  Nodes multiply_add(const Nodes& a, const Nodes& b, const Nodes& c) {
    if (!group_.target.fused_multiply_add) return binary(LLVMFAdd, binary(LLVMFMul, a, b), c);
    return each([&](std::size_t p) { return out_.intrinsic("fma", {a[p], b[p], c[p]}); });
  }

  // Both keep a NaN.
  Nodes at_most(const Nodes& x, double limit) {
    return select(compare(LLVMRealOLT, number(limit), x), number(limit), x);
  }
  Nodes at_least(const Nodes& x, double limit) {
    return select(compare(LLVMRealOGT, number(limit), x), number(limit), x);
  }

  Node holds(const Nodes& conditions) {
    if (lanes_of(x_[0]) == 0) return conditions[0];
    return group_.holds_throughout([&](unsigned p) { return conditions[p]; });
  }

  Nodes each(const std::function<Node(std::size_t)>& make) const {
    Nodes results;
    for (std::size_t p = 0; p < x_.size(); ++p) results.push_back(make(p));
    return results;
  }
  Nodes number(double value) {
    return each([&](std::size_t p) { return out_.float_like(x_[p], value); });
  }
  Nodes whole(std::int64_t value) {
    Node constant = out_.splat(out_.constant(format_.bits_type, ir::to_bits(value)), lanes_of(x_[0]));
    return each([&](std::size_t) { return constant; });
  }
  Nodes binary(LLVMOpcode opcode, const Nodes& a, const Nodes& b) {
    return each([&](std::size_t p) { return out_.binary(opcode, a[p], b[p]); });
  }
  Nodes negated(const Nodes& a) {
    return each([&](std::size_t p) { return out_.negate_float(a[p]); });
  }
  Nodes compare(auto how, const Nodes& a, const Nodes& b) {
    return each([&](std::size_t p) { return out_.compare(how, a[p], b[p]); });
  }
  Nodes select(const Nodes& conditions, const Nodes& a, const Nodes& b) {
    return each([&](std::size_t p) { return out_.select(conditions[p], a[p], b[p]); });
  }
  Nodes reinterpret(const Nodes& a, DType type) {
    return each([&](std::size_t p) { return out_.convert(LLVMBitCast, a[p], out_.value_type(type)); });
  }
  Nodes to_bits(const Nodes& a) { return reinterpret(a, format_.bits_type); }
  Nodes from_bits(const Nodes& a) { return reinterpret(a, type_); }

  Group& group_;
  Writer& out_;
  DType type_;
  Format format_;
  const Nodes& x_;
};

}  // namespace

Nodes inline_math(Group& group, Op op, DType type, const Nodes& arguments) {
  Formulas formulas(group, type, arguments);
  return op == Op::exp ? formulas.exp() : op == Op::log ? formulas.log() : formulas.erfc();
}

}  // namespace weft::cpu

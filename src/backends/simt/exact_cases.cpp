#include "backends/simt/exact_cases.h"

#include <fmt/core.h>

#include <numbers>
#include <set>

#include "backends/simt/expression.h"
#include "ir/exact_cases.h"

namespace weft::simt {
namespace {

using ir::Op;

// In these texts `@` stands for the floating type, and the names in capitals for its constants.

/// `log` sums the series of 2 atanh((m - 1) / (m + 1)), for the fraction m of a positive, finite x.
constexpr std::string_view common = R"(
typedef struct { @ high, low; } pair_@;
FUNCTION bool is_normal_@(@ x) { return fabs(x) >= LEAST && fabs(x) <= MOST; }
FUNCTION bool is_near_short_@(@ y) { return ((WORD(y) + 16) & RESULT_TAIL) <= 32 && is_normal_@(y); }
FUNCTION pair_@ sum_@(@ a, @ b, @ rest) {
  pair_@ s;
  s.high = a + b;
  const @ part = s.high - a;
  s.low = (a - (s.high - part)) + (b - part) + rest;
  return s;
}
FUNCTION pair_@ product_@(pair_@ a, pair_@ b) {
  const @ p = a.high * b.high;
  return sum_@(p, fma(a.high, b.high, -p) + (a.high * b.low + a.low * b.high), 0);
}
FUNCTION pair_@ log_@(@ x) {
  int e = ilogb(x);
  if (ldexp(x, -e) > (@)1.4140625f) ++e;
  const @ m = ldexp(x, -e), g = m + 1, s = (m - 1) / g;
  const @ rest = (fma(-s, g, m - 1) - s * (m - (g - 1))) / g;
  @ series = 0;
  for (int k = 25; k > 1; k -= 2) series = (series + 1 / (@)k) * (s * s);
  const @ whole = (@)e * LN2_HIGH;
  return sum_@(whole, 2 * s, 2 * (s * series + rest * (1 + s * s)) + (fma((@)e, LN2_HIGH, -whole) + (@)e * LN2_LOW));
}
FUNCTION @ excess_@(@ times, pair_@ a, pair_@ b) { return fma(times, a.high, -b.high) + (times * a.low - b.low); }
)";

constexpr std::string_view logarithm = R"(
FUNCTION @ exact_NAME_@(@ x) {
  const @ y = NAME(x);
  if (!is_near_short_@(y)) return y;
  const pair_@ unit = log_@(BASE);
  return y - excess_@(y, unit, log_@(x)) / (unit.high + unit.low);
}
)";

constexpr std::string_view power_of_two = R"(
FUNCTION @ exact_exp2_@(@ x) { return x == rint(x) && fabs(x) < 2048 ? ldexp((@)1, (int)x) : exp2(x); }
)";

constexpr std::string_view cube_root = R"(
FUNCTION @ exact_cbrt_@(@ x) {
  const @ y = cbrt(x);
  return is_near_short_@(y) ? y - y * (excess_@(3, log_@(fabs(y)), log_@(fabs(x))) / 3) : y;
}
)";

/// A routine's error may carry hypot(realmax, 1) to Inf, so a result that overflows is found from the halves.
constexpr std::string_view hypotenuse = R"(
FUNCTION @ exact_hypot_@(@ a, @ b) {
  @ y = hypot(a, b);
  const int halved = y > MOST && fabs(a) <= MOST && fabs(b) <= MOST;
  if (halved) y = hypot(a / 2, b / 2);
  if (!halved && !is_near_short_@(y) && !(y > 1 && a == rint(a) && b == rint(b) && y <= MOST)) return y;
  const int e = ilogb(y) + halved;
  const @ r = ldexp(y, halved - e), p = ldexp(fmax(fabs(a), fabs(b)), -e), q = ldexp(fmin(fabs(a), fabs(b)), -e);
  const @ lack = fma(q, q, p * p - r * r) + (fma(p, p, -(p * p)) - fma(r, r, -(r * r)));
  return ldexp(r + lack / (2 * r), e);
}
)";

/// A whole power of a short base, such as 10^22, may be exact although it fills every bit, so it is
/// multiplied out. A small one is scaled, to keep its low word from underflowing.
constexpr std::string_view power = R"(
FUNCTION @ exact_pow_@(@ x, @ n) {
  const @ y = pow(x, n);
  if (n == rint(n) && fabs(n) < 2048 && (x == rint(x) || (WORD(x) & BASE_TAIL) == 0) && is_normal_@(x) &&
      y != 0 && fabs(y) <= MOST) {
    const int shift = fabs(y) < 1 ? 60 : 0;
    pair_@ factor = sum_@(n < 0 ? 1 / x : x, n < 0 ? fma(-(1 / x), x, (@)1) / x : 0, 0);
    pair_@ total = sum_@(ldexp((@)1, shift), 0, 0);
    for (int left = (int)fabs(n); left != 0; left >>= 1) {
      if ((left & 1) != 0) total = product_@(total, factor);
      factor = product_@(factor, factor);
    }
    return fabs(total.high) <= MOST ? ldexp(total.high, -shift) : y;
  }
  if (!is_near_short_@(y) || !is_normal_@(x) || !(fabs(n) <= 4)) return y;
  return y + y * excess_@(n, log_@(fabs(x)), log_@(fabs(y)));
}
)";

constexpr std::string_view factorial = R"(
FUNCTION @ exact_tgamma_@(@ x) {
  if (!(x >= 1 && x <= LAST_GAMMA && x == rint(x))) return tgamma(x);
  pair_@ total = sum_@(1, 0, 0);
  for (int k = 2; k < (int)x; ++k) total = product_@(total, sum_@((@)k, 0, 0));
  return total.high;
}
)";

/// The vendors' gamma functions miss factorials too.
bool is_corrected(Op op) { return ir::has_exact_cases(op) || op == Op::tgamma; }

std::string_view text_of(Op op) {
  switch (op) {
    case Op::exp2: return power_of_two;
    case Op::cbrt: return cube_root;
    case Op::hypot: return hypotenuse;
    case Op::pow: return power;
    case Op::tgamma: return factorial;
    default: return logarithm;
  }
}

void replace_all(std::string& text, std::string_view name, std::string_view value) {
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + value.size()))
    text.replace(at, name.size(), value);
}

std::string for_type(std::string text, DType type) {
  const bool single = type == f32;
  const auto number = [type](double x) { return literal(ir::convert(ir::to_bits(x), f64, type), type); };
  constexpr double ln2 = std::numbers::ln2;
  replace_all(text, "LEAST", number(single ? 0x1p-126 : 0x1p-1022));
  replace_all(text, "MOST", number(single ? 0x1.fffffep127 : 0x1.fffffffffffffp1023));
  replace_all(text, "LN2_HIGH", number(ln2));
  replace_all(text, "LN2_LOW", number(single ? ln2 - static_cast<float>(ln2) : 0x1.abc9e3b39803fp-56));
  replace_all(text, "WORD", single ? "AS_U32" : "AS_U64");
  replace_all(text, "RESULT_TAIL", single ? "0xffffu" : "0xfffffu");
  replace_all(text, "BASE_TAIL", single ? "0x7fffu" : "0xffffffffffu");
  replace_all(text, "LAST_GAMMA", single ? "35" : "171");
  replace_all(text, "@", c_type(type));
  return text;
}

}  // namespace

std::string routine_name(Op op, DType type) {
  return is_corrected(op) ? fmt::format("exact_{}_{}", ir::name_of(op), c_type(type))
                          : std::string(ir::name_of(op));
}

std::string routine_definitions(const ir::Kernel& kernel) {
  std::string definitions;
  for (const DType type : {f32, f64}) {
    std::set<Op> called;
    for (const ir::Inst& inst : kernel.insts) {
      if (inst.type == type && is_corrected(inst.op)) called.insert(inst.op);
    }
    if (called.empty()) continue;
    std::string text(common);
    for (const Op op : called) {
      text += text_of(op);
      replace_all(text, "NAME", ir::name_of(op));
      replace_all(text, "(BASE)", op == Op::log2 ? "(2)" : "(10)");
    }
    definitions += for_type(std::move(text), type);
  }
  return definitions;
}

}  // namespace weft::simt

#include "ir/op.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/error.h"

namespace weft::ir {
namespace {

constexpr unsigned logicals = 1U << static_cast<unsigned>(Kind::logical);
constexpr unsigned integers = 1U << static_cast<unsigned>(Kind::integer);
constexpr unsigned floats = 1U << static_cast<unsigned>(Kind::real);
constexpr unsigned numbers = integers | floats;
constexpr unsigned anything = logicals | numbers;

template <class T>
constexpr bool among(unsigned kinds) {
  return (kinds >> static_cast<unsigned>(kind_of(dtype_of<T>)) & 1U) != 0;
}

/// A row whose meaning is the captureless lambda `F`, of one or two operands.
template <unsigned Kinds, TypeRule Rule = TypeRule::same, class F>
constexpr ScalarOp row(Op op, std::string_view name, Family family, F /*meaning*/) {
  using Sample = std::conditional_t<(Kinds & floats) != 0, double, std::int64_t>;
  constexpr bool unary = std::invocable<F, Sample>;
  const auto meaning = [](DType operand, DType, const Bits* x) {
    return with_type(operand, [x]<class T>(T) -> Bits {
      using Result = std::conditional_t<Rule == TypeRule::compare, bool, T>;
      if constexpr (!among<T>(Kinds)) {
        internal_error("a scalar operation was given a type that it does not take");
      } else if constexpr (unary) {
        return to_bits(static_cast<Result>(F{}(from_bits<T>(x[0]))));
      } else {
        return to_bits(static_cast<Result>(F{}(from_bits<T>(x[0]), from_bits<T>(x[1]))));
      }
    });
  };
  return {op, name, family, unary ? 1 : 2, Rule, Kinds, meaning};
}

/// Integer arithmetic is done unsigned, where overflow is defined.
template <class T>
constexpr auto wrapping(T x) {
  if constexpr (std::integral<T>) {
    return static_cast<std::uint64_t>(x);
  } else {
    return x;
  }
}

template <class T>
constexpr bool negative(T x) {
  if constexpr (std::is_signed_v<T>) {
    return x < 0;
  } else {
    return false;
  }
}

template <class T>
T magnitude(T x) {
  if constexpr (std::integral<T>) {
    return negative(x) ? static_cast<T>(-wrapping(x)) : x;
  } else {
    return std::fabs(x);
  }
}

template <class T>
T quotient(T a, T b) {
  if constexpr (std::integral<T>) {
    if (b == 0) return 0;
    if (negative(b) && b == static_cast<T>(-1)) return static_cast<T>(-wrapping(a));
  }
  return static_cast<T>(a / b);
}

template <class T>
T remainder_of(T a, T b) {
  if constexpr (std::integral<T>) {
    return b == 0 ? T{0} : static_cast<T>(wrapping(a) - wrapping(quotient(a, b)) * wrapping(b));
  } else {
    return std::fmod(a, b);
  }
}

template <class T>
T upper_half(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b) >> (8 * sizeof(T)));
}

template <class T>
bool shifts_out(T count) {
  return wrapping(count) >= 8 * sizeof(T);
}

Bits reinterpret(DType /*from*/, DType to, const Bits* x) {
  return with_type(to, [x]<class T>(T) { return to_bits(from_bits<T>(x[0])); });
}

/// Extended precision makes the reference's math functions good to the last place or so.
using Long = long double;

Long log_gamma(Long x) {
  int sign = 0;  // std::lgamma would race on the global signgam.
  return ::lgammal_r(x, &sign);
}

Bits fused_multiply_add(DType type, DType /*result*/, const Bits* x) {
  const auto in = [x]<class T>(T) {
    return to_bits(std::fma(from_bits<T>(x[0]), from_bits<T>(x[1]), from_bits<T>(x[2])));
  };
  return type == f32 ? in(float{}) : in(double{});
}

using enum Family;
constexpr auto compare = TypeRule::compare;

constexpr std::array table{
    row<numbers>(Op::neg, "neg", arithmetic, [](auto a) { return -wrapping(a); }),
    row<numbers>(Op::abs, "abs", arithmetic, [](auto a) { return magnitude(a); }),
    row<logicals | integers>(Op::bit_not, "not", bitwise,
                             []<class T>(T a) { return wrapping(a) ^ wrapping(static_cast<T>(-1)); }),
    row<numbers>(Op::add, "add", arithmetic, [](auto a, auto b) { return wrapping(a) + wrapping(b); }),
    row<numbers>(Op::sub, "sub", arithmetic, [](auto a, auto b) { return wrapping(a) - wrapping(b); }),
    row<numbers>(Op::mul, "mul", arithmetic, [](auto a, auto b) { return wrapping(a) * wrapping(b); }),
    row<numbers>(Op::div, "div", arithmetic, [](auto a, auto b) { return quotient(a, b); }),
    row<numbers>(Op::rem, "rem", arithmetic, [](auto a, auto b) { return remainder_of(a, b); }),
    row<integers>(Op::mul_high, "mul_high", arithmetic, [](auto a, auto b) { return upper_half(a, b); }),
    row<numbers>(Op::min, "min", arithmetic, [](auto a, auto b) { return b < a || a != a ? b : a; }),
    row<numbers>(Op::max, "max", arithmetic, [](auto a, auto b) { return b > a || a != a ? b : a; }),
    row<logicals | integers>(Op::bit_and, "and", bitwise, [](auto a, auto b) { return a & b; }),
    row<logicals | integers>(Op::bit_or, "or", bitwise, [](auto a, auto b) { return a | b; }),
    row<logicals | integers>(Op::bit_xor, "xor", bitwise, [](auto a, auto b) { return a ^ b; }),
    row<integers>(Op::shl, "shl", bitwise,
                  [](auto a, auto b) { return shifts_out(b) ? 0 : wrapping(a) << b; }),
    row<integers>(Op::shr, "shr", bitwise,
                  []<class T>(T a, T b) { return static_cast<T>(shifts_out(b) ? -T{negative(a)} : a >> b); }),
    row<anything, compare>(Op::eq, "eq", comparison, [](auto a, auto b) { return a == b; }),
    row<anything, compare>(Op::ne, "ne", comparison, [](auto a, auto b) { return a != b; }),
    row<numbers, compare>(Op::lt, "lt", comparison, [](auto a, auto b) { return a < b; }),
    row<numbers, compare>(Op::le, "le", comparison, [](auto a, auto b) { return a <= b; }),
    row<integers, compare>(Op::in_range, "in_range", comparison,
                           [](auto a, auto b) { return wrapping(a) < wrapping(b); }),
    ScalarOp{Op::select, "select", selection, 3, TypeRule::select, anything,
             [](DType, DType, const Bits* x) { return x[0] != 0 ? x[1] : x[2]; }},
    ScalarOp{Op::cast, "cast", conversion, 1, TypeRule::convert, anything,
             [](DType from, DType to, const Bits* x) { return convert(x[0], from, to); }},
    ScalarOp{Op::bitcast, "bitcast", conversion, 1, TypeRule::convert, numbers, reinterpret},
    row<floats>(Op::sqrt, "sqrt", arithmetic, [](auto a) { return std::sqrt(a); }),
    row<floats>(Op::floor, "floor", rounding, [](auto a) { return std::floor(a); }),
    row<floats>(Op::ceil, "ceil", rounding, [](auto a) { return std::ceil(a); }),
    row<floats>(Op::trunc, "trunc", rounding, [](auto a) { return std::trunc(a); }),
    row<floats>(Op::round, "round", rounding, [](auto a) { return std::round(a); }),
    row<floats>(Op::rint, "rint", rounding, [](auto a) { return std::rint(a); }),
    row<floats>(Op::copysign, "copysign", arithmetic, [](auto a, auto b) { return std::copysign(a, b); }),
    ScalarOp{Op::fma, "fma", arithmetic, 3, TypeRule::same, floats, fused_multiply_add},
    row<floats>(Op::exp, "exp", math, [](Long a) { return std::exp(a); }),
    row<floats>(Op::exp2, "exp2", math, [](Long a) { return std::exp2(a); }),
    row<floats>(Op::expm1, "expm1", math, [](Long a) { return std::expm1(a); }),
    row<floats>(Op::log, "log", math, [](Long a) { return std::log(a); }),
    row<floats>(Op::log2, "log2", math, [](Long a) { return std::log2(a); }),
    row<floats>(Op::log10, "log10", math, [](Long a) { return std::log10(a); }),
    row<floats>(Op::log1p, "log1p", math, [](Long a) { return std::log1p(a); }),
    row<floats>(Op::sin, "sin", math, [](Long a) { return std::sin(a); }),
    row<floats>(Op::cos, "cos", math, [](Long a) { return std::cos(a); }),
    row<floats>(Op::tan, "tan", math, [](Long a) { return std::tan(a); }),
    row<floats>(Op::asin, "asin", math, [](Long a) { return std::asin(a); }),
    row<floats>(Op::acos, "acos", math, [](Long a) { return std::acos(a); }),
    row<floats>(Op::atan, "atan", math, [](Long a) { return std::atan(a); }),
    row<floats>(Op::sinh, "sinh", math, [](Long a) { return std::sinh(a); }),
    row<floats>(Op::cosh, "cosh", math, [](Long a) { return std::cosh(a); }),
    row<floats>(Op::tanh, "tanh", math, [](Long a) { return std::tanh(a); }),
    row<floats>(Op::asinh, "asinh", math, [](Long a) { return std::asinh(a); }),
    row<floats>(Op::acosh, "acosh", math, [](Long a) { return std::acosh(a); }),
    row<floats>(Op::atanh, "atanh", math, [](Long a) { return std::atanh(a); }),
    row<floats>(Op::cbrt, "cbrt", math, [](Long a) { return std::cbrt(a); }),
    row<floats>(Op::erf, "erf", math, [](Long a) { return std::erf(a); }),
    row<floats>(Op::erfc, "erfc", math, [](Long a) { return std::erfc(a); }),
    row<floats>(Op::tgamma, "tgamma", math, [](Long a) { return std::tgamma(a); }),
    row<floats>(Op::lgamma, "lgamma", math, [](Long a) { return log_gamma(a); }),
    row<floats>(Op::atan2, "atan2", math, [](Long a, Long b) { return std::atan2(a, b); }),
    row<floats>(Op::hypot, "hypot", math, [](Long a, Long b) { return std::hypot(a, b); }),
    row<floats>(Op::pow, "pow", math, [](Long a, Long b) { return std::pow(a, b); }),
};

struct Statement {
  Op op;
  std::string_view name;
  Family family;
};

constexpr auto statements = std::to_array<Statement>({
    {Op::constant, "constant", leaf},
    {Op::param, "param", leaf},
    {Op::index, "index", leaf},
    {Op::load, "load", access},
    {Op::store, "store", access},
    {Op::atomic, "atomic", access},
    {Op::var, "var", variable},
    {Op::read, "read", variable},
    {Op::write, "write", variable},
    {Op::local, "local", local},
    {Op::reserve, "reserve", local},
    {Op::snapshot, "snapshot", local},
    {Op::load_local, "load_local", local},
    {Op::store_local, "store_local", local},
    {Op::if_, "if", control},
    {Op::else_, "else", control},
    {Op::for_, "for", control},
    {Op::loop, "loop", control},
    {Op::block, "block", control},
    {Op::exit, "exit", control},
    {Op::end, "end", control},
    {Op::reduce, "reduce", control},
    {Op::yield, "yield", control},
    {Op::check, "check", control},
});

/// One column of both tables, indexed by `Op`.
template <class T, class Get>
constexpr std::array<T, 256> column(Get get) {
  std::array<T, 256> cells{};
  for (const ScalarOp& row : table) cells.at(static_cast<std::size_t>(row.op)) = get(row);
  for (const Statement& row : statements) cells.at(static_cast<std::size_t>(row.op)) = get(row);
  return cells;
}

constexpr auto names = column<std::string_view>([](const auto& row) { return row.name; });
constexpr auto scalar_rows = column<const ScalarOp*>([]<class Row>(const Row& row) -> const ScalarOp* {
  if constexpr (std::same_as<Row, ScalarOp>) return &row;
  return nullptr;
});

static_assert(std::ranges::none_of(std::span(names).first(table.size() + statements.size()),
                                   &std::string_view::empty),
              "every instruction needs one row");

}  // namespace

constinit const std::array<Family, 256> families = column<Family>([](const auto& row) { return row.family; });

const ScalarOp& scalar_op(Op op) {
  const ScalarOp* row = scalar_rows[static_cast<std::size_t>(op)];
  if (row == nullptr) internal_error("an instruction was taken for a scalar operation");
  return *row;
}

std::span<const ScalarOp> scalar_ops() { return table; }

std::vector<Op> math_functions() {
  std::vector<Op> functions;
  for (const ScalarOp& row : table) {
    if (row.family == math) functions.push_back(row.op);
  }
  return functions;
}

std::string_view name_of(Op op) { return names[static_cast<std::size_t>(op)]; }

Bits identity_of(Op combine, DType type) {
  return with_type(type, [combine]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    switch (combine) {
      case Op::mul: return to_bits(T{1});
      case Op::bit_and: return to_bits(static_cast<T>(-1));
      case Op::min: return to_bits(Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::max());
      case Op::max: return to_bits(Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::min());
      default: return to_bits(T{0});
    }
  });
}

}  // namespace weft::ir

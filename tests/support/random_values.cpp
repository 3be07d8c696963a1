#include "support/random_values.h"

#include <algorithm>
#include <cmath>

#include "ir/whole.h"

namespace weft::test {

using ir::Bits;
using ir::to_bits;

RandomValues::RandomValues(std::uint64_t seed, bool math_functions)
    : random_(seed), math_functions_(math_functions), edge_percent_(one_of({0, 5, 15, 50})) {
  // With few types to a program, values meet each other more often than they meet casts.
  types_ = {one_of({f32, f64}), one_of({i64, i32, f64})};
  for (auto extra = between(0, 3); extra > 0; --extra) {
    types_.push_back(static_cast<DType>(between(0, static_cast<int>(f64))));
  }
}

DType RandomValues::any_type() { return types_[between(0, std::ssize(types_) - 1)]; }

Bits RandomValues::any_bits(DType type) {
  return with_type(type, [this]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::same_as<T, bool>) {
      return to_bits(chance(50));
    } else if constexpr (std::integral<T>) {
      if (!chance(edge_percent_)) return to_bits(static_cast<T>(between(Limits::is_signed ? -9 : 0, 12)));
      return to_bits(
          one_of<T>({0, 1, static_cast<T>(-1), Limits::min(), Limits::max(), Limits::max() - 1,
                     Limits::max() / 2 + 1, 8 * sizeof(T) - 1, 8 * sizeof(T), static_cast<T>(random_())}));
    } else {
      const auto numerator = static_cast<T>(between(-40, 40));
      if (!chance(edge_percent_)) return to_bits(numerator / one_of<T>({1, 1, 2, 7, 10}));
      const T edge =
          one_of<T>({0, 1, 0.5, 2.5, std::nextafter(T{0.5}, T{0}), 128, 255.5, 0x1p23 + 1, 0x1p31, 0x1p32,
                     static_cast<T>(0x1p52 + 1), 0x1p53, 0x1p63, 0x1p64, Limits::min(), Limits::denorm_min(),
                     Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
      return to_bits(chance(50) ? edge : -edge);
    }
  });
}

ir::Value RandomValues::host_number(DType type, Bits bits) {
  if (chance(45) || program_.scalars.size() >= 40) return b_.constant(type, bits);
  ir::Param param{.type = type, .bakeable = chance(50)};
  const std::optional<std::int64_t> whole = ir::whole_value(bits, type);
  if (whole && *whole > -100000 && *whole < 100000 && chance(70)) {
    param.bounded = true;
    param.low = std::min(*whole, one_of<std::int64_t>({1, 1, 0, *whole, -(1LL << 31)}));
    param.high = *whole + one_of<std::int64_t>({0, 3, 1LL << 30, 1LL << 30, ir::max_elements});
  }
  program_.scalars.push_back(bits);
  return b_.param(param);
}

ir::Value RandomValues::value(DType type) {
  if (scope_.values.empty() || chance(15)) return host_number(type, any_bits(type));
  std::vector<Value> matching;
  for (const Value candidate : scope_.values) {
    if (b_.type_of(candidate) == type) matching.push_back(candidate);
  }
  return matching.empty() || chance(12) ? b_.cast(recent(scope_.values), type) : recent(matching);
}

ir::Value RandomValues::condition() {
  if (chance(20)) return value(boolean);
  const Op op = one_of({Op::lt, Op::lt, Op::le, Op::le, Op::ne, Op::eq});
  Value x = ir::no_value;
  Value y = ir::no_value;
  if (chance(50)) {
    const Small small = recent(scope_.smalls);
    x = small.value;
    y = chance(25) ? recent(scope_.smalls).value : host_integer(between(small.low - 1, small.high + 1));
    if (chance(20)) {
      x = b_.cast(x, f64);
      y = b_.add(b_.cast(y, f64), b_.number(f64, 0.5 * static_cast<double>(between(0, 1))));
    }
  } else {
    const DType type = any_type();
    x = value(type == boolean ? i64 : type);
    y = value(b_.type_of(x));
  }
  return chance(50) ? b_.op(op, x, y) : b_.op(op, y, x);
}

ir::Value RandomValues::keep(Value value) {
  scope_.values.push_back(value);
  return value;
}

RandomValues::Small RandomValues::keep(Small small) {
  keep(small.value);
  if (small.low > -20000 && small.high < 20000) scope_.smalls.push_back(small);
  return small;
}

ir::Value RandomValues::position_below(Value size) {
  const Value x = chance(50) ? recent(scope_.smalls).value : value(i64);
  if (chance(30)) {
    const Value zero = b_.integer(0);
    const Value last = b_.sub(size, b_.integer(1));
    return b_.op(Op::min, b_.op(Op::max, x, zero), last);
  }
  return b_.op(Op::abs, b_.op(Op::rem, x, size));
}

ir::Value RandomValues::without_nan(Value x) {
  const Value one = b_.number(b_.type_of(x), 1);
  return b_.select(b_.op(Op::eq, x, x), x, one);
}

void RandomValues::add_scalar_op() {
  const Op last = math_functions_ && chance(20) ? Op::pow : Op::fma;
  const Op op =
      chance(35) ? one_of({Op::add, Op::sub, Op::mul}) : static_cast<Op>(between(0, static_cast<int>(last)));
  const ir::ScalarOp& row = scalar_op(op);
  DType type = any_type();
  while (!row.accepts(type)) type = any_type() == f64 ? i64 : one_of({f32, f64, i32, u64});
  const Value x = value(type);
  if (op == Op::cast) {
    keep(b_.cast(x, static_cast<DType>(between(0, static_cast<int>(f64)))));
  } else if (op == Op::bitcast) {
    const DType integer = one_of({i8, i16, i32, i64, u8, u16, u32, u64});
    const DType twin = type == f32          ? u32
                       : type == f64        ? i64
                       : size_of(type) == 4 ? f32
                       : size_of(type) == 8 ? f64
                                            : integer;
    keep(b_.emit(op, is_float(type) || chance(40) ? twin : integer, {is_float(type) ? without_nan(x) : x}));
  } else if (op == Op::fma) {
    const Value y = value(type);
    keep(b_.op(op, x, y, value(type)));
  } else if (row.arity == 1) {
    keep(b_.op(op, x));
  } else {
    Value y = value(type);
    if (op == Op::copysign) y = without_nan(y);
    if (op == Op::in_range) y = b_.op(Op::max, y, b_.constant(type, 0));
    keep(op == Op::select ? b_.select(condition(), x, y) : b_.op(op, x, y));
  }
}

/// Decodes a flat index, as users do: often by a factor of its extent, and sometimes in floats.
RandomValues::Small RandomValues::divide(Small x) {
  std::int64_t n = between(1, 20);
  for (int tries = 0; tries < 12 && (n == 1 || (x.high + 1) % n != 0); ++tries) n = between(1, 20);
  const Value divisor = host_integer(n);
  const bool in_floats = x.low >= 0 && chance(40);
  const Value a = b_.cast(x.value, in_floats ? f64 : i64);
  const Value d = b_.cast(divisor, in_floats ? f64 : i64);
  const Value quotient = in_floats ? b_.op(Op::floor, b_.div(a, d)) : b_.div(a, d);
  const Value remainder = chance(50) ? b_.op(Op::rem, a, d) : b_.sub(a, b_.mul(quotient, d));
  keep(Small{b_.cast(quotient, i64), x.low / n, x.high / n});
  return {b_.cast(remainder, i64), x.low < 0 ? 1 - n : 0, n - 1};
}

RandomValues::Small RandomValues::combine_smalls(Small x, Small y) {
  const Op op = one_of({Op::add, Op::add, Op::sub, Op::sub, Op::mul, Op::min, Op::max});
  const auto apply = [op](std::int64_t p, std::int64_t q) {
    return ir::from_bits<std::int64_t>(ir::evaluate(op, i64, i64, std::array{to_bits(p), to_bits(q)}));
  };
  const auto [low, high] =
      std::minmax({apply(x.low, y.low), apply(x.low, y.high), apply(x.high, y.low), apply(x.high, y.high)});
  return {b_.op(op, x.value, y.value), low, high};
}

void RandomValues::add_small() {
  const Small x = recent(scope_.smalls);
  const std::int64_t n = between(-3, 9);
  switch (between(0, 4)) {
    case 0: keep(divide(chance(50) ? scope_.smalls.back() : scope_.smalls.front())); break;
    case 1: keep(combine_smalls(x, {host_integer(n), n, n})); break;
    case 2: keep(combine_smalls(x, recent(scope_.smalls))); break;
    case 3: keep(divide(x)); break;
    default: keep(Small{position_below(host_integer(n + 4)), 0, n + 3});
  }
}

/// Index arithmetic in floats, as MATLAB does it. It makes -0 often.
void RandomValues::add_whole() {
  const DType type = chance(85) ? f64 : f32;
  const auto operand = [&] {
    if (!scope_.wholes.empty() && chance(55)) return b_.cast(recent(scope_.wholes), type);
    if (chance(60)) return b_.cast(recent(scope_.smalls).value, type);
    const std::int64_t scale = chance(90) ? 1 : 1LL << between(20, 52);
    return host_number(type, ir::convert(to_bits(scale * between(-4, 6)), i64, type));
  };
  const Op op = one_of({Op::add, Op::add, Op::sub, Op::sub, Op::mul, Op::mul, Op::div, Op::div, Op::rem,
                        Op::min, Op::max, Op::neg, Op::abs, Op::round, Op::select});
  const Value x = operand();
  const Value y = scalar_op(op).arity > 1 ? operand() : ir::no_value;
  Value result = op == Op::select ? b_.select(condition(), x, y) : b_.op(op, x, y);
  if (op == Op::div) result = b_.op(one_of({Op::floor, Op::floor, Op::ceil, Op::trunc}), result);
  scope_.wholes.push_back(keep(result));
  if (chance(30)) keep(b_.cast(result, one_of({i64, i64, i32, u8, boolean})));
}

std::uint32_t RandomValues::new_buffer(DType type, bool written) {
  buffer_sizes_.push_back(0);
  return b_.buffer(type, written);
}

void RandomValues::load_at(Value index, std::int64_t size) {
  const DType type = any_type();
  if (!inputs_.contains(type)) inputs_[type] = new_buffer(type, false);
  std::int64_t& buffer_size = buffer_sizes_[inputs_[type]];
  buffer_size = std::max(buffer_size, size);
  keep(b_.load(inputs_[type], index));
}

void RandomValues::add_load() {
  if (chance(20)) {
    const std::int64_t size = between(1, 70);
    load_at(position_below(host_integer(size)), size);
    return;
  }
  // A sum of multiples of smalls, moved so that its least value is 0.
  Small sum{b_.integer(0), 0, 0};
  for (auto terms = between(1, 3); terms > 0; --terms) {
    const Small x = terms == 1 && chance(60) ? scope_.smalls.front() : recent(scope_.smalls);
    const auto scale = one_of<std::int64_t>({1, 1, 1, -1, 2, 3, 7, 16});
    const auto [low, high] = std::minmax({scale * x.low, scale * x.high});
    if (sum.high - sum.low + high - low > 20000) continue;
    sum = {b_.add(sum.value, b_.mul(x.value, host_integer(scale))), sum.low + low, sum.high + high};
  }
  const std::int64_t offset = one_of({0, 0, 1, 5}) - sum.low;
  load_at(b_.add(sum.value, host_integer(offset)), sum.high + offset + 1);
}

}  // namespace weft::test

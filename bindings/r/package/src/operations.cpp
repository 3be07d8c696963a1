// Operations on arrays. The R code has checked sizes, and looks after attributes.
#include "operations.h"

#include <cmath>
#include <limits>

#include "weft/weft.h"

namespace weft::r {
namespace {

using frontend::fixed;

Array floating(const Value& value) {
  return value.type() <= Type::integer ? coerce(value.array, Type::real) : value.array;
}

std::vector<Array> extents_from(SEXP list) {
  std::vector<Array> extents;
  for (const Value& extent : Arguments(list).values()) extents.push_back(cast(flatten(extent.array), i64));
  return extents;
}

/// From positions in `among` that count from 0.
Value position_value(const Array& positions, const Array& among) {
  const bool is_long = known_length(among).value_or(0) > std::numeric_limits<int>::max();
  Value value = cast(positions + fixed(1, i64), is_long ? f64 : i32);
  value.whole = true;
  return value;
}

/// R's NA wins over NaN, and both over any number.
Array extreme(bool largest, const Array& a) {
  const Array level = max(cast(isnan(a), i32) + cast(is_na_proper(a), i32));
  const Array missing = select(level == fixed(2, i32), na_of(a.dtype()), fixed(std::nan(""), a.dtype()));
  return select(level == fixed(0, i32), largest ? max(a) : min(a), missing);
}

Array reduction(const std::string& name, const Value& value) {
  const Array& a = value.array;
  if (name == "any" || name == "all") {
    const Array decided = any_of(name == "any" ? is_true(a) : is_false(a));
    const Array truth = name == "any" ? decided : !decided;
    return a.dtype() == boolean ? truth : unless_missing(!decided && any_of(is_na(a)), truth);
  }
  if (name == "sum") return sum(floating(value));
  if (name == "sd") return stdev(a);
  if (name == "prod") return prod(floating(value));
  if (value.type() == Type::complex) throw Error(Code::type_mismatch, "complex numbers have no order");
  if (name == "which.max") return position_value(argmax(floating(value)), a).array;
  if (name == "which.min") return position_value(argmin(floating(value)), a).array;
  if (value.type() > Type::integer) return extreme(name == "max", a);
  // NA is the lowest integer, so it is also the minimum. Negation keeps it, and reverses the rest.
  const Array integers = coerce(a, Type::integer);
  return name == "max" ? -min(-integers) : min(integers);
}

Array running(const std::string& name, const Array& a) {
  if (name == "cumsum") return cumsum(a);
  if (name == "cumprod") return cumprod(a);
  return name == "cummax" ? cummax(a) : cummin(a);
}

/// Sorting doubles puts NA last, but R does so in both directions.
Array order_of(const Value& value, bool decreasing) {
  if (value.type() == Type::complex) throw Error(Code::type_mismatch, "complex numbers have no order");
  const Array keys = flatten(floating(value));
  return argsort(reshape(decreasing ? -keys : keys, {numel(keys)}));
}

/// `from:to`, in a kernel.
Value sequence(const Value& from, const Value& to) {
  const auto bound = [](const Value& value) {
    const Array number = reshape(coerce(value.array, Type::real), {});
    frontend::require(abs(number) < fixed(0x1p31, f64), {number}, Code::invalid_argument, [](auto given) {
      return "a bound of ':' is " + spell(given[0]) + ", but must be within the range of integers";
    });
    return value.formula.value_or(number);
  };
  const Array first = bound(from);
  const Array last = bound(to);
  const std::optional<std::int64_t> known = frontend::known_distance(last, first);
  const Array distance = known ? Array(*known) : last - first;
  const Array reach = known || (from.is_whole() && to.is_whole()) ? abs(distance) : abs(distance) + 1e-10;
  const frontend::Span span{
      cast(first, i64), cast(reach, i64) + fixed(1, i64),
      known ? fixed(*known < 0 ? -1 : 1, i64) : select(last < first, fixed(-1, i64), fixed(1, i64))};
  const Array offsets = iota(span.count) * span.step;
  Value value = from.is_whole() ? cast(span.first + offsets, i32) : first + offsets;
  value.span.emplace(span);
  return value;
}

SEXP extents_to_r(const Array& a) {
  Values values;
  for (const Array& extent : extents_of(a)) values.emplace_back(cast(extent, i32));
  return to_r(values);
}

SEXP concatenation(const Arguments& x) {
  const Values parts = x.values(1);
  const Type type = common_type(parts);
  std::vector<Operand> arrays;
  for (const Value& part : parts) arrays.emplace_back(stored_as(part.array, type));
  return to_r(concatenate(arrays, x.integer(0)));
}

/// One array, or a list of them.
SEXP matrix_operation(const Arguments& x) {
  const std::string name = x.text(0);
  const Values values = x.values(1);
  const Type type = common_type(values);
  const auto operand = [&](std::size_t k) {
    return coerce(values[k].array, type <= Type::integer ? Type::real : type);
  };
  const Array a = operand(0);
  if (name == "product") return to_r(matmul(a, operand(1)));
  if (name == "solve") return to_r(values.size() == 1 ? inv(a) : solve(a, operand(1)));
  if (name == "det") return to_r(det(a));
  if (name == "cholesky") return to_r(cholesky(a));
  if (name == "svdvals") return to_r(svdvals(a));
  if (name == "eigvalsh") return to_r(eigvalsh(a));
  if (name == "eigh") {
    const EigResult result = eigh(a);
    return to_r(Values{result.values, result.vectors});
  }
  const SvdResult result = svd(a, name == "svd" ? Factors::reduced : Factors::complete);
  return to_r(Values{result.s, result.u, conj(transpose(result.vh))});
}

Axes axes_from(SEXP numbers) {
  Axes axes(static_cast<std::size_t>(Rf_length(numbers)));
  call_r([&] {
    for (int k = 0; k < Rf_length(numbers); ++k) axes[k] = INTEGER_ELT(numbers, k) - 1;
    return numbers;
  });
  return axes;
}

frontend::Wording bounds_wording(const std::string& text, const std::string& limit) {
  return [middle = " is out of bounds" + text + ": " + limit + " is "](std::span<const double> found) {
    const double position = found[0] + 1;
    const bool is_missing = position == std::numeric_limits<int>::min();
    return "subscript " + spell(is_missing ? std::nan("") : position) + middle + spell(found[1]);
  };
}

/// For C++, which knows no NA.
Array exported(const Value& value) {
  if (value.type() <= Type::integer) {
    frontend::require(!is_na(value.array), {}, Code::invalid_argument, [](auto) {
      return "C++ would take this NA for a number; remove it, or convert the array to double";
    });
  }
  return value.type() == Type::logical ? cast(value.array, boolean) : value.array;
}

Array imported(const Array& a) {
  switch (a.dtype()) {
    case i8:
    case i16:
    case u8:
    case u16: return cast(a, i32);
    case i64:
    case u64:
      frontend::require(
          a <= std::int64_t{1} << 53 && a >= -(std::int64_t{1} << 53), {}, Code::type_mismatch,
          [](auto) { return "R has no type for a 64-bit integer beyond 2^53; cast it in C++"; });
      [[fallthrough]];
    case u32: return cast(a, f64);
    case c64: return cast(a, c128);
    default: return a;
  }
}

}  // namespace

std::vector<frontend::Choice> choices_from(SEXP subscripts, const std::string& text) {
  const Arguments list(subscripts);
  std::vector<frontend::Choice> choices(static_cast<std::size_t>(list.size()));
  for (int axis = 0; axis < list.size(); ++axis) {
    if (list[axis] == R_NilValue) continue;
    frontend::Choice& choice = choices[static_cast<std::size_t>(axis)];
    const Value positions = list.value(axis);
    const Array one = fixed(1, i64);
    if (const auto& span = positions.span; span && known_length(positions.array) != 1) {
      choice.span.emplace(span->first - one, span->count, span->step);
    } else {
      choice.list.emplace(cast(flatten(positions.array), i64) - one);
    }
    choice.outside =
        bounds_wording(text, list.size() == 1 ? "the length" : "dimension " + std::to_string(axis + 1));
  }
  return choices;
}

const Operations& array_operations() {
  using X = const Arguments&;
  static const Operations operations{
      {"make",
       [](X x) {
         const Device device = Device::current();
         watch(device);
         return to_r(from_r(x[0], type_named(x.text(1))).to(device));
       }},
      {"move",
       [](X x) {
         const Device device(x.text(1));
         watch(device);
         return to_r(x.array(0).to(device));
       }},
      {"gather", [](X x) { return gather(x[0]); }},
      {"label", [](X x) { return to_r(x.value(0), x[1]); }},
      {"type", [](X x) { return to_r_text({name_of(type_of(x[0]))}); }},
      {"common_type", [](X x) { return to_r_text({name_of(common_type(x.values()))}); }},
      {"device", [](X x) { return to_r_text({x.array(0).device().id()}); }},
      {"is_symbolic", [](X x) { return to_r_number(frontend::is_symbolic(x.array(0))); }},
      {"extents", [](X x) { return extents_to_r(x.array(0)); }},
      {"coerce", [](X x) { return to_r(coerce(x.array(0), type_named(x.text(1)))); }},
      {"flatten", [](X x) { return to_r(flatten(x.array(0))); }},
      {"recycle", [](X x) { return to_r(recycle(x.array(0), extents_from(x[1]))); }},
      {"permute", [](X x) { return to_r(permute(x.array(0), axes_from(x[1]))); }},
      {"join", concatenation},

      {"unary", [](X x) { return to_r(apply_unary(x.text(0), x.value(1)), x[2]); }},
      {"binary",
       [](X x) {
         const Values operands = conform({x.value(1), x.value(2)});
         return to_r(apply_binary(x.text(0), operands[0], operands[1]), x[3]);
       }},
      {"select",
       [](X x) {
         const Values operands = conform(x.values());
         const Type type = common_type({operands[1], operands[2]});
         const Array& test = operands[0].array;
         const Array taken =
             select(test, stored_as(operands[1].array, type), stored_as(operands[2].array, type));
         return to_r(test.dtype() == boolean ? taken : select(is_na(test), na_of(taken.dtype()), taken));
       }},

      {"reduce", [](X x) { return to_r(reduction(x.text(0), x.value(1))); }},
      {"sum_axes", [](X x) { return to_r(sum(floating(x.value(0)), axes_from(x[1]))); }},
      {"running",
       [](X x) {
         const Array a = floating(x.value(1));
         return to_r(running(x.text(0), reshape(a, {numel(a)})));
       }},
      {"sort",
       [](X x) {
         const Array a = x.array(0);
         return to_r(
             sort(reshape(a, {numel(a)}), 0, x.integer(1) != 0 ? Order::descending : Order::ascending));
       }},
      {"order",
       [](X x) { return to_r(position_value(order_of(x.value(0), x.integer(1) != 0), x.array(0))); }},
      {"which", [](X x) { return to_r(position_value(find(is_true(x.array(0))), x.array(0))); }},
      {"matrix", matrix_operation},
      {"fft", [](X x) { return to_r(fft(coerce(x.array(0), Type::complex), axes_from(x[1]))); }},

      {"sequence", [](X x) { return to_r(sequence(x.value(0), x.value(1))); }},
      {"seq_len",
       [](X x) {
         const Array count = cast(reshape(x.array(0), {}), i64);
         Value value = position_value(iota(count), count);
         value.span.emplace(fixed(1, i64), count, fixed(1, i64));
         return to_r(value);
       }},
      {"take", [](X x) { return to_r(frontend::chosen(x.array(0), choices_from(x[1], x.text(2)))); }},
      {"compress",
       [](X x) {
         const Array a = x.array(0);
         const Array mask = x.array(1);
         return to_r(reshape(a, {numel(a)})(reshape(is_true(mask), {numel(mask)})));
       }},
      {"put",
       [](X x) {
         const Values values{x.value(0), x.value(3)};
         const Type type = common_type(values);
         return to_r(frontend::replaced(stored_as(values[0].array, type), choices_from(x[1], x.text(2)),
                                        stored_as(values[1].array, type)));
       }},

      {"export", [](X x) { return own(exported(x.value(0)), "weft::Array"); }},
      {"import",
       [](X x) {
         const Array& a = owned<Array>(x[0]);
         watch(a.device());
         return to_r(imported(a));
       }},
  };
  return operations;
}

}  // namespace weft::r

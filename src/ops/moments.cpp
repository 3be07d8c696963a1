#include "ops/moments.h"

#include <limits>

#include "array/fusion.h"
#include "ops/generate.h"
#include "ops/rearrange.h"
#include "ops/sort.h"
#include "weft/control.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;

constexpr double infinite = std::numeric_limits<double>::infinity();
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// The largest of numbers that are not negative: 0 of none, and NaN if any is.
Array peak(const Array& sizes, const Folding& folding) {
  const auto settle = [](const Term& x, const Term& has_nan) {
    return select(has_nan, undefined, maximum(x, 0));
  };
  return map_terms(sizes.dtype(), arithmetic_work, settle, fold(Op::max, sizes, folding),
                   fold(Op::bit_or, isnan(sizes), folding));
}

}  // namespace

Array squared_magnitude(const Array& a) {
  return map_terms(part_type(a.dtype()), arithmetic_work, [](const Term& x) { return x.norm(); }, a);
}

Array variance(const Array& a, const Folding& folding, bool of_population) {
  const Array values(for_reuse(a.node()));
  const auto per = [type = part_type(a.dtype())](const Array& total, const Extent& count) {
    return total / convert(count.array(), type);
  };
  const Extent n = folding.count;
  const Extent one = Extent::fixed(1);
  const Array squares =
      fold(Op::add, squared_magnitude(values - per(fold(Op::add, values, folding), n)), folding);
  return per(squares, of_population ? n : larger(n - one, smaller(n, one)));
}

Array median_along(const Array& a, std::size_t axis) {
  const auto [low, high] = middle_values(a, axis);
  const auto midpoint = [](const Term& x, const Term& y, const Term& has_nan) {
    const Term mean = (x + y) / 2;
    const Term safe = select(abs(mean) == infinite, x / 2 + y / 2, mean);
    return select(has_nan, undefined, select(x == y, x, safe));
  };
  return map_terms(a.dtype(), arithmetic_work, midpoint, low, high,
                   fold(Op::bit_or, isnan(a), Folding(extents_of(a), axis)));
}

Array p_norm(const Array& a, const Folding& folding, double p) {
  const DType type = part_type(a.dtype());
  if (p == 0) return convert(fold(Op::add, convert(convert(a, boolean), i64), folding), type);
  if (p == 1) return fold(Op::add, abs(a), folding);
  if (p == infinite) return peak(abs(a), folding);

  const auto unscaled = [&](const Array& x) {
    return p == 2 ? sqrt(fold(Op::add, squared_magnitude(x), folding))
                  : pow(fold(Op::add, pow(abs(x), p), folding), 1 / p);
  };
  const auto scaled = [&] {
    const auto usable = [](const Term& x) { return select(x > 0 && x < infinite, x, 1); };
    const Array scale = map_terms(type, arithmetic_work, usable, peak(abs(a), folding));
    return scale * unscaled(abs(a) / scale);
  };
  if (p != 2) return scaled();
  // Squares seldom overflow or vanish, so one pass usually does.
  Var length = eval(unscaled(a));
  const double least = type == f32 ? 1e-15 : 1e-140;
  const auto is_sound = [least](const Term& x) { return x > least && x < infinite; };
  const Array sound = map_terms(boolean, arithmetic_work, is_sound, Array(length));
  const Array all_sound =
      is_single(folding.result) ? sound : fold(Op::bit_and, sound, Folding(folding.result));
  when(!all_sound, [&] { length = select(sound, length, scaled()); });
  return length;
}

}  // namespace weft::detail

#include "ops/moments.h"

#include <cmath>
#include <limits>

#include "array/fusion.h"
#include "ops/generate.h"
#include "ops/rearrange.h"
#include "ops/sort.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;

Array squared_magnitude(const Array& a) {
  return map_terms(part_type(a.dtype()), arithmetic_work, [](const Term& x) { return x.norm(); }, a);
}

}  // namespace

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
  std::vector<bool> folded(axis + 1);
  folded[axis] = true;
  const auto midpoint = [](const Term& x, const Term& y, const Term& has_nan) {
    const Term mean = (x + y) / 2;
    const Term safe = select(abs(mean) == std::numeric_limits<double>::infinity(), x / 2 + y / 2, mean);
    return select(has_nan, std::numeric_limits<double>::quiet_NaN(), select(x == y, x, safe));
  };
  return map_terms(a.dtype(), arithmetic_work, midpoint, low, high,
                   fold(Op::bit_or, isnan(a), {extents_of(a), folded}));
}

Array p_norm(const Array& a, const Folding& folding, double p) {
  const DType type = part_type(a.dtype());
  if (p == 0) return convert(fold(Op::add, convert(convert(a, boolean), i64), folding), type);
  if (p == 1) return fold(Op::add, abs(a), folding);
  const Array values(for_reuse(a.node()));
  const Array largest = maximum(fold(Op::max, abs(values), folding), constant(0, type));
  if (std::isinf(p)) {
    const Array not_a_number = constant(std::numeric_limits<double>::quiet_NaN(), type);
    return select(fold(Op::bit_or, isnan(values), folding), not_a_number, largest);
  }
  // Squares in the usual range need no scaling, which keeps results such as |(3, 4)| exact.
  const double limit = p != 2 ? 1 : type == f32 ? 0x1p40 : 0x1p400;
  const auto choose_scale = [limit](const Term& x) {
    const Term usual = x >= 1 / limit && x <= limit;
    return select(usual || x == 0 || x == std::numeric_limits<double>::infinity(), 1, x);
  };
  const Array scale(for_reuse(map_terms(type, arithmetic_work, choose_scale, largest).node()));
  if (p == 2) return scale * sqrt(fold(Op::add, squared_magnitude(values / scale), folding));
  return scale * pow(fold(Op::add, pow(abs(values) / scale, p), folding), 1 / p);
}

}  // namespace weft::detail

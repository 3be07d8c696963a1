#include "linalg/pages.h"

#include "array/evaluate.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/linear_algebra.h"
#include "ops/rearrange.h"
#include "ops/sizes.h"
#include "weft/arrayfun.h"
#include "weft/elementwise.h"

namespace weft::linalg {

using namespace detail;

Extents with_page(Extents shape, const Extent& rows, const Extent& columns) {
  shape[0] = rows;
  shape[1] = columns;
  return shape;
}

Array stacked(const Array& a, const Extents& grid) {
  const Extents page{length_of(a, 0), length_of(a, 1)};
  if (same(count_of(a), count_of(page))) return with_shape(a, {page[0], page[1], Extent::fixed(1)});
  const Array all_pages = expand(a, with_page(grid, page[0], page[1]));
  return Array(stage(with_shape(all_pages, {page[0], page[1], count_of(grid)}).node()));
}

Array page_of(const Array& pages, const Extent& k) {
  const Array page = length_of(pages, 2).is(1) ? pages : slice(pages, 2, k, Extent::fixed(1));
  return with_shape(page, {length_of(pages, 0), length_of(pages, 1)});
}

std::optional<Array> solve_small_pages(const Array& a, const Array& b, const Extents& grid) {
  constexpr std::int64_t largest_order = 16;
  const std::int64_t n = a.extent(0);
  if (n < 2 || n > largest_order || a.extent(1) != n || b.extent(0) != n || b.extent(1) > largest_order)
    return {};
  const Array left = stacked(a, grid);
  const Array right = stacked(b, grid);
  const auto solve_page = [&](const Array& k) {
    const Solution solution = detail::solve(page_of(left, Extent(k)), page_of(right, Extent(k)));
    return std::pair(solution.x, solution.rcond);
  };
  const auto [x, ratios] = weft::arrayfun(solve_page, positions(count_of(grid)));
  if (!fold_all(ir::Op::bit_and, ratios > 1000 * epsilon_of(a.dtype())).item<bool>()) return {};
  return with_shape(x, with_page(grid, n, b.extent(1)));
}

}  // namespace weft::linalg

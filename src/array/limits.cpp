#include "array/limits.h"

#include <algorithm>
#include <limits>

#include "analysis/ranges.h"
#include "array/trace.h"

namespace weft::detail {
namespace {

using analysis::Range;
using ir::Op;
using ir::Value;

/// Bounds on a number in this call. Where they rule out overflow, the guards below are left out. That matters
/// because a guard hides from the passes how a loop's counter relates to its bounds.
Range range_of(const Extent& number) {
  if (number.is_known()) return {number.known(), number.known()};
  check_in_scope(number.region());
  const Trace& trace = *Trace::current();
  return analysis::range_in_launch(trace.kernel, number.value(),
                                   [&](auto param) { return trace.argument(param); });
}

bool is_among(const Extents& shape, Extents others) {
  return std::ranges::all_of(shape, [&](const Extent& extent) {
    const auto found = std::ranges::find_if(others, [&](const Extent& other) { return same(extent, other); });
    if (found == others.end()) return extent.is(1);
    others.erase(found);
    return true;
  });
}

}  // namespace

void check_count(const Extents& shape) {
  check_limits(shape);
  constexpr auto limit = static_cast<double>(ir::max_elements);
  double most = 1;
  for (const Extent& extent : shape) most *= std::max(static_cast<double>(range_of(extent).high), 1.0);
  if (most <= limit) return;

  // The exact product could wrap, and not every device has doubles.
  Trace& trace = Trace::active();
  const Value one = trace.number(f32, 1);
  Value count = one;
  for (const Extent& extent : shape) {
    if (!extent.is(1))
      count = trace.mul(count, trace.op(Op::max, trace.cast(trace.size_of(extent), f32), one));
  }
  trace.check(trace.op(Op::le, count, trace.number(f32, limit)), {},
              complaint(Code::out_of_memory, "the shape is too large: an array has at most 2^48 elements"));
}

void check_growth(const Extents& shape, std::span<const NodePtr> sources) {
  const auto covers = [&](const NodePtr& source) { return is_among(shape, source->shape); };
  if (!is_known(shape) && std::ranges::any_of(sources, covers)) return;
  check_count(shape);
}

Extent saturated_distance(const Extent& first, const Extent& last) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  const Range from = range_of(first);
  const Range to = range_of(last);
  const __int128_t low = __int128_t{to.low} - from.high;
  const __int128_t high = __int128_t{to.high} - from.low;
  if (low >= -most && high <= most) return last - first;
  if (first.is_known() && last.is_known()) return low < 0 ? -most : most;

  Trace& trace = Trace::active();
  const Value start = trace.number_of(first);
  const Value stop = trace.number_of(last);
  const Value falling = trace.op(Op::lt, stop, start);
  const Value distance = trace.sub(stop, start);
  const Value exact = trace.op(Op::eq, falling, trace.op(Op::lt, distance, trace.integer(0)));
  const Value limit = trace.select(falling, trace.integer(-most), trace.integer(most));
  return Extent::traced(trace.select(exact, trace.op(Op::max, distance, trace.integer(-most)), limit));
}

}  // namespace weft::detail

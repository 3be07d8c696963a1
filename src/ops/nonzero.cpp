// Listing the positions that a mask selects.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "array/bounds.h"
#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/map.h"
#include "array/trace.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/pick.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// Emits a loop that calls `keep(rank, position)` for each selected position from `first` on, with ranks
/// counted up from `rank`. Returns the next rank.
Value scan_mask(Lowering& out, const NodePtr& mask, Value first, Value count, Value rank,
                const std::function<void(Value, Value)>& keep) {
  const Value next = out.var(rank);
  const Value position = out.add(first, out.begin_for(count));
  const Value selected = out.element(mask, position).re;
  const Value own = out.read(next);
  out.begin_if(selected);
  keep(own, position);
  out.end();
  out.write(next, out.add(own, out.cast(selected, i64)));
  out.end();
  return out.read(next);
}

Array in_kernel(const NodePtr& mask) {
  constexpr std::int64_t worth_reserving = 256;
  const Extent count = count_of(mask->shape);
  const bool grows = !count.is_known() || count.known() > worth_reserving;
  Trace& trace = Trace::active();
  const Value zero = trace.integer(0);
  const Value size = trace.size_of(count);
  const Storage list = trace.make_local(i64, grows ? zero : size);
  const Value found = scan_mask(trace, mask, zero, size, zero, [&](Value rank, Value position) {
    if (grows) trace.make_room(list, trace.add(rank, trace.integer(1)));
    trace.put(list, rank, {position});
  });
  return local_array(list, {Extent::traced(found)});
}

/// Counts each chunk, sums the counts on the host, which needs the total anyway, and lists each chunk.
Array on_device(const NodePtr& mask) {
  constexpr std::int64_t chunk = 1000;  // Not a power of two, so that lanes do not share cache sets.
  runtime::Context& device = common_device({&mask, 1});
  const std::int64_t count = count_of(mask->shape).known();
  const std::int64_t chunks = (count + chunk - 1) / chunk;
  evaluate(mask);

  const runtime::BufferPtr ranks = allocate(device, i64, {chunks});
  const auto run_pass = [&](const runtime::BufferPtr& list) {
    Lowering out(device);
    const Value k = out.axis(out.runtime_size(chunks));
    const Value first = out.mul(k, out.integer(chunk));
    const Value left = out.sub(out.runtime_size(count), first);
    const Value size = out.op(Op::min, left, out.integer(chunk));
    const Storage counts = out.bind(ranks, i64, !list);
    if (list) {
      const Storage result = out.bind(list, i64, true);
      scan_mask(out, mask, first, size, out.get(counts, k).re,
                [&](Value rank, Value position) { out.put(result, rank, {position}); });
    } else {
      out.put(counts, k, {scan_mask(out, mask, first, size, out.integer(0), [](Value, Value) {})});
    }
    out.run();
  };

  run_pass(nullptr);
  std::vector<std::int64_t> starts(static_cast<std::size_t>(chunks) + 1);
  ranks->download(starts.data(), 0, ranks->bytes());
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::int64_t{0});
  ranks->upload(0, starts.data(), ranks->bytes());
  const runtime::BufferPtr list = allocate(device, i64, {starts.back()});
  if (starts.back() > 0) run_pass(list);
  return make_stored(i64, {starts.back()}, list);
}

/// The positions of the bits that are set in a byte.
struct SetBits {
  std::array<std::int64_t, 8> positions{};
  std::int64_t count = 0;
};
constexpr std::array<SetBits, 256> set_bits = [] {
  std::array<SetBits, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (std::int64_t bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) table[byte].positions[table[byte].count++] = bit;
    }
  }
  return table;
}();

/// Eight elements of a mask, as bytes of 0 or 1. Foreign memory may hold any byte for true.
std::uint64_t eight_flags(const std::uint8_t* mask) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  std::uint64_t word = 0;
  std::memcpy(&word, mask, sizeof word);
  return ((((word & low_bits) + low_bits) | word) & ~low_bits) >> 7U;
}

/// For a mask in the host's memory. A kernel's lanes would each store at a place of their own, one at a time.
/// Here a table lists eight elements at once, with no branch on their values.
Array on_host(runtime::Context& device, const std::uint8_t* mask, std::int64_t count) {
  constexpr std::int64_t group = 64;
  const auto count_group = [&](std::int64_t first) -> std::int64_t {
    if (first + group > count) return count - first - std::count(mask + first, mask + count, 0);
    // Most groups of a sparse mask are empty.
    std::array<std::uint64_t, group / 8> words{};
    std::memcpy(words.data(), mask + first, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3] | words[4] | words[5] | words[6] | words[7]) == 0)
      return 0;
    std::uint64_t sums = 0;
#pragma GCC unroll 8
    for (std::int64_t k = 0; k < group; k += 8) sums += eight_flags(mask + first + k);
    return static_cast<std::int64_t>(sums * 0x0101010101010101 >> 56U);
  };
  std::int64_t total = 0;
  for (std::int64_t first = 0; first < count; first += group) total += count_group(first);

  const runtime::BufferPtr buffer = allocate(device, i64, {total});
  auto* next = static_cast<std::int64_t*>(buffer->memory());
  const std::int64_t* const end = next + total;
  for (std::int64_t first = 0; next < end && first < count; first += group) {
    if (count_group(first) == 0) continue;
    // The table writes beyond the positions that it finds, so the last few are listed one by one.
    if (end - next < group) {
      for (std::int64_t k = first; next < end && k < std::min(first + group, count); ++k) {
        *next = k;
        next += mask[k] != 0 ? 1 : 0;
      }
      continue;
    }
    for (std::int64_t k = first; k < first + group; k += 8) {
      // The product gathers the eight flags in its top byte.
      const SetBits& found = set_bits[eight_flags(mask + k) * 0x0102040810204080 >> 56U];
      std::array<std::int64_t, 8> positions = found.positions;
#pragma GCC unroll 8
      for (std::int64_t& position : positions) position += k;
      std::memcpy(next, positions.data(), sizeof positions);
      next += found.count;
    }
  }
  return make_stored(i64, {total}, buffer);
}

}  // namespace

Array nonzero_positions(const Array& mask) {
  const NodePtr node = convert(mask, boolean).node();
  check_in_scope(node->region);
  if (node->region != 0) return in_kernel(node);
  const DeviceScope scope{Device(common_device({&node, 1}))};
  const Untraced untraced;
  const std::int64_t count = count_of(node->shape).known();
  const runtime::BufferPtr flags = evaluate(node);
  Array list = is_offloaded(flags->context())
                   ? on_device(node)
                   : on_host(flags->context(), static_cast<const std::uint8_t*>(flags->memory()), count);
  set_bounds(*list.node(), Bounds{0, std::max<std::int64_t>(count - 1, 0), true});
  return list;
}

Array outermost_nonzero(const Array& mask, bool last) {
  const Extent count = count_of(mask);
  const Array none = last ? constant(-1, i64) : count.array();
  return fold_all(last ? Op::max : Op::min, select(laid_along(mask, 0), positions(count), none));
}

}  // namespace weft::detail

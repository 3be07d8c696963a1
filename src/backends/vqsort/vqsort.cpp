// The `vqsort` plug-in: Highway's sort on every thread, a line each, or for a long line a range of values
// each.
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "backends/threads/threads.h"
#include "runtime/library.h"

namespace weft::cpu {
namespace {

/// Below this many keys, threads cost more than they save.
constexpr std::size_t keys_per_thread = 1 << 15;

// What vqsort sorts. It is not stable, so a key whose position matters carries it in its lower bits.

template <class K>
struct Bare {
  using Key = K;
  using Item = K;
  static constexpr bool has_position = false;
  static Item pack(Key key, std::size_t /*position*/) { return key; }
};

struct Narrow {
  using Key = std::uint32_t;
  using Item = std::uint64_t;
  static constexpr bool has_position = true;
  static Item pack(Key key, std::size_t position) { return Item{key} << 32U | position; }
  static std::int64_t position(Item item) { return static_cast<std::uint32_t>(item); }
};

template <class K>
struct Wide {
  using Key = K;
  using Item = hwy::uint128_t;
  static constexpr bool has_position = true;
  static Item pack(Key key, std::size_t position) { return {position, key}; }
  static std::int64_t position(const Item& item) { return static_cast<std::int64_t>(item.lo); }
};

void for_each_task(int threads, std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < count; k = next++) task(k);
  };
  threads > 1 ? run_on_threads(threads, work) : work();
}

template <class Form>
struct SortedLine {
  using Key = typename Form::Key;
  using Item = typename Form::Item;

  Key* keys;
  std::int64_t* positions;
  Item* items;
  std::size_t length;

  /// Sorts these items, and writes them to the results.
  void finish(std::size_t first, std::size_t last) const {
    thread_local const hwy::Sorter sorter;
    sorter(items + first, last - first, hwy::SortAscending());
    if constexpr (Form::has_position) {
      std::transform(items + first, items + last, positions + first, Form::position);
    } else if (items != keys) {
      std::copy(items + first, items + last, keys + first);
    }
  }

  void sort_alone() const {
    if constexpr (Form::has_position) {
      for (std::size_t k = 0; k < length; ++k) items[k] = Form::pack(keys[k], k);
    }
    finish(0, length);
  }

  /// A sample sort: deals the keys into buckets between sampled splitters, then sorts each bucket.
  void sort_together(int threads) const {
    const auto pieces = static_cast<std::size_t>(threads);
    const std::size_t buckets = std::bit_ceil(pieces) * (std::has_single_bit(pieces) ? 1 : 4);
    constexpr std::size_t samples_per_bucket = 1024;
    std::vector<Key> samples(buckets * samples_per_bucket);
    std::mt19937_64 random;
    for (Key& sample : samples) sample = keys[random() % length];
    std::ranges::sort(samples);
    const auto bucket_of = [splitters = samples.data(), buckets](Key key) {
      std::size_t bucket = 0;
      for (std::size_t step = buckets / 2; step > 0; step /= 2) {
        bucket += key >= splitters[(bucket + step) * samples_per_bucket] ? step : 0;
      }
      return bucket;
    };

    // Each piece of the line has its own stretch of each bucket.
    std::vector<std::size_t> starts(buckets * pieces + 1);
    const auto deal = [&](auto place) {
      for_each_task(threads, pieces, [&](std::size_t piece) {
        constexpr std::size_t apart = 16;  // Keeps the threads' cursors on different cache lines.
        std::vector<std::size_t> cursors(buckets + apart);
        for (std::size_t b = 0; b < buckets; ++b) cursors[b] = starts[b * pieces + piece];
        const std::size_t last = length * (piece + 1) / pieces;
        for (std::size_t k = length * piece / pieces; k < last; ++k) place(cursors[bucket_of(keys[k])]++, k);
        for (std::size_t b = 0; b < buckets; ++b) starts[b * pieces + piece] = cursors[b];
      });
    };
    deal([](std::size_t, std::size_t) {});
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    const std::vector<std::size_t> bounds = starts;
    deal([this](std::size_t to, std::size_t k) { items[to] = Form::pack(keys[k], k); });
    for_each_task(threads, buckets,
                  [&](std::size_t b) { finish(bounds[b * pieces], bounds[(b + 1) * pieces]); });
  }
};

template <class Form>
void sort_lines(const runtime::KeySort& request) {
  using Item = typename Form::Item;
  const auto length = static_cast<std::size_t>(request.length);
  const auto lines = static_cast<std::size_t>(request.lines);
  const auto threads =
      static_cast<int>(std::clamp<std::size_t>(length * lines / keys_per_thread, 1, thread_count()));
  const bool together = lines < static_cast<std::size_t>(threads);
  const bool in_place = !together && !Form::has_position;
  auto* items = static_cast<Item*>(in_place ? request.keys : request.scratch(length * lines * sizeof(Item)));

  for_each_task(together ? 1 : threads, lines, [&](std::size_t k) {
    auto* positions =
        Form::has_position ? static_cast<std::int64_t*>(request.positions) + k * length : nullptr;
    const SortedLine<Form> line{static_cast<typename Form::Key*>(request.keys) + k * length, positions,
                                items + k * length, length};
    together ? line.sort_together(threads) : line.sort_alone();
  });
}

class VectorSort final : public runtime::Sort {
 public:
  [[nodiscard]] bool takes(std::int64_t /*lines*/) const override { return true; }

  void sort(const runtime::KeySort& request) override {
    const bool narrow = request.key_bytes == sizeof(std::uint32_t);
    if (request.positions == nullptr) {
      narrow ? sort_lines<Bare<std::uint32_t>>(request) : sort_lines<Bare<std::uint64_t>>(request);
    } else if (narrow && request.length <= std::int64_t{1} << 32U) {
      sort_lines<Narrow>(request);
    } else {
      narrow ? sort_lines<Wide<std::uint32_t>>(request) : sort_lines<Wide<std::uint64_t>>(request);
    }
  }
};

std::unique_ptr<runtime::Library> open(runtime::Context& /*device*/) {
  return std::make_unique<VectorSort>();
}

}  // namespace
}  // namespace weft::cpu

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::cpu::open};

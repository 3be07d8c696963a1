// Sorting with a back end's library, which only ever sees unsigned keys. So the rules for NaN, signed zeros
// and direction are written here, once.
#include <numeric>

#include "array/evaluate.h"
#include "array/explain/libraries.h"
#include "array/trace.h"
#include "ops/fold.h"
#include "ops/generate.h"
#include "ops/sort.h"
#include "runtime/library.h"
#include "weft/shape.h"

namespace weft::detail {
namespace {

/// An order-preserving map from a real type to unsigned keys.
struct KeyEncoding {
  DType type;
  bool descending;

  [[nodiscard]] DType key_type() const { return size_of(type) == 8 ? u64 : u32; }
  [[nodiscard]] DType signed_type() const { return size_of(type) == 8 ? i64 : i32; }
  [[nodiscard]] double top_place() const { return size_of(type) == 8 ? 63 : 31; }

  /// All NaNs share the last key, and both zeros one key.
  [[nodiscard]] Term key_of(const Term& x) const {
    const Term one = Term(1).in(x.out(), key_type());
    Term key = x.to(key_type());
    if (is_signed(type)) key = x.to(signed_type()).bits(key_type()) ^ (one << top_place());
    if (is_float(type)) {
      const Term bits = select(x == 0, 0, x).bits(signed_type());
      key = (bits.bits(key_type()) ^ ((bits >> top_place()).bits(key_type()) | (one << top_place())));
      key = select(isnan(x), -one, key);
    }
    return descending ? !key : key;
  }

  [[nodiscard]] Term value_of(const Term& sorted) const {
    const Term key = descending ? !sorted : sorted;
    if (!is_signed(type) && !is_float(type)) return key.to(type);
    const Term flipped = (key ^ (key.like(1) << top_place())).bits(signed_type());
    if (is_signed(type)) return flipped.to(type);
    return (flipped ^ ((flipped >> top_place()).bits(key_type()) >> 1).bits(signed_type())).bits(type);
  }

  /// Whether some value cannot be told from its key: a NaN or a negative zero.
  [[nodiscard]] bool loses_any(const Array& a) const {
    if (!is_float(type)) return false;
    const auto lost = [](const Term& x) { return isnan(x) || (x == 0 && copysign(1, x) < 0); };
    return fold_all(ir::Op::bit_or, map_terms(boolean, arithmetic_work, lost, a)).item<bool>();
  }
};

/// Exchanges an axis with axis 0.
Array brought_forward(const Array& a, std::size_t axis) {
  Axes axes(static_cast<std::size_t>(a.rank()));
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[0], axes[axis]);
  return permute(a, axes);
}

}  // namespace

std::optional<Sorted> sort_by_library(const Array& a, std::size_t axis, bool descending,
                                      bool with_positions) {
  runtime::Context& device = a.device().context();
  const std::int64_t lines = Line::count(extents_of(a), axis).known();
  runtime::Sort* library = runtime::sort_of(device);
  if (lines == 0 || library == nullptr || !library->takes(lines)) return std::nullopt;

  const Untraced whole;
  const KeyEncoding encoding{a.dtype(), descending};
  const Array lined_up = brought_forward(a, axis);
  const Extents shape = extents_of(lined_up);
  const runtime::BufferPtr keys =
      evaluate(map_terms(
                   encoding.key_type(), arithmetic_work,
                   [encoding](const Term& x) { return encoding.key_of(x); }, lined_up)
                   .node());
  // This comes after the keys, so that an array too large to store is refused before it is searched.
  const bool by_position = with_positions || encoding.loses_any(a);
  const runtime::BufferPtr positions = by_position ? allocate(device, i64, shape) : nullptr;

  std::vector<runtime::BufferPtr> scratch;
  const LibraryCall call{device,
                         runtime::LibraryKind::sort,
                         "sort",
                         a.dtype(),
                         {shape[0].known(), lines},
                         keys->bytes(),
                         keys->bytes() + (positions ? positions->bytes() : 0)};
  call_explained(call, [&] {
    library->sort({.keys = keys->memory(),
                   .key_bytes = size_of(encoding.key_type()),
                   .length = shape[0].known(),
                   .lines = lines,
                   .positions = positions ? positions->memory() : nullptr,
                   .scratch = [&](std::size_t bytes) {
                     return scratch.emplace_back(std::make_shared<runtime::Buffer>(device, bytes))->memory();
                   }});
  });
  if (positions) {
    const Array order = brought_forward(make_stored(i64, shape, positions), axis);
    return Sorted{take_along(a, order, axis), order};
  }
  const auto value_of = [encoding](const Term& key) { return encoding.value_of(key); };
  const Array values =
      map_terms(a.dtype(), arithmetic_work, value_of, make_stored(encoding.key_type(), shape, keys));
  return Sorted{brought_forward(values, axis), Array()};
}

}  // namespace weft::detail

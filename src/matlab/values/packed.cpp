#include "matlab/values/packed.h"

#include <algorithm>
#include <cstring>

#include "array/map.h"
#include "matlab/values/containers.h"
#include "matlab/values/known.h"
#include "matlab/values/numeric.h"
#include "ops/pick.h"

namespace weft::matlab {
namespace {

using detail::Pick;

template <class T>
Array table_of(DType type, std::vector<T> contents) {
  // Two spare values keep it from being empty, or a scalar.
  contents.resize(contents.size() + 2 * size_of(type) / sizeof(T));
  const auto owner = std::make_shared<const std::vector<T>>(std::move(contents));
  const auto count = static_cast<std::int64_t>(owner->size() * sizeof(T) / size_of(type));
  return Value::host(type, {count, 1}, {owner, owner->data()}).array();
}

Extent entry_of(std::vector<std::int64_t> numbers, const Extent& position) {
  const std::int64_t first = numbers.front();
  if (std::ranges::count(numbers, first) == std::ssize(numbers)) return Extent::fixed(first);
  return Extent(detail::take(table_of(i64, std::move(numbers)), {Pick::one(position)}));
}

}  // namespace

std::optional<Value> look_up_packed(const Values& items, const Extent& position) {
  const Value& first = items.front();
  if (first.is_struct()) return look_up_fields(items, position, look_up_packed);
  std::vector<std::byte> bytes;
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
  for (const Value& item : items) {
    if (!item.is_array() || item.type() != first.type() || item.is_char() != first.is_char() ||
        !is_known(item) || item.shape().size() > 2)
      return {};
    const std::size_t size = size_of(item.type());
    const std::size_t start = bytes.size();
    const std::int64_t count = item.count().known();
    starts.push_back(static_cast<std::int64_t>(start / size));
    rows.push_back(item.shape()[0].known());
    columns.push_back(item.shape()[1].known());
    bytes.resize(start + static_cast<std::size_t>(count) * size);
    if (const void* host = item.numeric().host.get(); host != nullptr && count > 0) {
      std::memcpy(&bytes[start], host, bytes.size() - start);
      continue;
    }
    for (std::int64_t k = 0; k < count; ++k) {
      const NodePtr element = item.element(k).node();
      if (!is_literal(element)) return {};
      detail::write_literal(item.type(), element->literal,
                            &bytes[start + static_cast<std::size_t>(k) * size]);
    }
  }
  const Extents shape{entry_of(std::move(rows), position), entry_of(std::move(columns), position)};
  Pick pick = Pick::span(entry_of(std::move(starts), position), count_of(shape), Extent::fixed(1));
  pick.guarded = true;
  return like(first,
              detail::with_shape(detail::take(table_of(first.type(), std::move(bytes)), {pick}), shape));
}

}  // namespace weft::matlab

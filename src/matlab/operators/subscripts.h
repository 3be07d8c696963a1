// One subscript, checked and turned into positions.
#pragma once
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "matlab/values/value.h"
#include "ops/pick.h"

namespace weft::matlab {

/// What a subscript takes along one axis, counted from 0.
struct Selection {
  /// The pick has at most one axis. If `positions` is set, the pick has no list until `picks_of` makes one.
  detail::Pick pick{};
  /// The positions in a list that the host knows.
  std::optional<std::vector<std::int64_t>> positions{};
  /// The shape that it gives a result when it is the only subscript.
  Extents shape{};
  bool is_colon = false;
  /// The subscript follows from the program's text alone.
  bool is_fixed = false;

  [[nodiscard]] Extent count() const { return count_of(pick.shape); }
  [[nodiscard]] bool is_known() const;
  /// The extent that an axis needs to hold every position.
  [[nodiscard]] Extent reach() const;
};
using Selections = std::vector<Selection>;

/// The indexing expression that a subscript belongs to, for error messages.
struct SubscriptContext {
  enum class Use : std::uint8_t { reading, writing, deleting };

  std::string_view name;
  Extents shape;
  std::size_t position = 0;
  std::size_t count = 1;
  Use use = Use::reading;
};

[[nodiscard]] bool is_colon(const Value& subscript);
/// Checks a subscript and converts it. Positions beyond `extent` are an error, except when writing.
[[nodiscard]] Selection select(const Value& subscript, const Extent& extent, const SubscriptContext& context);
/// The subscripts of a cell array or struct array, which the host must know.
[[nodiscard]] Values on_host(std::span<const Value> subscripts);

/// A shape as `count` subscripts see it: the last one takes in any further axes.
[[nodiscard]] Extents folded(const Extents& shape, std::size_t count);
[[nodiscard]] detail::Picks picks_of(const Selections& selections);
/// The linear positions of known selections in a known shape, which has an axis for each.
[[nodiscard]] std::vector<std::size_t> positions_of(const Selections& selections, const Extents& shape);
[[nodiscard]] Extents vector_along(std::size_t axis, const Extent& count);

}  // namespace weft::matlab

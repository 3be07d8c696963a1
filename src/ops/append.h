// Concatenation in a loop that keeps adding to one array, as `history = [history, x]` does.
//
// A lazy concatenation would nest deeper in each turn, and a stored one would copy the array. So after a few
// turns the array moves into a buffer with spare room (Buffer::extended), and each turn writes only the new
// part. The earlier values stay valid, since they are prefixes of that buffer. A matrix that gains rows is
// kept transposed.
#pragma once
#include "array/node.h"

namespace weft::detail {

/// How many concatenations in a row have added to an array, if one more takes `first` to this shape.
[[nodiscard]] int count_appends(const Node& first, const Extents& shape);
/// Whether so many are a loop, and `append` can serve it.
[[nodiscard]] bool is_append_loop(int appends, const Extents& shape, std::size_t axis);
/// The concatenation of untraced parts that have one rank, and together have this shape.
[[nodiscard]] NodePtr append(const Nodes& parts, const Extents& shape, std::size_t axis);

}  // namespace weft::detail

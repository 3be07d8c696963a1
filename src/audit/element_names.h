// Saying where in an array something is, in the user's language.
#pragma once
#include <string>

#include "weft/array.h"

namespace weft::auditing {

struct ElementNames {
  Shape shape;
  /// The number of the first element.
  std::int64_t base = 0;

  /// "element 7", or for a matrix "element (2, 3)".
  [[nodiscard]] std::string element(std::int64_t position) const;
  /// Where the `count` true elements of a flat mask cluster, such as "in column 3". Empty if they do not.
  [[nodiscard]] std::string cluster(const Array& mask, std::int64_t count) const;
};

}  // namespace weft::auditing

// One step of a reference such as `s(k).items{2}`, with its subscripts evaluated.
#pragma once
#include <span>
#include <string>
#include <string_view>

#include "matlab/syntax/syntax.h"
#include "matlab/values/value.h"

namespace weft::matlab {

struct Access {
  Step::Kind kind = Step::Kind::paren;
  /// For a field, this holds its computed name for as long as that is a variant.
  Values subscripts{};
  std::string field{};
  const Step* step = nullptr;

  /// The same step with other subscripts.
  [[nodiscard]] Access with(std::span<const Value> others) const;
  /// `base` followed by the subscripts, for dispatching on their cases.
  [[nodiscard]] Values operands(const Value& base) const;
};

/// Reads the part of `base` that an access names, which may be a list. Neither holds a variant. `name` is the
/// variable's, for errors.
[[nodiscard]] Values read_part(const Value& base, const Access& access, std::string_view name = {});

}  // namespace weft::matlab

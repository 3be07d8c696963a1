// Subscripts of cell arrays and struct arrays that only the kernel knows, as in `c{k}`.
//
// Containers exist only while a function is traced, so the kernel cannot index one. Items that are alike
// become a table. Failing that, the loop that k counts is unrolled. Failing that too, the kernel branches on
// k.
#pragma once
#include <functional>
#include <optional>
#include <string_view>

#include "matlab/interpreter/access.h"
#include "matlab/interpreter/loops.h"

namespace weft::matlab {

class TracedLookups {
 public:
  TracedLookups(Context& context, Branches& branches, Loops& loops)
      : context_(context), branches_(branches), loops_(loops) {}

  /// If traced subscripts pick one element of a container, returns its linear position, checked and counted
  /// from 0.
  [[nodiscard]] std::optional<Extent> position(const Value& container, const Access& access,
                                               std::string_view name, bool writing = false) const;
  /// Calls `use` with the item at that position.
  Values with_item(const Access& access, const Values& items, const Extent& position,
                   const std::function<Values(const Value&)>& use);

 private:
  Context& context_;
  Branches& branches_;
  Loops& loops_;
};

/// What an access may pick from a container: the contents for braces, and the elements for parentheses.
[[nodiscard]] Values candidates(const Value& container, const Access& access);

}  // namespace weft::matlab

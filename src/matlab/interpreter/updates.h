// Computing a variable's new value, after an assignment to a part of it.
//
// Values are immutable, so `s.items{2}(3) = x` rebuilds each level of s on the way back out. Arrays that
// nothing else refers to are still written in place.
#pragma once
#include <span>
#include <string>

#include "matlab/interpreter/dispatcher.h"
#include "matlab/interpreter/traced_lookups.h"

namespace weft::matlab {

class Updates {
 public:
  Updates(Branches& branches, Dispatcher& dispatcher, TracedLookups& lookups)
      : branches_(branches), dispatcher_(dispatcher), lookups_(lookups) {}

  /// Returns `base` with the part at the end of `path` set to `values`, or deleted. `base` may be undefined.
  [[nodiscard]] Value updated(const Value& base, std::span<const Access> path, std::span<const Value> values,
                              bool deleting);
  /// What a part holds before the assignment. It is undefined if the assignment will create it.
  [[nodiscard]] Value existing_part(const Value& base, const Access& access);
  /// The same for a whole path, with `[]` on the branches where the part is unset.
  [[nodiscard]] Value existing_part(const Value& base, std::span<const Access> path);

 private:
  /// As `updated`, once the operands of the first step hold no variant.
  [[nodiscard]] Value updated_case(const Value& base, std::span<const Access> path,
                                   std::span<const Value> values, bool deleting);
  [[nodiscard]] Value with_field_in_order(const Value& base, const std::string& field, const Value& value);

  Branches& branches_;
  Dispatcher& dispatcher_;
  TracedLookups& lookups_;
};

}  // namespace weft::matlab

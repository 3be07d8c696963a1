// What the builtins that sort and search share.
#pragma once
#include "matlab/builtins/shared_rules.h"

namespace weft::matlab::library {

void add_searching(std::vector<Builtin>& table);
void add_accumulation(std::vector<Builtin>& table);

void demand_array(const Call& call, const Value& a);
/// A list of what was found in `source`: a row if that is one, and otherwise a column.
[[nodiscard]] Array oriented(const Array& list, const Value& source);

}  // namespace weft::matlab::library

// The code for loads whose subscripts come from the data; see schedule/cpu/gathers.h.
//
// A processor's gather takes a cycle or more for each lane. But neighbouring elements often ask for nearby
// values, as when they sample a smooth curve, and some tables are small. If all the lanes of a vector fall in
// a window of two vectors, then two plain loads and one permutation do the work in a cycle or two.
#pragma once
#include "backends/cpu/codegen/access.h"
#include "schedule/cpu/gathers.h"

namespace weft::cpu {

/// Sets the value of each load that the gather serves.
void emit_gather(Group& group, const Storage& buffer, const Gather& gather, std::vector<Pack>& values);

}  // namespace weft::cpu

// MATLAB's rules for the values that meet after a traced branch or loop. weft/frontend/control.h has the
// mechanism.
//
// Arrays merge if they have one class, whatever their sizes, and `[]` takes the shape of the others. Cell
// arrays and structs of one size merge item by item, and so do the captures of handles to one function.
// Values that do not merge become the cases of a variant.
#pragma once
#include "matlab/values/value.h"
#include "weft/frontend/rules.h"

namespace weft::matlab {

[[nodiscard]] const frontend::Rules& merge_rules();

[[nodiscard]] frontend::Values to_frontend(const Values& values);
[[nodiscard]] Values from_frontend(const frontend::Values& wrapped);

}  // namespace weft::matlab

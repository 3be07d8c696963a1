// The functions of Octave that the package takes over while it is loaded.
#pragma once

namespace weft::binding {

void take_over_functions();
void restore_functions();

}  // namespace weft::binding

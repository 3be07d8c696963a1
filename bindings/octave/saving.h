// Octave's save, made safe for the file that it replaces.
#pragma once

namespace weft::binding {

void take_over_save();

}  // namespace weft::binding

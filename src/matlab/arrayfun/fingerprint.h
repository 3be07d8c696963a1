// The fingerprint of MATLAB's values and code.
#pragma once
#include <span>
#include <vector>

#include "frontend/fingerprint.h"
#include "matlab/values/value.h"

namespace weft::matlab {

/// Adds values, which then differ from others with that key only in what their buffers hold and in what their
/// names call. Appends the functions in them to `functions`, in an order that the key fixes.
void add_to_fingerprint(frontend::Fingerprint& print, std::span<const Value> values,
                        std::vector<FunctionPtr>& functions);

}  // namespace weft::matlab

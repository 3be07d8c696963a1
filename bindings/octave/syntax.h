// Converting Octave's parse tree to the language core's.
#pragma once
#include <set>
#include <string>

#include "matlab/syntax/syntax.h"

class octave_user_function;

namespace weft::binding {

/// Everything but `scope`. Constructs that no kernel can run become `unsupported` nodes.
[[nodiscard]] matlab::Function convert_function(octave_user_function& code);

/// The names that a function mentions, in its anonymous functions too.
[[nodiscard]] std::set<std::string> names_in(const matlab::Function& function);

}  // namespace weft::binding

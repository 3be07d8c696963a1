// Converting Octave's parse tree to the language core's.
#pragma once
#include "matlab/syntax/syntax.h"

class octave_user_function;

namespace octave {
class tree_command;
class tree_statement_list;
}  // namespace octave

namespace weft::binding {

/// Everything but `scope`. Constructs that no kernel can run become `unsupported` nodes.
[[nodiscard]] matlab::Function convert_function(octave_user_function& code);

/// The lists of statements that lie directly inside a command. An empty one may be null.
[[nodiscard]] std::vector<octave::tree_statement_list*> blocks_in(octave::tree_command& command);

}  // namespace weft::binding

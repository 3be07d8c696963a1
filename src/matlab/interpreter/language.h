// The functions that are part of the language, by family.
#pragma once
#include "matlab/builtins/builtin.h"

namespace weft::matlab {

void add_container_builtins(std::vector<Builtin>& table);
void add_error_builtins(std::vector<Builtin>& table);

}  // namespace weft::matlab

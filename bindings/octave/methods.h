// The methods of gpuArray.
#pragma once
#include <octave/ovl.h>

#include <string>

namespace weft::binding {

/// Gives the class a compiled method for each name that write_methods.m has listed.
void install_methods();
/// Lets `name(x)`, for an array on either side, do what the package's function file of that name
/// would, without interpreting the file. That keeps its help text, and takes every other call.
void install_shortcut(const std::string& name, octave_value_list (*command)(const octave_value_list&, int));
/// From now on each of them only passes its call to the function that Octave would have called without it.
void retire_methods();

}  // namespace weft::binding

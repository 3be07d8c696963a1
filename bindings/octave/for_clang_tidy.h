// Octave's symscope.h uses a vector of a type that is still incomplete. Clang refuses that in C++20, where
// vectors are constexpr, so for analysis alone the vector becomes a list. Include this before it.
#pragma once
#ifdef __clang_analyzer__
#include <list>
#include <vector>

namespace octave {
class symbol_scope;
}

template <>
class std::vector<octave::symbol_scope> : public std::list<octave::symbol_scope> {};
#endif

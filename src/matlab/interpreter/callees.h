#pragma once
#include <map>
#include <string>
#include <utility>

#include "matlab/syntax/syntax.h"

namespace weft::matlab {

/// What each name that one arrayfun has looked up calls. It outlives the attempts at tracing, so that
/// functions, and the assumptions about their nodes, keep their addresses from one attempt to the next.
using Callees = std::map<std::pair<const Scope*, std::string>, Callee>;

}  // namespace weft::matlab

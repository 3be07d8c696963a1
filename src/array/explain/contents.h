// What a traced kernel computes, in the user's terms.
#pragma once
#include <span>

#include "array/explain/recorder.h"
#include "array/operation.h"
#include "runtime/launch.h"

namespace weft::detail {

/// Fills in the source, the types and the arithmetic. Work on subscripts is left out.
void describe_contents(const ir::Kernel& kernel, std::span<const SourceLocation> sites, Step& step);

/// Fills in the bytes: for each buffer its size, or as many values as the launch can reach if that is less.
void count_bytes(const ir::Kernel& kernel, const runtime::Inputs& inputs, Step& step);

}  // namespace weft::detail

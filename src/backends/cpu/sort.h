#pragma once
#include "runtime/backend.h"

namespace weft::cpu {

/// Highway's vqsort on every thread: a line each, or for a few long lines, a range of values each.
void sort_keys(const runtime::KeySort& request);

}  // namespace weft::cpu

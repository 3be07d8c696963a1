#pragma once

namespace weft::binding {

/// The WeftMexTable through which gpu/mxGPUArray.h works.
[[nodiscard]] const void* mex_table();

}  // namespace weft::binding

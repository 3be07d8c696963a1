// The R of a tall matrix, for when Q is not wanted.
#pragma once
#include "runtime/library.h"

namespace weft::openblas {

/// False for the types, shapes and processors that LAPACK serves as well.
[[nodiscard]] bool is_worth_streaming(DType type, std::int64_t rows, std::int64_t columns);

/// Householder QR of such a finite matrix, which is only read: blocks of rows that fit the cache are folded
/// into R one after another (Demmel, Grigori, Hoemmen and Langou, 2012). LAPACK instead passes over the whole
/// matrix three times for each panel, and waits for memory. The bits do not depend on the number of threads.
[[nodiscard]] runtime::Matrix streamed_triangle(const runtime::Matrix& a);

}  // namespace weft::openblas

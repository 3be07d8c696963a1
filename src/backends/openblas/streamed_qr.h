// The R of a tall matrix, for when Q is not wanted.
#pragma once
#include <optional>

#include "runtime/library.h"

namespace weft::openblas {

/// Householder QR of a finite matrix, which is only read: blocks of rows that fit the cache are folded into R
/// one after another (Demmel, Grigori, Hoemmen and Langou, 2012). LAPACK instead passes over the whole matrix
/// three times for each panel, and waits for memory. The bits do not depend on the number of threads.
///
/// Returns nothing for the types, shapes and processors that LAPACK serves as well.
[[nodiscard]] std::optional<runtime::Matrix> streamed_triangle(const runtime::Matrix& a);

}  // namespace weft::openblas

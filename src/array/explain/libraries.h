// Library calls as steps of an Explanation.
#pragma once
#include <functional>
#include <string>

#include "runtime/library.h"

namespace weft::detail {

struct LibraryCall {
  runtime::Context& device;
  runtime::LibraryKind kind;
  const char* name;
  DType type;
  std::vector<std::int64_t> sizes;
  std::size_t bytes_read = 0;
  std::size_t bytes_written = 0;
};

/// Runs `work`, and tells `explain` and the log if they listen.
void call_explained(const LibraryCall& call, const std::function<void()>& work);

/// As runtime::lapack_of, with every call explained.
[[nodiscard]] runtime::Lapack& explained_lapack(runtime::Context& device);

}  // namespace weft::detail

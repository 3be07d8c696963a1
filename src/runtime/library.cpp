#include "runtime/library.h"

#include <map>
#include <numeric>

#include "runtime/context.h"
#include "runtime/fork.h"
#include "support/error.h"

namespace weft::runtime {
namespace {

Library& library_of(Context& device, LibraryKind kind, std::string_view purpose) {
  const LibraryName name = device.backend().library(kind);
  const auto lock = lock_registry();
  static auto* const loaded = new std::map<std::pair<Context*, LibraryKind>, std::unique_ptr<Library>>;
  std::unique_ptr<Library>& library = (*loaded)[{&device, kind}];
  if (library) return *library;
  try {
    library = open_plugin(name.plugin).library(device);
  } catch (const Error& error) {
    if (error.code() != Code::device_unavailable) throw;
    fail(Code::unsupported, "{} needs {}, but {}; install {}, and build Weft with it", purpose, name.needs,
         error.what(), name.needs);
  }
  return *library;
}

}  // namespace

Matrix::Matrix(Context& device, DType element_type, std::int64_t row_count, std::int64_t column_count)
    : Matrix(std::make_shared<Buffer>(
                 device, static_cast<std::size_t>(row_count * column_count) * size_of(element_type)),
             element_type, row_count, column_count) {}

Matrix::Matrix(BufferPtr elements, DType element_type, std::int64_t row_count, std::int64_t column_count)
    : buffer(std::move(elements)), type(element_type), rows(row_count), columns(column_count) {}

std::int64_t Transform::points() const {
  return std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies());
}

BufferPtr Transform::allocate_result(Context& device) const {
  const std::int64_t count =
      kind == Kind::from_real ? points() / lengths[0] * (lengths[0] / 2 + 1) : points();
  return Matrix(device, kind == Kind::to_real ? part_type(type) : type, count, stride * batch).buffer;
}

bool has_library(Context& device, LibraryKind kind) { return !device.backend().library(kind).plugin.empty(); }

Lapack& lapack_of(Context& device) {
  return static_cast<Lapack&>(library_of(device, LibraryKind::lapack, "linear algebra on whole matrices"));
}

Fft& fft_of(Context& device) {
  return static_cast<Fft&>(library_of(device, LibraryKind::fft, "a Fourier transform"));
}

Sort* sort_of(Context& device) {
  if (!has_library(device, LibraryKind::sort) ||
      !has_plugin(device.backend().library(LibraryKind::sort).plugin))
    return nullptr;
  return &static_cast<Sort&>(library_of(device, LibraryKind::sort, "sorting"));
}

}  // namespace weft::runtime

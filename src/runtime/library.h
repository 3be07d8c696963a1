// The private interface to the libraries for linear algebra, Fourier transforms and sorting. Each is a
// plug-in of its own, loaded on first use. It only calls its library: src/linalg has the algorithms.
#pragma once
#include <complex>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/backend.h"
#include "runtime/buffer.h"
#include "support/error.h"
#include "support/types.h"

namespace weft::runtime {

/// Calls `f(T{})` with the C++ type of a real or complex floating DType.
template <class F>
decltype(auto) with_floating_type(DType type, const F& f) {
  if (type == f32) return f(float{});
  if (type == f64) return f(double{});
  return type == c64 ? f(std::complex<float>{}) : f(std::complex<double>{});
}

/// Of four forms of a routine, the one for T.
template <class T>
constexpr auto form_for(auto real32, auto real64, auto complex64, auto complex128) {
  return std::get<static_cast<int>(dtype_of<T>) - static_cast<int>(f32)>(
      std::tuple(real32, real64, complex64, complex128));
}

/// Packed columns, in a buffer that a library may overwrite.
struct Matrix {
  Matrix(Context& device, DType element_type, std::int64_t row_count, std::int64_t column_count);
  Matrix(BufferPtr elements, DType element_type, std::int64_t row_count, std::int64_t column_count);

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(buffer->memory());
  }
  [[nodiscard]] Context& device() const { return buffer->context(); }
  /// The length of its diagonal.
  [[nodiscard]] std::int64_t order() const { return std::min(rows, columns); }

  BufferPtr buffer;
  DType type;
  std::int64_t rows;
  std::int64_t columns;
};

/// How a stored matrix is used. Only a complex one is ever `adjoint`.
enum class Use : std::uint8_t { plain, transposed, adjoint };
constexpr Use adjoint_for(DType type) { return is_complex(type) ? Use::adjoint : Use::transposed; }

enum class Triangle : std::uint8_t { upper, lower, unit_lower };

/// c = a b for each page, where `a` as used is m x k and `b` as used is k x n.
struct Product {
  struct Factor {
    BufferPtr buffer;
    Use use = Use::plain;
    /// The distance in elements between its columns as stored, and between its pages, which may be 0.
    std::int64_t column_step = 0;
    std::int64_t page_step = 0;
  };
  DType type = f64;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t pages = 1;
  Factor a;
  Factor b;
  BufferPtr c;
  /// One factor is the adjoint of the other, and only the upper triangle of `c` is needed.
  bool hermitian = false;
};

class Library {
 public:
  virtual ~Library() = default;
};

/// BLAS and LAPACK on one device's memory. No matrix is empty. Any thread may call it.
class Lapack : public Library {
 public:
  virtual void multiply(const Product& product) = 0;
  /// Divides the first a.order() rows of `b`, from the left, by a triangle of `a`.
  virtual void solve_triangular(const Matrix& a, Triangle triangle, Use use, const Matrix& b) = 0;

  /// As getrf. Returns, counted from 1, the row that each step exchanged its own with.
  virtual std::vector<std::int64_t> factor_lu(const Matrix& a) = 0;
  /// As potrf on the upper triangle. Returns 0, or the order of the first block that is not definite.
  virtual std::int64_t factor_cholesky(const Matrix& a) = 0;
  /// As geqrt. Returns its T, in which reflection j has its scale in row j % rows of column j.
  virtual Matrix factor_qr(const Matrix& a) = 0;
  /// Whether triangle_alone takes such a matrix, and is quicker than factor_qr.
  [[nodiscard]] virtual bool has_triangle_alone(DType /*type*/, std::int64_t /*rows*/,
                                                std::int64_t /*columns*/) const {
    return false;
  }
  /// The square R of a finite tall matrix, up to the signs of its rows. It only reads `a`.
  virtual Matrix triangle_alone(const Matrix& /*a*/) {
    fail(Code::internal, "this library has no triangle_alone");
  }
  /// Multiplies `c` from the left by that factorisation's square Q, or by its adjoint.
  virtual void apply_q(const Matrix& a, const Matrix& t, Use use, const Matrix& c) = 0;

  // These destroy `a`, which is square and finite, and return whether they converged. Null outputs are
  // not computed.

  /// Reads the lower triangle. The values are real and ascend. The vectors, if asked for, replace `a`.
  virtual bool hermitian_eigen(const Matrix& a, const Matrix& values, bool vectors) = 0;
  /// Older releases of cuSOLVER lack it.
  [[nodiscard]] virtual bool has_general_eigen() const { return true; }
  /// The values are complex. The vectors have the type of `a`, and are packed as by geev.
  virtual bool general_eigen(const Matrix& a, const Matrix& values, const Matrix* vectors) = 0;
  /// The values are real and descend. `u` and `vh` are both null or neither.
  virtual bool svd(const Matrix& a, const Matrix& values, const Matrix* u, const Matrix* vh) = 0;
};

/// An unscaled Fourier transform of the middle axes of an array of shape {stride, lengths..., batch}.
struct Transform {
  enum class Kind : std::uint8_t {
    forward,
    inverse,
    /// For these two the stride is 1, and the spectrum has lengths[0] / 2 + 1 along the first axis.
    from_real,
    to_real,
  };
  Kind kind = Kind::forward;
  /// c64 or c128.
  DType type = c128;
  std::int64_t stride = 1;
  /// One to three, each above 1.
  std::vector<std::int64_t> lengths;
  std::int64_t batch = 1;

  friend auto operator<=>(const Transform&, const Transform&) = default;
  /// The product of the lengths.
  [[nodiscard]] std::int64_t points() const;
  [[nodiscard]] BufferPtr allocate_result(Context& device) const;
};

/// Several threads may run it at once.
class FftPlan {
 public:
  virtual ~FftPlan() = default;
  /// Only `to_real` may destroy its input.
  [[nodiscard]] virtual BufferPtr run(const BufferPtr& input) = 0;
};

class Fft : public Library {
 public:
  [[nodiscard]] virtual std::unique_ptr<FftPlan> plan(const Transform& transform) = 0;
};

/// A stable ascending sort of each of several lines of unsigned keys, which follow one another.
struct KeySort {
  /// Sorted in place, unless there are positions; then they may be left in any state.
  Memory keys = nullptr;
  /// 4 or 8.
  std::size_t key_bytes = 0;
  std::int64_t length = 0;
  std::int64_t lines = 0;
  /// Null, or room for an i64 a key, which receives where in its line each sorted key stood.
  Memory positions = nullptr;
  /// Gives memory that lasts as long as the sort.
  std::function<Memory(std::size_t bytes)> scratch{};
};

class Sort : public Library {
 public:
  [[nodiscard]] virtual bool takes(std::int64_t lines) const = 0;
  virtual void sort(const KeySort& request) = 0;
};

/// Whether the device's back end names a library of this kind. It loads nothing.
[[nodiscard]] bool has_library(Context& device, LibraryKind kind);
/// For a device that has one. They throw Code::unsupported if its plug-in was not built or cannot be loaded.
[[nodiscard]] Lapack& lapack_of(Context& device);
[[nodiscard]] Fft& fft_of(Context& device);
/// Null if the device has none, or after one warning if it cannot be used: Weft's own kernels sort anywhere.
[[nodiscard]] Sort* sort_of(Context& device);

}  // namespace weft::runtime

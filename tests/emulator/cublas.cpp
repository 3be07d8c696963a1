// A stand-in for cuBLAS, on the host's BLAS.
#include <cblas.h>
#include <cublas_v2.h>

#include "emulator/library.h"

struct cublasContext : weft::emulator::Handle {};

namespace weft::emulator {
namespace {

constexpr auto blas_call =
    library_call<CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE>;

CBLAS_TRANSPOSE use_of(cublasOperation_t use) {
  require(use == CUBLAS_OP_N || use == CUBLAS_OP_T || use == CUBLAS_OP_C, "no such operation");
  return use == CUBLAS_OP_N ? CblasNoTrans : use == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

/// Scalars are on the host, and are read before the call returns.
template <class T>
T scalar_at(const void* pointer) {
  return *static_cast<const T*>(pointer);
}

/// CBLAS takes a complex scalar by its address.
template <class T>
auto passed(const T& scalar) {
  if constexpr (is_complex<T>) {
    return &scalar;
  } else {
    return scalar;
  }
}

struct Operand {
  const void* pointer;
  int64_t leading;
  int64_t page_step = 0;
  cublasOperation_t use = CUBLAS_OP_N;

  /// The sizes are those after any transposition.
  template <class T>
  [[nodiscard]] std::shared_ptr<T> as(int64_t rows, int64_t columns, int64_t pages = 1) const {
    if (use != CUBLAS_OP_N) std::swap(rows, columns);
    return device_matrix<T>(pointer, rows, columns, leading, pages, page_step);
  }
};

template <class T>
void multiply(const Handle& handle, int64_t m, int64_t n, int64_t k, T alpha, Operand a, Operand b, T beta,
              Operand c, int64_t pages) {
  require(pages <= 1 || c.page_step >= c.leading * (n - 1) + m, "the results overlap");
  require(c.pointer != a.pointer && c.pointer != b.pointer, "the result overlaps an operand");
  handle.enqueue([=, left = a.as<T>(m, k, pages), right = b.as<T>(k, n, pages), out = c.as<T>(m, n, pages),
                  left_use = use_of(a.use), right_use = use_of(b.use)] {
    for (int64_t page = 0; page < pages; ++page) {
      form_for<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
          CblasColMajor, left_use, right_use, m, n, k, passed(alpha), left.get() + page * a.page_step,
          a.leading, right.get() + page * b.page_step, b.leading, passed(beta),
          out.get() + page * c.page_step, c.leading);
    }
  });
}

template <class T>
void solve(const Handle& handle, cublasSideMode_t side, cublasFillMode_t half, cublasDiagType_t diagonal,
           int64_t m, int64_t n, T alpha, Operand a, Operand b) {
  require(side == CUBLAS_SIDE_LEFT, "the stand-in solves only from the left");
  require(half == CUBLAS_FILL_MODE_LOWER || half == CUBLAS_FILL_MODE_UPPER, "no such triangle");
  handle.enqueue([=, triangle = a.as<T>(m, m), sides = b.as<T>(m, n), use = use_of(a.use)] {
    form_for<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
        CblasColMajor, CblasLeft, half == CUBLAS_FILL_MODE_UPPER ? CblasUpper : CblasLower, use,
        diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit, m, n, passed(alpha), triangle.get(),
        a.leading, sides.get(), b.leading);
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
extern "C" {

const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "the mock refuses"; }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return blas_call(__func__, [&] { *handle = new cublasContext; });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas_call(__func__, [&] { handle->set_stream(stream); });
}

#define DEFINE_FORMS(letter, Native, T)                                                                   \
  cublasStatus_t cublas##letter##gemmStridedBatched_64(                                                   \
      cublasHandle_t handle, cublasOperation_t use_a, cublasOperation_t use_b, int64_t m, int64_t n,      \
      int64_t k, const Native* alpha, const Native* a, int64_t lda, long long step_a, const Native* b,    \
      int64_t ldb, long long step_b, const Native* beta, Native* c, int64_t ldc, long long step_c,        \
      int64_t pages) {                                                                                    \
    return blas_call(__func__, [&] {                                                                      \
      multiply(*handle, m, n, k, scalar_at<T>(alpha), {a, lda, step_a, use_a}, {b, ldb, step_b, use_b},   \
               scalar_at<T>(beta), {c, ldc, step_c}, pages);                                              \
    });                                                                                                   \
  }                                                                                                       \
  cublasStatus_t cublas##letter##trsm_64(                                                                 \
      cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t half, cublasOperation_t use,         \
      cublasDiagType_t diagonal, int64_t m, int64_t n, const Native* alpha, const Native* a, int64_t lda, \
      Native* b, int64_t ldb) {                                                                           \
    return blas_call(__func__, [&] {                                                                      \
      solve(*handle, side, half, diagonal, m, n, scalar_at<T>(alpha), {a, lda, 0, use}, {b, ldb});        \
    });                                                                                                   \
  }
DEFINE_FORMS(S, float, float)
DEFINE_FORMS(D, double, double)
DEFINE_FORMS(C, cuComplex, std::complex<float>)
DEFINE_FORMS(Z, cuDoubleComplex, std::complex<double>)
#undef DEFINE_FORMS

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

}  // namespace weft::emulator

// The `cusolver` plug-in: cuBLAS and cuSOLVER on the stream of a cuda device.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <limits>
#include <mutex>

#include "runtime/context.h"
#include "runtime/library.h"
#include "support/error.h"

namespace weft::cusolver {
namespace {

using runtime::Buffer;
using runtime::form_for;
using runtime::Matrix;
using runtime::Product;
using runtime::Triangle;
using runtime::Use;

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail(status == CUBLAS_STATUS_ALLOC_FAILED ? Code::out_of_memory : Code::device_failure, "cuBLAS failed: {}",
       cublasGetStatusString(status));
}

void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  fail(status == CUSOLVER_STATUS_ALLOC_FAILED ? Code::out_of_memory : Code::device_failure,
       "cuSOLVER failed with status {}", static_cast<int>(status));
}

int narrow(std::int64_t size) {
  if (size <= std::numeric_limits<int>::max()) return static_cast<int>(size);
  fail(Code::unsupported,
       "the matrix is too large for cuSOLVER, which applies Q to fewer than 2^31 elements");
}

cudaDataType code_of(DType type) {
  return type == f32 ? CUDA_R_32F : type == f64 ? CUDA_R_64F : type == c64 ? CUDA_C_32F : CUDA_C_64F;
}

cublasOperation_t code_of(Use use) {
  return use == Use::plain ? CUBLAS_OP_N : use == Use::transposed ? CUBLAS_OP_T : CUBLAS_OP_C;
}

/// CUDA's own type for T.
template <class T>
using Native = decltype(form_for<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

template <class T>
Native<T> number(float value) {
  return form_for<T>(value, double{value}, cuComplex{value, 0}, cuDoubleComplex{value, 0});
}

void* data_of(const Matrix* a) { return a != nullptr ? a->data() : nullptr; }

class Solver final : public runtime::Lapack {
 public:
  explicit Solver(runtime::Context& device) : device_(device) {}

  void multiply(const Product& p) override {
    perform(p.type, [&]<class T>(T) {
      using N = Native<T>;
      const N one = number<T>(1);
      const N zero = number<T>(0);
      const auto* a = static_cast<const N*>(p.a.buffer->memory());
      const auto* b = static_cast<const N*>(p.b.buffer->memory());
      auto* c = static_cast<N*>(p.c->memory());
      const auto gemm = form_for<T>(cublasSgemmStridedBatched_64, cublasDgemmStridedBatched_64,
                                    cublasCgemmStridedBatched_64, cublasZgemmStridedBatched_64);
      check(gemm(blas_, code_of(p.a.use), code_of(p.b.use), p.m, p.n, p.k, &one, a, p.a.column_step,
                 p.a.page_step, b, p.b.column_step, p.b.page_step, &zero, c, p.m, p.m * p.n, p.pages));
    });
  }

  void solve_triangular(const Matrix& a, Triangle triangle, Use use, const Matrix& b) override {
    const auto half = triangle == Triangle::upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const auto diagonal = triangle == Triangle::unit_lower ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    perform(a.type, [&]<class T>(T) {
      using N = Native<T>;
      const N one = number<T>(1);
      const auto trsm = form_for<T>(cublasStrsm_64, cublasDtrsm_64, cublasCtrsm_64, cublasZtrsm_64);
      check(trsm(blas_, CUBLAS_SIDE_LEFT, half, code_of(use), diagonal, a.order(), b.columns, &one,
                 a.data<N>(), a.rows, b.data<N>(), b.rows));
    });
  }

  std::vector<std::int64_t> factor_lu(const Matrix& a) override {
    const Matrix exchanges(device_, i64, a.order(), 1);
    const cudaDataType type = code_of(a.type);
    const auto ask = [&](auto handle, auto options, std::size_t* on_device, std::size_t* on_host) {
      return cusolverDnXgetrf_bufferSize(handle, options, a.rows, a.columns, type, a.data(), a.rows, type,
                                         on_device, on_host);
    };
    const auto run = [&](auto handle, auto options, auto... workspace) {
      return cusolverDnXgetrf(handle, options, a.rows, a.columns, type, a.data(), a.rows,
                              exchanges.data<std::int64_t>(), type, workspace...);
    };
    with_workspace(ask, run);
    std::vector<std::int64_t> pivots(a.order());
    exchanges.buffer->download(pivots.data(), 0, exchanges.buffer->bytes());
    return pivots;
  }

  std::int64_t factor_cholesky(const Matrix& a) override {
    const cudaDataType type = code_of(a.type);
    return call(cusolverDnXpotrf_bufferSize, cusolverDnXpotrf, CUBLAS_FILL_MODE_UPPER, a.rows, type, a.data(),
                a.rows, type);
  }

  Matrix factor_qr(const Matrix& a) override {
    Matrix scales(device_, a.type, 1, a.order());
    const cudaDataType type = code_of(a.type);
    call(cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf, a.rows, a.columns, type, a.data(), a.rows, type,
         scales.data(), type);
    return scales;
  }

  void apply_q(const Matrix& a, const Matrix& t, Use use, const Matrix& c) override {
    narrow(a.rows * std::max(a.order(), c.columns));
    const int m = narrow(a.rows);
    const Buffer info(device_, sizeof(int));
    perform(a.type, [&]<class T>(T) {
      using N = Native<T>;
      const auto with_operands = [&](auto routine, auto... rest) {
        check(routine(solver_, CUBLAS_SIDE_LEFT, code_of(use), m, narrow(c.columns), narrow(a.order()),
                      a.data<N>(), m, t.data<N>(), c.data<N>(), m, rest...));
      };
      int size = 0;
      with_operands(form_for<T>(cusolverDnSormqr_bufferSize, cusolverDnDormqr_bufferSize,
                                cusolverDnCunmqr_bufferSize, cusolverDnZunmqr_bufferSize),
                    &size);
      const Matrix work(device_, a.type, size, 1);
      with_operands(form_for<T>(cusolverDnSormqr, cusolverDnDormqr, cusolverDnCunmqr, cusolverDnZunmqr),
                    work.data<N>(), size, static_cast<int*>(info.memory()));
    });
    status_in(info);
  }

  bool hermitian_eigen(const Matrix& a, const Matrix& values, bool vectors) override {
    const cudaDataType type = code_of(a.type);
    return call(cusolverDnXsyevd_bufferSize, cusolverDnXsyevd, job(vectors), CUBLAS_FILL_MODE_LOWER, a.rows,
                type, a.data(), a.rows, code_of(values.type), values.data(), type) == 0;
  }

  bool general_eigen(const Matrix& a, const Matrix& values, const Matrix* vectors) override {
    const cudaDataType type = code_of(a.type);
    const std::int64_t n = a.rows;
    return call(cusolverDnXgeev_bufferSize, cusolverDnXgeev, job(false), job(vectors != nullptr), n, type,
                a.data(), n, code_of(values.type), values.data(), type, nullptr, n, type, data_of(vectors), n,
                type) == 0;
  }

  // The faster gesvdp and gesvda give up the accuracy of small singular values.
  bool svd(const Matrix& a, const Matrix& values, const Matrix* u, const Matrix* vh) override {
    const cudaDataType type = code_of(a.type);
    const std::int64_t n = a.rows;
    const signed char wanted = u != nullptr ? 'A' : 'N';
    return call(cusolverDnXgesvd_bufferSize, cusolverDnXgesvd, wanted, wanted, n, n, type, a.data(), n,
                code_of(values.type), values.data(), type, data_of(u), n, type, data_of(vh), n, type) == 0;
  }

 private:
  static cusolverEigMode_t job(bool vectors) {
    return vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  }

  /// Threads take turns, since the handles hold workspaces. The default math mode never rounds to TF32.
  void perform(const std::function<void()>& work) {
    const std::scoped_lock lock(mutex_);
    device_.backend().with_stream([&](void* stream) {
      if (blas_ == nullptr) check(cublasCreate(&blas_));
      if (solver_ == nullptr) check(cusolverDnCreate(&solver_));
      if (options_ == nullptr) check(cusolverDnCreateParams(&options_));
      if (stream != stream_) {
        check(cublasSetStream(blas_, static_cast<cudaStream_t>(stream)));
        check(cusolverDnSetStream(solver_, static_cast<cudaStream_t>(stream)));
        stream_ = stream;
      }
      work();
    });
  }

  void perform(DType type, const auto& work) {
    perform([&] { runtime::with_floating_type(type, work); });
  }

  /// Waits for a routine's status, which is negative only for a bad argument.
  static int status_in(const Buffer& info) {
    int status = 0;
    info.download(&status, 0, sizeof status);
    ensure(status >= 0, "cuSOLVER refused an argument");
    return status;
  }

  /// Asks one of the 64-bit routines for its workspaces, runs it, and returns its status.
  int with_workspace(const auto& ask, const auto& run) {
    int status = 0;
    perform([&] {
      std::size_t device_bytes = 0;
      std::size_t host_bytes = 0;
      check(ask(solver_, options_, &device_bytes, &host_bytes));
      const Buffer on_device(device_, device_bytes);
      std::vector<std::byte> on_host(host_bytes);
      Buffer info(device_, sizeof status);
      info.upload(0, &status, sizeof status);
      check(run(solver_, options_, on_device.memory(), device_bytes, on_host.data(), host_bytes,
                static_cast<int*>(info.memory())));
      status = status_in(info);
    });
    return status;
  }

  /// For a routine whose query takes the same operands.
  int call(auto ask, auto run, auto... operands) {
    const auto bound = [&](auto routine) {
      return [=](auto handle, auto options, auto... rest) {
        return routine(handle, options, operands..., rest...);
      };
    };
    return with_workspace(bound(ask), bound(run));
  }

  runtime::Context& device_;
  std::mutex mutex_;
  void* stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  cusolverDnParams_t options_ = nullptr;
};

std::unique_ptr<runtime::Library> open(runtime::Context& device) { return std::make_unique<Solver>(device); }

}  // namespace
}  // namespace weft::cusolver

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::cusolver::open};

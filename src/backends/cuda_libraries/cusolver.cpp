// The `cusolver` plug-in: cuBLAS and cuSOLVER on the stream of a cuda device.
#include <limits>
#include <mutex>

#include "backends/cuda/components.h"
#include "backends/cuda_libraries/solver_api.h"
#include "runtime/context.h"
#include "runtime/library.h"
#include "support/error.h"
#include "weft/device.h"

namespace weft::cusolver {
namespace {

using runtime::Buffer;
using runtime::form_for;
using runtime::Matrix;
using runtime::Product;
using runtime::Triangle;
using runtime::Use;

int narrow(std::int64_t size) {
  if (size <= std::numeric_limits<int>::max()) return static_cast<int>(size);
  fail(Code::unsupported, "the matrix is too large for cuSOLVER, which applies Q to fewer than 2^31 rows");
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
  Solver(void* cublas, void* cusolver, runtime::Context& device)
      : cublas_{cublas}, cusolver_{cusolver}, device_(device) {}

  void multiply(const Product& p) override {
    perform(p.type, [&]<class T>(T) {
      using N = Native<T>;
      const N one = number<T>(1);
      const N zero = number<T>(0);
      const auto* a = static_cast<const N*>(p.a.buffer->memory());
      const auto* b = static_cast<const N*>(p.b.buffer->memory());
      auto* c = static_cast<N*>(p.c->memory());
      const auto gemm = form_for<T>(cublas_.sgemm, cublas_.dgemm, cublas_.cgemm, cublas_.zgemm);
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
      const auto trsm = form_for<T>(cublas_.strsm, cublas_.dtrsm, cublas_.ctrsm, cublas_.ztrsm);
      check(trsm(blas_, CUBLAS_SIDE_LEFT, half, code_of(use), diagonal, a.order(), b.columns, &one,
                 a.data<N>(), a.rows, b.data<N>(), b.rows));
    });
  }

  std::vector<std::int64_t> factor_lu(const Matrix& a) override {
    const Matrix exchanges(device_, i64, a.order(), 1);
    const cudaDataType type = code_of(a.type);
    const auto ask = [&](auto handle, auto options, std::size_t* on_device, std::size_t* on_host) {
      return cusolver_.getrf_size(handle, options, a.rows, a.columns, type, a.data(), a.rows, type, on_device,
                                  on_host);
    };
    const auto run = [&](auto handle, auto options, auto... workspace) {
      return cusolver_.getrf(handle, options, a.rows, a.columns, type, a.data(), a.rows,
                             exchanges.data<std::int64_t>(), type, workspace...);
    };
    with_workspace(ask, run);
    std::vector<std::int64_t> pivots(a.order());
    exchanges.buffer->download(pivots.data(), 0, exchanges.buffer->bytes());
    return pivots;
  }

  std::int64_t factor_cholesky(const Matrix& a) override {
    const cudaDataType type = code_of(a.type);
    return call(cusolver_.potrf_size, cusolver_.potrf, CUBLAS_FILL_MODE_UPPER, a.rows, type, a.data(), a.rows,
                type);
  }

  Matrix factor_qr(const Matrix& a) override {
    Matrix scales(device_, a.type, 1, a.order());
    const cudaDataType type = code_of(a.type);
    call(cusolver_.geqrf_size, cusolver_.geqrf, a.rows, a.columns, type, a.data(), a.rows, type,
         scales.data(), type);
    return scales;
  }

  // ormqr counts its workspace in an int, and takes about twice the matrix. So it gets a block of reflectors
  // and a block of columns at a time, which also keeps the workspace to a fraction of the device.
  void apply_q(const Matrix& a, const Matrix& t, Use use, const Matrix& c) override {
    const std::int64_t most = std::min<std::int64_t>(1 << 28, Device(device_).total_memory() / 256);
    const std::int64_t width = std::max<std::int64_t>(1, most / a.rows);
    const std::int64_t blocks = (a.order() + width - 1) / width;
    for (std::int64_t column = 0; column < c.columns; column += width) {
      for (std::int64_t step = 0; step < blocks; ++step) {
        // Q is the product of the reflectors in order, so its last ones act first.
        const std::int64_t first = width * (use == Use::plain ? blocks - 1 - step : step);
        reflect(a, t, use, c, {first, std::min(width, a.order() - first)},
                {column, std::min(width, c.columns - column)});
      }
    }
  }

  bool hermitian_eigen(const Matrix& a, const Matrix& values, bool vectors) override {
    const cudaDataType type = code_of(a.type);
    return call(cusolver_.syevd_size, cusolver_.syevd, job(vectors), CUBLAS_FILL_MODE_LOWER, a.rows, type,
                a.data(), a.rows, code_of(values.type), values.data(), type) == 0;
  }

  [[nodiscard]] bool has_general_eigen() const override { return cusolver_.geev != nullptr; }

  bool general_eigen(const Matrix& a, const Matrix& values, const Matrix* vectors) override {
    const cudaDataType type = code_of(a.type);
    const std::int64_t n = a.rows;
    return call(cusolver_.geev_size, cusolver_.geev, job(false), job(vectors != nullptr), n, type, a.data(),
                n, code_of(values.type), values.data(), type, nullptr, n, type, data_of(vectors), n,
                type) == 0;
  }

  // The faster gesvdp and gesvda give up the accuracy of small singular values.
  bool svd(const Matrix& a, const Matrix& values, const Matrix* u, const Matrix* vh) override {
    const cudaDataType type = code_of(a.type);
    const std::int64_t n = a.rows;
    const signed char wanted = u != nullptr ? 'A' : 'N';
    return call(cusolver_.gesvd_size, cusolver_.gesvd, wanted, wanted, n, n, type, a.data(), n,
                code_of(values.type), values.data(), type, data_of(u), n, type, data_of(vh), n, type) == 0;
  }

 private:
  struct Block {
    std::int64_t first;
    std::int64_t count;
  };

  /// Reflector j leaves the rows above j alone.
  void reflect(const Matrix& a, const Matrix& t, Use use, const Matrix& c, Block reflectors, Block columns) {
    const int m = narrow(a.rows);
    const std::int64_t j = reflectors.first;
    const Buffer info(device_, sizeof(int));
    perform(a.type, [&]<class T>(T) {
      using N = Native<T>;
      const auto with_operands = [&](auto routine, auto... rest) {
        check(routine(solver_, CUBLAS_SIDE_LEFT, code_of(use), narrow(m - j), narrow(columns.count),
                      narrow(reflectors.count), a.data<N>() + j * m + j, m, t.data<N>() + j,
                      c.data<N>() + columns.first * m + j, m, rest...));
      };
      int size = 0;
      with_operands(form_for<T>(cusolver_.sormqr_size, cusolver_.dormqr_size, cusolver_.cunmqr_size,
                                cusolver_.zunmqr_size),
                    &size);
      if (size < 0) fail(Code::unsupported, "cuSOLVER cannot count its workspace to apply a Q of {} rows", m);
      const Matrix work(device_, a.type, size, 1);
      with_operands(form_for<T>(cusolver_.sormqr, cusolver_.dormqr, cusolver_.cunmqr, cusolver_.zunmqr),
                    work.data<N>(), size, static_cast<int*>(info.memory()));
    });
    status_in(info);
  }

  static cusolverEigMode_t job(bool vectors) {
    return vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  }

  void check(cublasStatus_t status) const {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fail(status == CUBLAS_STATUS_ALLOC_FAILED ? Code::out_of_memory : Code::device_failure,
         "cuBLAS failed: {}", cublas_.status_string(status));
  }

  static void check(cusolverStatus_t status) {
    if (status == CUSOLVER_STATUS_SUCCESS) return;
    fail(status == CUSOLVER_STATUS_ALLOC_FAILED ? Code::out_of_memory : Code::device_failure,
         "cuSOLVER failed with status {}", static_cast<int>(status));
  }

  /// Threads take turns, since the handles hold workspaces. The default math mode never rounds to TF32.
  void perform(const std::function<void()>& work) {
    const std::scoped_lock lock(mutex_);
    device_.backend().with_stream([&](void* stream) {
      if (blas_ == nullptr) check(cublas_.create(&blas_));
      if (solver_ == nullptr) check(cusolver_.create(&solver_));
      if (options_ == nullptr) check(cusolver_.create_options(&options_));
      if (stream != stream_) {
        check(cublas_.set_stream(blas_, static_cast<cudaStream_t>(stream)));
        check(cusolver_.set_stream(solver_, static_cast<cudaStream_t>(stream)));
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

  BlasApi cublas_;
  SolverApi cusolver_;
  runtime::Context& device_;
  std::mutex mutex_;
  void* stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  cusolverDnParams_t options_ = nullptr;
};

std::unique_ptr<runtime::Library> open(runtime::Context& device) {
  using enum cuda::Component;
  const std::vector<void*> libraries = cuda::open_components(
      cuda::platform_of(device.backend().ordinal()), {cublas, cusolver}, {nvjitlink, cublas_lt, cusparse});
  return std::make_unique<Solver>(libraries[0], libraries[1], device);
}

}  // namespace
}  // namespace weft::cusolver

extern "C" const weft::runtime::Plugin weft_plugin{WEFT_VERSION, nullptr, weft::cusolver::open};

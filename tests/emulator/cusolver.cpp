// A stand-in for cuSOLVER's dense routines, on LAPACKE.
#include <complex>
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cusolverDn.h>
#include <lapacke.h>

#include "emulator/library.h"

struct cusolverDnContext : weft::emulator::Handle {};
struct cusolverDnParams {};

#define LAPACK_FORM(name) form_for<T>(LAPACKE_s##name, LAPACKE_d##name, LAPACKE_c##name, LAPACKE_z##name)

namespace weft::emulator {
namespace {

constexpr auto solver_call =
    library_call<CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_ALLOC_FAILED, CUSOLVER_STATUS_INVALID_VALUE>;
constexpr int by_columns = LAPACK_COL_MAJOR;

template <class T>
constexpr cudaDataType code_of = form_for<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

/// Calls `body(T{})` for the type that all the codes must name.
cusolverStatus_t typed_call(const char* name, std::initializer_list<cudaDataType> codes, const auto& body) {
  return solver_call(name, [&] {
    const cudaDataType code = *codes.begin();
    require(std::ranges::count(codes, code) == std::ssize(codes), "the data types differ");
    if (code == CUDA_R_32F) return body(float{});
    if (code == CUDA_R_64F) return body(double{});
    if (code == CUDA_C_32F) return body(std::complex<float>{});
    require(code == CUDA_C_64F, "no such data type");
    return body(std::complex<double>{});
  });
}

/// The sizes are arbitrary, but grow with the matrix, so that a workspace for another one will not do.
std::size_t device_bytes_for(int64_t m, int64_t n) { return 256 + 16 * (m + n); }
std::size_t host_bytes_for(int64_t n) { return 64 + n; }

cusolverStatus_t query(const char* name, cusolverDnHandle_t handle, int64_t m, int64_t n, size_t* on_device,
                       size_t* on_host) {
  return solver_call(name, [&] {
    handle->check();
    require(m >= 0 && n >= 0, "a size is negative");
    *on_device = device_bytes_for(m, n);
    *on_host = host_bytes_for(n);
  });
}

struct Workspace {
  void* on_device;
  size_t device_bytes;
  void* on_host;
  size_t host_bytes;
  int* info;
};

/// Queues a routine that returns LAPACK's status. It spoils both workspaces, as the real one would.
void enqueue_routine(const Handle& handle, int64_t m, int64_t n, const Workspace& work,
                     const std::function<int()>& routine) {
  require(work.device_bytes >= device_bytes_for(m, n) && work.host_bytes >= host_bytes_for(n),
          "a workspace is too small");
  handle.enqueue([=, scratch = device_array<char>(work.on_device, work.device_bytes),
                  info = device_array<int>(work.info, 1)] {
    std::memset(scratch.get(), junk, work.device_bytes);
    std::memset(work.on_host, junk, work.host_bytes);
    *info = routine();
  });
}

char letter_of(cublasFillMode_t half) {
  require(half == CUBLAS_FILL_MODE_LOWER || half == CUBLAS_FILL_MODE_UPPER, "no such triangle");
  return half == CUBLAS_FILL_MODE_UPPER ? 'U' : 'L';
}

char letter_of(cusolverEigMode_t job) { return job == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N'; }

/// The real one is reported to want about twice the matrix, and counts that in an int.
int reflection_values(int64_t m, int64_t n, int64_t k) {
  const int64_t values = 2 * m * std::max(n, k) + 1;
  require(values <= INT_MAX, "the workspace's size overflows");
  return static_cast<int>(values);
}

template <class T>
void reflect(const Handle& handle, cublasSideMode_t side, cublasOperation_t use, int m, int n, int k,
             const void* a, int lda, const void* tau, void* c, int ldc, void* work, int work_values,
             int* info) {
  require(side == CUBLAS_SIDE_LEFT, "the stand-in applies Q only from the left");
  require(use == CUBLAS_OP_N || use == (is_complex<T> ? CUBLAS_OP_C : CUBLAS_OP_T),
          "the operation does not suit the type");
  require(k <= m, "there are more reflectors than rows");
  require(work_values >= reflection_values(m, n, k), "the workspace is too small");
  const char letter = use == CUBLAS_OP_N ? 'N' : is_complex<T> ? 'C' : 'T';
  handle.enqueue([=, reflectors = device_matrix<T>(a, m, k, lda), scales = device_array<T>(tau, k),
                  target = device_matrix<T>(c, m, n, ldc), scratch = device_array<T>(work, work_values),
                  status = device_array<int>(info, 1)] {
    std::memset(static_cast<void*>(scratch.get()), junk, work_values * sizeof(T));
    *status = form_for<T>(LAPACKE_sormqr, LAPACKE_dormqr, LAPACKE_cunmqr, LAPACKE_zunmqr)(
        by_columns, 'L', letter, m, n, k, reflectors.get(), lda, scales.get(), target.get(), ldc);
  });
}

}  // namespace

// The last parameters of a 64-bit routine, and of its query.
#define WORKSPACE void *on_device, size_t device_bytes, void *on_host, size_t host_bytes, int *info
#define SIZES size_t *device_bytes, size_t *host_bytes
#define ENQUEUE(m, n, ...) \
  enqueue_routine(*handle, m, n, {on_device, device_bytes, on_host, host_bytes, info}, __VA_ARGS__)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
extern "C" {

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  // cuSOLVER takes NaNs like any other value.
  LAPACKE_set_nancheck(0);
  return solver_call(__func__, [&] { *handle = new cusolverDnContext; });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* options) {
  return solver_call(__func__, [&] { *options = new cusolverDnParams; });
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return solver_call(__func__, [&] { handle->set_stream(stream); });
}

cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m,
                                             int64_t n, cudaDataType, const void*, int64_t, cudaDataType,
                                             SIZES) {
  return query(__func__, handle, m, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n,
                                  cudaDataType type, void* a, int64_t lda, int64_t* pivots,
                                  cudaDataType compute_type, WORKSPACE) {
  return typed_call(__func__, {type, compute_type}, [&]<class T>(T) {
    const auto matrix = device_matrix<T>(a, m, n, lda);
    const auto exchanges = device_array<int64_t>(pivots, std::min(m, n));
    ENQUEUE(m, n, [=] {
      std::vector<lapack_int> narrow(std::min(m, n));
      const int status = LAPACK_FORM(getrf)(by_columns, m, n, matrix.get(), lda, narrow.data());
      std::ranges::copy(narrow, exchanges.get());
      return status;
    });
  });
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t,
                                             int64_t n, cudaDataType, const void*, int64_t, cudaDataType,
                                             SIZES) {
  return query(__func__, handle, n, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t, cublasFillMode_t half,
                                  int64_t n, cudaDataType type, void* a, int64_t lda,
                                  cudaDataType compute_type, WORKSPACE) {
  return typed_call(__func__, {type, compute_type}, [&]<class T>(T) {
    const auto matrix = device_matrix<T>(a, n, n, lda);
    const char triangle = letter_of(half);
    ENQUEUE(n, n, [=] { return LAPACK_FORM(potrf)(by_columns, triangle, n, matrix.get(), lda); });
  });
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m,
                                             int64_t n, cudaDataType, const void*, int64_t, cudaDataType,
                                             const void*, cudaDataType, SIZES) {
  return query(__func__, handle, m, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t, int64_t m, int64_t n,
                                  cudaDataType type, void* a, int64_t lda, cudaDataType tau_type, void* tau,
                                  cudaDataType compute_type, WORKSPACE) {
  return typed_call(__func__, {type, tau_type, compute_type}, [&]<class T>(T) {
    const auto matrix = device_matrix<T>(a, m, n, lda);
    const auto scales = device_array<T>(tau, std::min(m, n));
    ENQUEUE(m, n, [=] { return LAPACK_FORM(geqrf)(by_columns, m, n, matrix.get(), lda, scales.get()); });
  });
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t,
                                             cublasFillMode_t, int64_t n, cudaDataType, const void*, int64_t,
                                             cudaDataType, const void*, cudaDataType, SIZES) {
  return query(__func__, handle, n, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t job,
                                  cublasFillMode_t half, int64_t n, cudaDataType type, void* a, int64_t lda,
                                  cudaDataType w_type, void* w, cudaDataType compute_type, WORKSPACE) {
  return typed_call(__func__, {type, compute_type}, [&]<class T>(T) {
    require(w_type == code_of<Real<T>>, "the eigenvalues must be real");
    const auto matrix = device_matrix<T>(a, n, n, lda);
    const auto values = device_array<Real<T>>(w, n);
    const char triangle = letter_of(half);
    ENQUEUE(n, n, [=] {
      return form_for<T>(LAPACKE_ssyevd, LAPACKE_dsyevd, LAPACKE_cheevd, LAPACKE_zheevd)(
          by_columns, letter_of(job), triangle, n, matrix.get(), lda, values.get());
    });
  });
}

cusolverStatus_t cusolverDnXgeev_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t,
                                            cusolverEigMode_t, int64_t n, cudaDataType, const void*, int64_t,
                                            cudaDataType, const void*, cudaDataType, const void*, int64_t,
                                            cudaDataType, const void*, int64_t, cudaDataType, SIZES) {
  return query(__func__, handle, n, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXgeev(cusolverDnHandle_t handle, cusolverDnParams_t, cusolverEigMode_t left_job,
                                 cusolverEigMode_t job, int64_t n, cudaDataType type, void* a, int64_t lda,
                                 cudaDataType w_type, void* w, cudaDataType vl_type, void*, int64_t ldvl,
                                 cudaDataType vr_type, void* vr, int64_t ldvr, cudaDataType compute_type,
                                 WORKSPACE) {
  return typed_call(__func__, {type, vl_type, vr_type, compute_type}, [&]<class T>(T) {
    using Complex = std::complex<Real<T>>;
    require(left_job == CUSOLVER_EIG_MODE_NOVECTOR && ldvl >= 1, "cuSOLVER finds no left eigenvectors");
    require(w_type == code_of<T> || w_type == code_of<Complex>, "the eigenvalues' type does not suit");
    const int64_t kept = job == CUSOLVER_EIG_MODE_VECTOR ? n : 0;
    const auto matrix = device_matrix<T>(a, n, n, lda);
    const auto values = device_array<Complex>(w, n);
    const auto vectors = device_matrix<T>(vr, kept, kept, ldvr);
    ENQUEUE(n, n, [=] {
      const auto solve = [&](auto*... outputs) {
        return LAPACK_FORM(geev)(by_columns, 'N', letter_of(job), n, matrix.get(), lda, outputs..., nullptr,
                                 1, vectors.get(), ldvr);
      };
      if constexpr (is_complex<T>) {
        return solve(values.get());
      } else {
        std::vector<T> parts(2 * n);
        const int status = solve(parts.data(), parts.data() + n);
        // As real values, the imaginary parts follow all the real ones.
        if (w_type == type) std::ranges::copy(parts, reinterpret_cast<T*>(values.get()));
        for (int64_t k = 0; k < n && w_type != type; ++k) values.get()[k] = {parts[k], parts[n + k]};
        return status;
      }
    });
  });
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t, signed char,
                                             signed char, int64_t m, int64_t n, cudaDataType, const void*,
                                             int64_t, cudaDataType, const void*, cudaDataType, const void*,
                                             int64_t, cudaDataType, const void*, int64_t, cudaDataType,
                                             SIZES) {
  return query(__func__, handle, m, n, device_bytes, host_bytes);
}

cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t, signed char u_job,
                                  signed char vh_job, int64_t m, int64_t n, cudaDataType type, void* a,
                                  int64_t lda, cudaDataType s_type, void* s, cudaDataType u_type, void* u,
                                  int64_t ldu, cudaDataType vh_type, void* vh, int64_t ldvh,
                                  cudaDataType compute_type, WORKSPACE) {
  return typed_call(__func__, {type, u_type, vh_type, compute_type}, [&]<class T>(T) {
    require(m >= n, "cuSOLVER takes no wide matrix");
    require(s_type == code_of<Real<T>>, "the singular values must be real");
    for (const signed char job : {u_job, vh_job})
      require(job == 'A' || job == 'N', "the stand-in finds all the vectors or none");
    const auto matrix = device_matrix<T>(a, m, n, lda);
    const auto values = device_array<Real<T>>(s, n);
    const auto left = device_matrix<T>(u, m, u_job == 'A' ? m : 0, ldu);
    const auto right = device_matrix<T>(vh, n, vh_job == 'A' ? n : 0, ldvh);
    ENQUEUE(m, n, [=] {
      std::vector<Real<T>> unconverged(n);
      return LAPACK_FORM(gesvd)(by_columns, u_job, vh_job, m, n, matrix.get(), lda, values.get(), left.get(),
                                ldu, right.get(), ldvh, unconverged.data());
    });
  });
}

#define DEFINE_FORMS(name, Native, T)                                                                       \
  cusolverStatus_t name##_bufferSize(cusolverDnHandle_t handle, cublasSideMode_t, cublasOperation_t, int m, \
                                     int n, int k, const Native*, int, const Native*, const Native*, int,   \
                                     int* work_values) {                                                    \
    return solver_call(__func__, [&] {                                                                      \
      handle->check();                                                                                      \
      *work_values = reflection_values(m, n, k);                                                            \
    });                                                                                                     \
  }                                                                                                         \
  cusolverStatus_t name(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t use, int m,     \
                        int n, int k, const Native* a, int lda, const Native* tau, Native* c, int ldc,      \
                        Native* work, int work_values, int* info) {                                         \
    return solver_call(__func__, [&] {                                                                      \
      reflect<T>(*handle, side, use, m, n, k, a, lda, tau, c, ldc, work, work_values, info);                \
    });                                                                                                     \
  }
DEFINE_FORMS(cusolverDnSormqr, float, float)
DEFINE_FORMS(cusolverDnDormqr, double, double)
DEFINE_FORMS(cusolverDnCunmqr, cuComplex, std::complex<float>)
DEFINE_FORMS(cusolverDnZunmqr, cuDoubleComplex, std::complex<double>)
#undef DEFINE_FORMS

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

}  // namespace weft::emulator

// The functions of cuBLAS and cuSOLVER that the `cusolver` plug-in calls.
#pragma once
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "backends/cuda/library.h"

namespace weft::cusolver {

struct BlasApi {
  void* const library;
  WEFT_IMPORT(status_string, cublasGetStatusString);
  WEFT_IMPORT(create, cublasCreate);
  WEFT_IMPORT(set_stream, cublasSetStream);
  WEFT_IMPORT(sgemm, cublasSgemmStridedBatched_64);
  WEFT_IMPORT(dgemm, cublasDgemmStridedBatched_64);
  WEFT_IMPORT(cgemm, cublasCgemmStridedBatched_64);
  WEFT_IMPORT(zgemm, cublasZgemmStridedBatched_64);
  WEFT_IMPORT(strsm, cublasStrsm_64);
  WEFT_IMPORT(dtrsm, cublasDtrsm_64);
  WEFT_IMPORT(ctrsm, cublasCtrsm_64);
  WEFT_IMPORT(ztrsm, cublasZtrsm_64);
};

/// The type of cusolverDnXgeev or its query, given the first's `void` or the second's `const void`. Older
/// headers lack both.
template <class Data, class... Workspace>
using Geev = cusolverStatus_t(cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t,
                              int64_t, cudaDataType, Data*, int64_t, cudaDataType, Data*, cudaDataType, Data*,
                              int64_t, cudaDataType, Data*, int64_t, cudaDataType, Workspace...);
using GeevQuery = Geev<const void, size_t*, size_t*>;
using GeevRoutine = Geev<void, void*, size_t, void*, size_t, int*>;
#if CUSOLVER_VERSION >= 11705
static_assert(std::is_same_v<GeevQuery, decltype(cusolverDnXgeev_bufferSize)> &&
              std::is_same_v<GeevRoutine, decltype(cusolverDnXgeev)>);
#endif

struct SolverApi {
  void* const library;
  WEFT_IMPORT(create, cusolverDnCreate);
  WEFT_IMPORT(create_options, cusolverDnCreateParams);
  WEFT_IMPORT(set_stream, cusolverDnSetStream);
  WEFT_IMPORT(getrf_size, cusolverDnXgetrf_bufferSize);
  WEFT_IMPORT(getrf, cusolverDnXgetrf);
  WEFT_IMPORT(potrf_size, cusolverDnXpotrf_bufferSize);
  WEFT_IMPORT(potrf, cusolverDnXpotrf);
  WEFT_IMPORT(geqrf_size, cusolverDnXgeqrf_bufferSize);
  WEFT_IMPORT(geqrf, cusolverDnXgeqrf);
  WEFT_IMPORT(syevd_size, cusolverDnXsyevd_bufferSize);
  WEFT_IMPORT(syevd, cusolverDnXsyevd);
  WEFT_IMPORT(gesvd_size, cusolverDnXgesvd_bufferSize);
  WEFT_IMPORT(gesvd, cusolverDnXgesvd);
  WEFT_IMPORT(sormqr_size, cusolverDnSormqr_bufferSize);
  WEFT_IMPORT(sormqr, cusolverDnSormqr);
  WEFT_IMPORT(dormqr_size, cusolverDnDormqr_bufferSize);
  WEFT_IMPORT(dormqr, cusolverDnDormqr);
  WEFT_IMPORT(cunmqr_size, cusolverDnCunmqr_bufferSize);
  WEFT_IMPORT(cunmqr, cusolverDnCunmqr);
  WEFT_IMPORT(zunmqr_size, cusolverDnZunmqr_bufferSize);
  WEFT_IMPORT(zunmqr, cusolverDnZunmqr);
  /// Null in an older cuSOLVER.
  GeevQuery* const geev_size = reinterpret_cast<GeevQuery*>(dlsym(library, "cusolverDnXgeev_bufferSize"));
  GeevRoutine* const geev = reinterpret_cast<GeevRoutine*>(dlsym(library, "cusolverDnXgeev"));
};

}  // namespace weft::cusolver

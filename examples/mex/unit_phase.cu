// A MEX file with a CUDA kernel: z ./ abs(z) for a complex gpuArray, and 0 where z is 0.
//
//   mexcuda -v unit_phase.cu
//   unit_phase(gpuArray([3 + 4i, -2i]))
#include <cuComplex.h>

#include "gpu/mxGPUArray.h"
#include "mex.h"

__global__ void normalise(cuDoubleComplex* z, mwSize count) {
  const mwSize k = blockIdx.x * mwSize{blockDim.x} + threadIdx.x;
  if (k >= count) return;
  const double length = cuCabs(z[k]);
  if (length != 0) z[k] = make_cuDoubleComplex(cuCreal(z[k]) / length, cuCimag(z[k]) / length);
}

void mexFunction(int /*nlhs*/, mxArray* plhs[], int nrhs, const mxArray* prhs[]) {
  mxInitGPU();
  if (nrhs != 1) mexErrMsgIdAndTxt("unit_phase:input", "give one array");
  mxGPUArray* z = mxGPUCopyFromMxArray(prhs[0]);
  if (mxGPUGetClassID(z) != mxDOUBLE_CLASS || mxGPUGetComplexity(z) != mxCOMPLEX) {
    mxGPUDestroyGPUArray(z);
    mexErrMsgIdAndTxt("unit_phase:input", "the array must be complex and double");
  }

  const mwSize count = mxGPUGetNumberOfElements(z);
  const int threads = 256;
  if (count > 0) {
    normalise<<<(count + threads - 1) / threads, threads>>>(static_cast<cuDoubleComplex*>(mxGPUGetData(z)),
                                                            count);
  }
  const cudaError_t status = cudaGetLastError();

  plhs[0] = mxGPUCreateMxArrayOnGPU(z);
  mxGPUDestroyGPUArray(z);
  if (status != cudaSuccess) mexErrMsgIdAndTxt("unit_phase:cuda", "%s", cudaGetErrorString(status));
}

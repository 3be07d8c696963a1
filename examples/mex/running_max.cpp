// A MEX file in plain C++, which needs no GPU: the largest element so far, down each column of a gpuArray.
//
//   mexcuda running_max.cpp
//   running_max(gpuArray([1; 3; 2]))
#include <algorithm>
#include <numeric>

#include "gpu/mxGPUArray.h"
#include "mex.h"

void mexFunction(int /*nlhs*/, mxArray* plhs[], int nrhs, const mxArray* prhs[]) {
  mxInitGPU();
  if (nrhs != 1) mexErrMsgIdAndTxt("running_max:input", "give one array");
  const mxGPUArray* x = mxGPUCreateFromMxArray(prhs[0]);
  if (mxGPUGetClassID(x) != mxDOUBLE_CLASS || mxGPUGetComplexity(x) != mxREAL) {
    mexErrMsgIdAndTxt("running_max:input", "the array must be real and double");
  }

  const mwSize* size = mxGPUGetDimensions(x);
  mxGPUArray* y = mxGPUCreateGPUArray(mxGPUGetNumberOfDimensions(x), size, mxDOUBLE_CLASS, mxREAL,
                                      MX_GPU_DO_NOT_INITIALIZE);
  const auto* in = static_cast<const double*>(mxGPUGetDataReadOnly(x));
  auto* out = static_cast<double*>(mxGPUGetData(y));
  const mwSize count = mxGPUGetNumberOfElements(x);
  for (mwSize top = 0; top < count; top += size[0]) {
    std::partial_sum(in + top, in + top + size[0], out + top,
                     [](double a, double b) { return std::max(a, b); });
  }

  plhs[0] = mxGPUCreateMxArrayOnGPU(y);
  mxFree(const_cast<mwSize*>(size));
  mxGPUDestroyGPUArray(x);
  mxGPUDestroyGPUArray(y);
}

/* Every mxGPU function, from C: probe(COMMAND, ARGS...). */
#include "gpu/mxGPUArray.h"

static mxGPUArray* kept = NULL;
static void forget(void) { mxGPUDestroyGPUArray(kept); }

static mxArray* finish(const mxGPUArray* array) {
  mxArray* result = mxGPUCreateMxArrayOnGPU(array);
  mxGPUDestroyGPUArray(array);
  return result;
}

static mwSize read_sizes(const mxArray* given, mwSize* sizes) {
  const mwSize rank = (mwSize)mxGetNumberOfElements(given);
  for (mwSize k = 0; k < rank; ++k) sizes[k] = (mwSize)((const double*)mxGetData(given))[k];
  return rank;
}

static mxArray* row_of(const double* numbers, mwSize count) {
  mxArray* row = mxCreateDoubleMatrix(1, count, mxREAL);
  memcpy(mxGetData(row), numbers, (size_t)count * sizeof(double));
  return row;
}

/* These need no array of their own, or make one. */
static int run_making(const char* command, mxArray* out[], const mxArray* in[]) {
  mwSize sizes[8] = {1, 2};
  if (strcmp(command, "init") == 0) {
    out[0] = mxCreateLogicalScalar(mxInitGPU() == MX_GPU_SUCCESS);
  } else if (strcmp(command, "is_gpu") == 0) {
    out[0] = mxCreateDoubleScalar(mxIsGPUArray(in[0]) + mxGPUIsValidGPUData(in[0]));
  } else if (strcmp(command, "zeros") == 0) {
    const mwSize rank = read_sizes(in[0], sizes);
    out[0] = finish(mxGPUCreateGPUArray(rank, sizes, mxGetClassID(in[1]),
                                        mxIsComplex(in[1]) ? mxCOMPLEX : mxREAL, MX_GPU_INITIALIZE_VALUES));
  } else if (strcmp(command, "complex_integers") == 0) {
    mxGPUCreateGPUArray(2, sizes, mxINT8_CLASS, mxCOMPLEX, MX_GPU_INITIALIZE_VALUES);
  } else if (strcmp(command, "host_complex_zeros") == 0) {
    out[0] = finish(mxGPUCopyFromMxArray(mxCreateDoubleMatrix(1, 2, mxCOMPLEX)));
  } else if (strcmp(command, "resize") == 0) {
    mxGPUArray* copy = mxGPUCopyFromMxArray(in[0]);
    mxGPUSetDimensions(copy, sizes, read_sizes(in[1], sizes));
    out[0] = finish(copy);
  } else if (strcmp(command, "count_calls") == 0) {
    if (kept == NULL) kept = mxGPUCreateGPUArray(2, sizes, mxDOUBLE_CLASS, mxREAL, MX_GPU_INITIALIZE_VALUES);
    mexAtExit(forget);
    *(double*)mxGPUGetData(kept) += 1;
    out[0] = mxGPUCreateMxArrayOnGPU(kept);
  } else if (strcmp(command, "call_between_writes") == 0) {
    mxGPUArray* copy = mxGPUCopyFromMxArray(in[0]);
    double* data = (double*)mxGPUGetData(copy);
    mxArray* arguments[2] = {(mxArray*)in[1], finish(copy)};
    data[0] = 10;
    mexCallMATLAB(1, &out[1], 2, arguments, "feval");
    data[0] = 20;
    out[0] = arguments[1];
  } else {
    return 0;
  }
  return 1;
}

void mexFunction(int nlhs, mxArray* out[], int nrhs, const mxArray* in[]) {
  const char* command = mxArrayToString(in[0]);
  (void)nlhs;
  if (run_making(command, out, in + 1)) return;

  const mxGPUArray* a = mxGPUCreateFromMxArray(in[1]);
  const mxGPUArray* b = nrhs > 2 ? mxGPUCreateFromMxArray(in[2]) : NULL;
  if (strcmp(command, "view") == 0) out[0] = mxGPUCreateMxArrayOnGPU(a);
  if (strcmp(command, "host") == 0) out[0] = mxGPUCreateMxArrayOnCPU(a);
  if (strcmp(command, "real") == 0) out[0] = finish(mxGPUCopyReal(a));
  if (strcmp(command, "imag") == 0) out[0] = finish(mxGPUCopyImag(a));
  if (strcmp(command, "complex") == 0) out[0] = finish(mxGPUCreateComplexGPUArray(a, b));
  if (strcmp(command, "class") == 0)
    out[0] = mxCreateLogicalScalar(mxGPUGetClassID(a) == mxGetClassID(in[1]));
  if (strcmp(command, "same") == 0) out[0] = mxCreateLogicalScalar(mxGPUIsSame(a, b));
  if (strcmp(command, "address") == 0)
    out[0] = mxCreateDoubleScalar((double)(uintptr_t)mxGPUGetDataReadOnly(a));
  if (strcmp(command, "write_to_input") == 0) mxGPUGetData((mxGPUArray*)a);
  if (strcmp(command, "fail") == 0) mexErrMsgIdAndTxt("probe:fail", "without cleaning up");
  if (strcmp(command, "write_to_copy") == 0) {
    mxGPUArray* copy = mxGPUCopyGPUArray(a);
    *(double*)mxGPUGetData(copy) = -1;
    out[1] = mxCreateDoubleScalar((double)(uintptr_t)mxGPUGetData(copy));
    out[0] = finish(copy);
  }
  if (strcmp(command, "describe") == 0) {
    const mwSize* sizes = mxGPUGetDimensions(a);
    const mwSize rank = mxGPUGetNumberOfDimensions(a);
    double facts[8] = {mxGPUGetComplexity(a) == mxCOMPLEX, mxGPUIsSparse(a),
                       (double)mxGPUGetNumberOfElements(a)};
    for (mwSize k = 0; k < rank; ++k) facts[3 + k] = (double)sizes[k];
    out[0] = row_of(facts, 3 + rank);
    mxFree((void*)sizes);
  }
  mxGPUDestroyGPUArray(a);
  mxGPUDestroyGPUArray(b);
  if (strcmp(command, "use_destroyed") == 0) mxGPUGetClassID(a);
}

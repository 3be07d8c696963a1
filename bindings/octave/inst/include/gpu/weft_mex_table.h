/* How mxGPUArray.h reaches the loaded package, so that a MEX file links to no part of Weft.
   Compiled MEX files depend on this layout: members may only be appended, with a higher version. */
#pragma once
#include <octave/mxtypes.h>

enum { weft_mex_version = 1 };

/* A handle that is never dereferenced and never reused, so one that has been destroyed is an error. */
typedef struct mxGPUArray mxGPUArray;

typedef struct {
  mxClassID class_id;
  mxComplexity complexity;
  mwSize count;
  mwSize rank;
  const mwSize* dimensions;
} WeftMexLayout;

typedef enum { weft_mex_whole, weft_mex_real, weft_mex_imaginary } WeftMexPart;

/* A `void*` is an mxArray, which has another type inside Octave. `cuda` says whether the MEX file has CUDA
   code, and so which pointers it can use. */
typedef struct {
  int version;
  int (*start)(int cuda);
  int (*is_gpu_array)(const void* array);
  mxGPUArray* (*view)(int cuda, const void* array, int writable);
  mxGPUArray* (*create)(int cuda, mwSize rank, const mwSize* dimensions, mxClassID class_id,
                        mxComplexity complexity, int zeroed);
  mxGPUArray* (*copy)(int cuda, const mxGPUArray* array, WeftMexPart part);
  mxGPUArray* (*join)(int cuda, const mxGPUArray* real, const mxGPUArray* imaginary);
  void* (*publish)(int cuda, const mxGPUArray* array, int on_device);
  void* (*data)(int cuda, const mxGPUArray* array, int writing);
  WeftMexLayout (*layout)(const mxGPUArray* array);
  void (*reshape)(mxGPUArray* array, const mwSize* dimensions, mwSize rank);
  int (*is_same)(const mxGPUArray* first, const mxGPUArray* second);
  void (*destroy)(const mxGPUArray* array);
} WeftMexTable;

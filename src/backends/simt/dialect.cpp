#include "backends/simt/dialect.h"

#include <array>
#include <string_view>

namespace weft::simt {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view cuda;
  std::string_view opencl;
};

constexpr auto types = std::to_array<Spelling>({
    {"i8", "signed char", "char"},
    {"i16", "short", "short"},
    {"i32", "int", "int"},
    {"i64", "long long", "long"},
    {"u8", "unsigned char", "uchar"},
    {"u16", "unsigned short", "ushort"},
    {"u32", "unsigned", "uint"},
    {"u64", "unsigned long long", "ulong"},
    {"f32", "float", "float"},
});

constexpr auto macros = std::to_array<Spelling>({
    // Groups of 256 threads fit whatever registers a kernel takes, and launch bounds make ptxas spill.
    {"KERNEL", "extern \"C\" __global__ void", "__kernel void"},
    {"FUNCTION", "static __device__", "static"},
    {"GLOBAL", "", "__global"},
    {"SHARED", "__shared__", "__local"},
    {"RESTRICT", "__restrict__", "restrict"},
    {"THREAD", "threadIdx.x", "((u32)get_local_id(0))"},
    {"GROUP", "blockIdx.x", "((u32)get_group_id(0))"},
    {"GROUP_SIZE", "blockDim.x", "((u32)get_local_size(0))"},
    {"BARRIER()", "__syncthreads()", "barrier(CLK_LOCAL_MEM_FENCE)"},
    {"GLOBAL_BARRIER()", "__syncthreads()", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"UNROLL", "_Pragma(\"unroll\")", ""},
    {"ROLLED", "_Pragma(\"unroll 1\")", ""},
    // Intel's CPU driver reorders floating sums when it vectorises a loop.
    {"KEEP_ORDER", "", "_Pragma(\"clang loop vectorize(disable)\")"},
    // Both languages have vectors such as uint4, with members x, y, z and w.
    {"VECTOR_64(n)", "ulonglong##n", "ulong##n"},
    {"AS_F32(x)", "__uint_as_float(x)", "as_float(x)"},
    {"AS_U32(x)", "__float_as_uint(x)", "as_uint(x)"},
    {"MUL_HIGH_I64(a, b)", "__mul64hi(a, b)", "mul_hi(a, b)"},
    {"MUL_HIGH_U64(a, b)", "__umul64hi(a, b)", "mul_hi(a, b)"},
    {"ATOMIC_ADD_32(p, x)", "atomicAdd(p, x)", "atomic_add(p, x)"},
    {"ATOMIC_MIN_32(p, x)", "atomicMin(p, x)", "atomic_min(p, x)"},
    {"ATOMIC_MAX_32(p, x)", "atomicMax(p, x)", "atomic_max(p, x)"},
    {"ATOMIC_CAS_32(p, old, x)", "atomicCAS(p, old, x)", "atomic_cmpxchg(p, old, x)"},
    {"ATOMIC_ADD_64(p, x)", "atomicAdd(p, x)", "atom_add(p, x)"},
    {"ATOMIC_CAS_64(p, old, x)", "atomicCAS(p, old, x)", "atom_cmpxchg(p, old, x)"},
    // These say whether they did it. OpenCL 1.2 has no atomic load, and the others only as an extension.
    {"ATOMIC_LOADED(p, x)", "(x = *(volatile decltype(x)*)(p), true)", "false"},
    {"ATOMIC_TOOK_MIN_64(p, x)", "(atomicMin(p, x), true)", "false"},
    {"ATOMIC_TOOK_MAX_64(p, x)", "(atomicMax(p, x), true)", "false"},
    // Whether the hardware has added x to *p. CUDA's single form flushes subnormals, which cannot change a
    // sum with an x this large.
    {"ADDED_F32(p, x)", "(fabsf(x) >= 0x1p-100f && (atomicAdd(p, x), true))", "false"},
});

constexpr auto double_macros = std::to_array<Spelling>({
    {"f64", "double", "double"},
    {"AS_F64(x)", "__longlong_as_double((i64)(x))", "as_double(x)"},
    {"AS_U64(x)", "((u64)__double_as_longlong(x))", "as_ulong(x)"},
    {"ADDED_F64(p, x)", "(atomicAdd(p, x), true)", "false"},
});

}  // namespace

std::string prelude(Dialect dialect, Features features) {
  const auto spelled = [dialect](const Spelling& row) {
    return dialect == Dialect::cuda ? row.cuda : row.opencl;
  };
  std::string text;
  const auto define = [&](const auto& rows) {
    for (const Spelling& row : rows) {
      text.append("#define ").append(row.name).append(" ").append(spelled(row)).append("\n");
    }
  };
  // NVRTC takes --fmad=false in place of the first pragma.
  if (dialect == Dialect::opencl) {
    text += "#pragma OPENCL FP_CONTRACT OFF\n";
    if (features.doubles) text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    if (features.wide_atomics) text += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";
  }
  for (const Spelling& row : types) {
    text.append("typedef ").append(spelled(row)).append(" ").append(row.name).append(";\n");
  }
  define(macros);
  if (features.doubles) define(double_macros);
  return text;
}

}  // namespace weft::simt

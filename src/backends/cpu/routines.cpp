#include "backends/cpu/routines.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cmath>

namespace weft::cpu {
namespace {

/// The C library's gamma functions exceed 4 ULP, so they are computed in the next wider type.
template <class T, ir::Op Function>
T gamma_function(T x) {
  int sign = 0;  // std::lgamma would race on the global signgam.
  if constexpr (std::same_as<T, float>) {
    return static_cast<T>(Function == ir::Op::tgamma ? std::tgamma(double{x}) : ::lgamma_r(x, &sign));
  } else {
    return static_cast<T>(Function == ir::Op::tgamma ? ::tgammal(x) : ::lgammal_r(x, &sign));
  }
}

}  // namespace

Routine routine_for(const Target& target, ir::Op op, DType type) {
  const std::string name = fmt::format("{}{}", ir::name_of(op), type == f32 ? "f" : "");
  if (op == ir::Op::tgamma || op == ir::Op::lgamma) return {.name = "weft_" + name};
  if (target.library_bits == 0) return {.name = name};
  // libmvec's names follow the x86-64 vector function ABI.
  const auto lanes = static_cast<unsigned>(target.library_bits / (8 * size_of(type)));
  const char instructions = target.library_bits == 512 ? 'e' : target.library_bits == 256 ? 'd' : 'b';
  const char* parameters = ir::scalar_op(op).arity == 2 ? "vv" : "v";
  return {.name = fmt::format("_ZGV{}N{}{}_{}", instructions, lanes, parameters, name), .lanes = lanes};
}

void* find_routine(const std::string& name) {
  if (name == "weft_tgammaf") return reinterpret_cast<void*>(gamma_function<float, ir::Op::tgamma>);
  if (name == "weft_tgamma") return reinterpret_cast<void*>(gamma_function<double, ir::Op::tgamma>);
  if (name == "weft_lgammaf") return reinterpret_cast<void*>(gamma_function<float, ir::Op::lgamma>);
  if (name == "weft_lgamma") return reinterpret_cast<void*>(gamma_function<double, ir::Op::lgamma>);
  // A handle also finds what its library depends on, which includes libc.
  void* library = dlopen(name.starts_with("_ZGV") ? "libmvec.so.1" : "libm.so.6", RTLD_LAZY);
  return library != nullptr ? dlsym(library, name.c_str()) : nullptr;
}

}  // namespace weft::cpu

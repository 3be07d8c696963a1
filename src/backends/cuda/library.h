// Libraries that are opened at run time, so that the plug-in loads, and can say what is missing, without
// them.
#pragma once
#include <dlfcn.h>
#include <link.h>

#include "support/error.h"

namespace weft::cuda {

template <class Function>
Function* find_function(void* library, const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) fail(Code::device_unavailable, "the installed CUDA is too old: it lacks {}", name);
  return reinterpret_cast<Function*>(address);
}

inline const char* file_of(void* library) {
  const link_map* map = nullptr;
  ensure(dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0, "a library is not loaded");
  return map->l_name;
}

}  // namespace weft::cuda

#define WEFT_QUOTED(name) #name
/// A member that points at `function` in the member `library`. cuda.h renames some functions, such as
/// cuMemAlloc to cuMemAlloc_v2, so the symbol is quoted after that, and always matches the declaration.
#define WEFT_IMPORT(member, function) \
  decltype(function)* const member =  \
      ::weft::cuda::find_function<decltype(function)>(library, WEFT_QUOTED(function))

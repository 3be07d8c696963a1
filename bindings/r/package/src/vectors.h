// A weft_array is an ALTREP vector: R sees an ordinary one, whose data are fetched if R itself reads them.
#pragma once
#include <R_ext/Rdynload.h>

#include "session.h"
#include "value.h"

namespace weft::r {

/// Of a weft_array or an ordinary vector. Its shape is `dim`, or has rank 0 for one element.
[[nodiscard]] Value from_r(SEXP x);
/// The same, converted to a type.
[[nodiscard]] Array from_r(SEXP x, Type type);
/// The device of a weft_array that is on one.
[[nodiscard]] std::optional<Device> device_of(SEXP x);
[[nodiscard]] Type type_of(SEXP x);
[[nodiscard]] unsigned taints_of(SEXP x);
/// For a weft_array that R has not seen yet.
void set_taints(SEXP x, unsigned taints);

/// A weft_array, with `dim` if it has two or more axes, and then any other attributes in a named list.
[[nodiscard]] SEXP to_r(const Value& value, SEXP attributes = R_NilValue);
/// A list of them.
[[nodiscard]] SEXP to_r(const Values& values);
/// An ordinary vector with the values of a weft_array, and all its attributes but the class.
[[nodiscard]] SEXP gather(SEXP x);

/// While one lives, an ordinary vector is copied to the device only once.
class UploadCache {
 public:
  UploadCache();
  UploadCache(const UploadCache&) = delete;
  UploadCache& operator=(const UploadCache&) = delete;
  ~UploadCache();

  /// Whether one lives, which is while arrayfun traces.
  [[nodiscard]] static bool is_open();
};

/// Gives R the ownership of a copy of `object`.
template <class T>
[[nodiscard]] SEXP own(const T& object, const char* tag) {
  SEXP pointer = call_r([tag] {
    SEXP empty = PROTECT(R_MakeExternalPtr(nullptr, Rf_install(tag), R_NilValue));
    R_RegisterCFinalizer(empty, [](SEXP dying) { delete static_cast<T*>(R_ExternalPtrAddr(dying)); });
    UNPROTECT(1);
    return empty;
  });
  R_SetExternalPtrAddr(pointer, new T(object));
  return pointer;
}

template <class T>
[[nodiscard]] T& owned(SEXP pointer) {
  if (TYPEOF(pointer) != EXTPTRSXP || R_ExternalPtrAddr(pointer) == nullptr) {
    throw Error(Code::invalid_argument, "this is not a live object of Weft's");
  }
  return *static_cast<T*>(R_ExternalPtrAddr(pointer));
}

void register_vectors(DllInfo* library);

}  // namespace weft::r

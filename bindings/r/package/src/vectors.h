// A weft_array is an ALTREP vector: R sees an ordinary one, whose data are fetched if R itself reads them.
#pragma once
#include <R_ext/Rdynload.h>

#include "plain.h"
#include "session.h"
#include "value.h"

namespace weft::r {

/// Whether it is a logical, integer, double or complex vector, of any class.
[[nodiscard]] bool has_numbers(SEXP x);
/// The same, with no attribute.
[[nodiscard]] bool is_bare_vector(SEXP x);
/// Whether Weft holds its values, and it has the class weft_array and no other.
[[nodiscard]] bool is_weft_array(SEXP x);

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

/// Lets go of a weft_array's values now, not when R collects it, unless R counts more than one reference to
/// it. The caller knows that nothing will use that one.
void release_unless_shared(SEXP x);

/// A weft_array like `x`, whose array is that of `x` after `edit`. The edit may not change its type or shape.
///
/// In `x[i] <- value` the array should change in place. But while the method runs, the variable and the call
/// both refer to `x`, and R can only say that more than one thing does. So the edit waits until the result is
/// first used. If the result `replaces_variable`, and by then nothing else refers to `x`, it takes over the
/// array.
[[nodiscard]] SEXP edited(SEXP x, bool replaces_variable, std::function<void(Array&)> edit);

/// Gives R the ownership of `object`.
template <class T>
[[nodiscard]] SEXP own(T object, const char* tag) {
  SEXP pointer = call_r([tag] {
    SEXP empty = PROTECT(R_MakeExternalPtr(nullptr, Rf_install(tag), R_NilValue));
    R_RegisterCFinalizer(empty, [](SEXP dying) { delete static_cast<T*>(R_ExternalPtrAddr(dying)); });
    UNPROTECT(1);
    return empty;
  });
  R_SetExternalPtrAddr(pointer, new T(std::move(object)));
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

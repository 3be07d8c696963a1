// Lending, adopting and DLPack, on a device whose memory is the host's.
#include <dlpack/dlpack.h>

#include "check.h"

static void lending(void) {
  weft_array a = VECTOR(1, 2, 3);
  weft_array copy = weft_copy(a);
  weft_array pending = weft_negate(a);
  weft_scope_begin();
  const weft_loan writing = weft_borrow_for_writing(a, WEFT_F64);
  CHECK(writing.handle != NULL && writing.count == 3 && writing.stream == NULL);
  ((double*)writing.memory)[1] = 9;
  CHECK_FAILS(weft_assign(a, copy), WEFT_INVALID_ARGUMENT, "weft_assign: ");
  CHECK_NULL(weft_abs(writing.handle), WEFT_INVALID_ARGUMENT, "is a loan");
  weft_scope_end();
  CHECK_VALUES(a, 1, 9, 3);
  CHECK_VALUES(copy, 1, 2, 3);
  CHECK_VALUES(pending, -1, -2, -3);

  const weft_loan reading = weft_borrow_for_reading(a, WEFT_F64);
  CHECK_OK(weft_free(a));
  CHECK(reading.memory == writing.memory && ((const double*)reading.memory)[1] == 9);
  CHECK_OK(weft_free(reading.handle));
  CHECK_NULL(weft_borrow_for_reading(copy, WEFT_F32).handle, WEFT_TYPE_MISMATCH, "weft_borrow_for_reading: ");
  void* stream = &stream;
  CHECK(weft_native_stream(weft_current_device(), &stream) == WEFT_OK && stream == NULL);
}

static void count_release(void* memory, void* releases) { *(int*)releases += *(float*)memory == 1; }

static void adopting(void) {
  float memory[] = {1, 2};
  int releases = 0;
  for (int writable = 0; writable < 2; ++writable) {
    weft_scope_begin();
    weft_array a = weft_adopt(memory, writable, WEFT_F32, WEFT_SHAPE(2), count_release, &releases);
    CHECK_OK(weft_assign_index(a, WEFT_LIST(weft_int(1)), weft_int(5)));
    CHECK_VALUES(a, 1, 5);
    weft_scope_end();
    CHECK(releases == writable + 1 && memory[1] == (writable ? 5 : 2));
  }
  CHECK_NULL(weft_adopt(memory, true, WEFT_F32, WEFT_SHAPE(2), NULL, NULL), WEFT_INVALID_ARGUMENT,
             "`deleter`");
}

static void dlpack(void) {
  weft_array a = VECTOR(1, 2, 3);
  const weft_loan loan = weft_borrow_for_reading(a, WEFT_F64);
  weft_free(loan.handle);
  DLManagedTensor* copied = weft_to_dlpack(a);
  CHECK(copied->dl_tensor.data != loan.memory && copied->dl_tensor.shape[0] == 3);
  weft_array back = weft_copy_from_dlpack(copied);
  copied->deleter(copied);
  CHECK_VALUES(back, 1, 2, 3);

  DLManagedTensor* moved = weft_move_to_dlpack(a);
  CHECK(moved->dl_tensor.data == loan.memory);
  CHECK_VALUES(weft_numel(a), 0);
  CHECK_VALUES(weft_from_dlpack(moved), 1, 2, 3);
  CHECK_NULL(weft_from_dlpack(NULL), WEFT_INVALID_ARGUMENT, "`tensor` is NULL");
}

/// With an older header the tensor is opaque, and can only be passed on.
static void dlpack_versioned(void) {
  weft_array a = VECTOR(1, 2, 3);
  const weft_loan own = weft_borrow_for_reading(a, WEFT_F64);
  weft_free(own.handle);
  struct DLManagedTensorVersioned* (*const exports[])(weft_array) = {
      weft_to_dlpack_versioned, weft_to_dlpack_read_only, weft_move_to_dlpack_versioned};
  for (int k = 0; k < 3; ++k) {
    weft_array back = weft_from_dlpack_versioned(exports[k](a));
    const weft_loan loan = weft_borrow_for_reading(back, WEFT_F64);
    CHECK((loan.memory == own.memory) == (k > 0));
    double values[3] = {0};
    CHECK(weft_to_host(back, values, 3, WEFT_F64) == WEFT_OK && values[0] == 1 && values[2] == 3);
    weft_free(loan.handle);
    weft_free(back);
  }
  CHECK_VALUES(weft_numel(a), 0);
  CHECK_NULL(weft_from_dlpack_versioned(NULL), WEFT_INVALID_ARGUMENT, "`tensor` is NULL");
}

void test_interop(void) {
  lending();
  adopting();
  dlpack();
  dlpack_versioned();
}

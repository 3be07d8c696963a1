// Devices, handles, scopes, transfers and indexing.
#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static weft_dtype type_of(weft_array a) {
  weft_dtype type = WEFT_BOOL;
  CHECK_OK(weft_get_dtype(a, &type));
  return type;
}

static void devices(void) {
  weft_device current = weft_current_device();
  CHECK(weft_find_device(weft_device_id(current)) == current && strlen(weft_device_name(current)) > 0);
  int64_t total = 0;
  int64_t available = 0;
  CHECK_OK(weft_device_total_memory(current, &total));
  CHECK_OK(weft_device_available_memory(current, &available));
  CHECK(0 < available && available <= total);
  size_t count = 0;
  weft_device first[2] = {NULL, NULL};
  CHECK_OK(weft_devices(first, 1, &count));
  CHECK(count >= 1 && first[0] != NULL && first[1] == NULL);

  weft_device reference = weft_find_device("reference");
  weft_scope_begin();
  CHECK_OK(weft_set_device(reference));
  weft_array there = weft_keep(VECTOR(1, 2));
  weft_scope_end();
  CHECK(weft_get_device(there) == reference && weft_current_device() == current);
  weft_array here = weft_to_device(there, current);
  CHECK(weft_get_device(here) == current);
  CHECK_OK(weft_device_wait(current));
  CHECK_OK(weft_device_cancel(current));
  CHECK_VALUES(here, 1, 2);
}

static void sizes_past_32_bits(void) {
  const int64_t length = (INT64_C(1) << 32) + 2;
  weft_array a = weft_iota(weft_int(length));
  int64_t count = 0;
  CHECK(!weft_get_numel(a, &count) && count == length);
  CHECK_VALUES(weft_index(a, WEFT_LIST(weft_int(length - 1))), 0x1p32 + 1);
}

static void transfers(void) {
  const int16_t given[] = {1, -2, 3, 4, 5, 6};
  weft_array a = weft_from_host(given, 6, WEFT_I16, WEFT_SHAPE(2, 3));
  int64_t shape[2] = {0, 0};
  int64_t count = 0;
  int64_t extent = 0;
  int rank = 0;
  CHECK(!weft_get_shape(a, shape, 2) && !weft_get_numel(a, &count) && !weft_get_rank(a, &rank));
  CHECK_OK(weft_get_extent(a, 1, &extent));
  CHECK(shape[0] == 2 && shape[1] == 3 && count == 6 && rank == 2 && extent == 3 && type_of(a) == WEFT_I16);
  uint8_t bytes[6];
  CHECK(!weft_to_host(a, bytes, 6, WEFT_U8) && bytes[1] == 0 && bytes[5] == 6);
  char* text = weft_to_string(a);
  CHECK(strcmp(text, "i16 {2, 3}\n   1  3  5\n  -2  4  6") == 0);
  free(text);

  double complex z = 1 + 2 * I;
  CHECK_OK(weft_item(weft_square(weft_number(&z, WEFT_C128)), &z, WEFT_C128));
  CHECK(creal(z) == -3 && cimag(z) == 4);
  uint64_t large = UINT64_MAX;
  CHECK_OK(weft_item(weft_subtract(weft_number(&large, WEFT_U64), weft_int(1)), &large, WEFT_U64));
  CHECK(large == UINT64_MAX - 1);
  const unsigned char truths[] = {0, 1, 7};
  CHECK_VALUES(weft_sum(weft_from_host(truths, 3, WEFT_BOOL, WEFT_SHAPE(3))), 2);
  CHECK_OK(weft_to_host(weft_from_host(NULL, 0, WEFT_F32, WEFT_SHAPE(0, 4)), NULL, 0, WEFT_F32));
  CHECK_VALUES(weft_ones(WEFT_SCALAR, WEFT_F32), 1);

  const char* names[] = {"bool", "i8",  "i16", "i32", "i64", "u8",  "u16",
                         "u32",  "u64", "f32", "f64", "c64", "c128"};
  const weft_dtype types[] = {WEFT_BOOL, WEFT_I8,  WEFT_I16, WEFT_I32, WEFT_I64, WEFT_U8,  WEFT_U16,
                              WEFT_U32,  WEFT_U64, WEFT_F32, WEFT_F64, WEFT_C64, WEFT_C128};
  for (int k = 0; k < 13; ++k) CHECK(strcmp(weft_name_of(types[k]), names[k]) == 0);
  CHECK(weft_size_of(WEFT_C64) == 8);
}

static void host_numbers_adopt_types(void) {
  weft_array singles = weft_ones(WEFT_SHAPE(2), WEFT_F32);
  weft_array half = weft_double(0.5);
  CHECK(type_of(weft_multiply(singles, half)) == WEFT_F32);
  CHECK(type_of(weft_multiply(singles, weft_copy(half))) == WEFT_F64);
  CHECK_OK(weft_assign(half, VECTOR(2, 3)));
  CHECK_VALUES(weft_multiply(singles, half), 2, 3);
}

static void indexing(void) {
  weft_array a = MATRIX(2, 1, 2, 3, 4, 5, 6);
  CHECK_VALUES(weft_index(a, WEFT_LIST(weft_all(), weft_int(1))), 3, 4);
  CHECK_VALUES(weft_index(a, WEFT_LIST(weft_int(1), weft_range(weft_int(1), weft_int(3)))), 4, 6);
  CHECK_VALUES(weft_index(a, WEFT_LIST(weft_range_by(weft_int(5), weft_int(0), weft_int(-2)))), 6, 4, 2);
  CHECK_VALUES(weft_index(a, WEFT_LIST(INTEGERS(4, 0))), 5, 1);

  weft_array before = weft_copy(a);
  CHECK_OK(weft_assign_index(a, WEFT_LIST(weft_greater(a, weft_int(4))), weft_int(0)));
  CHECK_OK(weft_assign_index(a, WEFT_LIST(weft_greater(a, weft_int(99))), weft_int(1)));
  CHECK_OK(weft_assign_index(a, WEFT_LIST(weft_all(), weft_int(0)), VECTOR(8, 9)));
  CHECK_VALUES(a, 8, 9, 3, 4, 0, 0);
  CHECK_VALUES(before, 1, 2, 3, 4, 5, 6);
}

static void scopes_free_their_handles(void) {
  weft_scope_begin();
  weft_scope_begin();
  weft_array dropped = weft_int(1);
  weft_array kept = weft_keep(weft_int(2));
  for (int k = 0; k < 1000; ++k) CHECK_OK(weft_free(weft_int(k)));
  weft_array last = weft_int(3);
  weft_scope_end();
  // These take over the slots, but the old handles do not come back to life.
  CHECK_VALUES(weft_add(weft_int(4), weft_int(5)), 9);
  CHECK_NULL(weft_copy(dropped), WEFT_INVALID_ARGUMENT, "weft_copy: argument 1 has been freed");
  CHECK_NULL(weft_copy(last), WEFT_INVALID_ARGUMENT, "has been freed");
  CHECK_VALUES(kept, 2);
  weft_scope_end();
  CHECK_FAILS(weft_free(kept), WEFT_INVALID_ARGUMENT, "has been freed");
  CHECK_OK(weft_free(NULL));
}

/// a * b - 1 is -2^-60, which only a fused multiply-add keeps.
static bool fuses(void) {
  double result = 1;
  weft_array product = weft_multiply(VECTOR(1 + 0x1p-30, 1), VECTOR(1 - 0x1p-30, 1));
  CHECK_OK(weft_item(weft_min(weft_subtract(product, weft_int(1))), &result, WEFT_F64));
  CHECK(result == 0 || result == -0x1p-60);
  return result != 0;
}

static void fast_arithmetic_ends_with_its_scope(void) {
  weft_scope_begin();
  CHECK_OK(weft_set_fast(true));
#ifdef __x86_64__
  CHECK(fuses() || !__builtin_cpu_supports("fma"));
#endif
  weft_scope_end();
  CHECK(!fuses());
}

void test_arrays(void) {
  devices();
  transfers();
  sizes_past_32_bits();
  host_numbers_adopt_types();
  indexing();
  scopes_free_their_handles();
  fast_arithmetic_ends_with_its_scope();
}

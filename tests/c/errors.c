// Failures: their statuses, their messages, and how they travel.
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

static void bad_arguments(void) {
  weft_array a = VECTOR(1, 2, 3);
  double room[3];
  const int bad = WEFT_INVALID_ARGUMENT;
  CHECK_NULL(weft_add(a, NULL), bad, "weft_add: argument 2 is NULL");
  CHECK_NULL(weft_abs((weft_array)room), bad, "was never a handle");
  CHECK_NULL(weft_abs(weft_all()), bad, "a subscript and not an array");
  CHECK_NULL(weft_cast(a, (weft_dtype)99), bad, "argument 2 is 99, which is not a weft_dtype");
  CHECK_NULL(weft_sort(a, 0, (weft_order)-1), bad, "argument 3 is -1, which is not a weft_order");
  CHECK_NULL(weft_stack(WEFT_LIST(a, NULL), 0), bad, "list[1] is NULL");
  CHECK_NULL(weft_stack((weft_list){.count = 2}, 0), bad, "`items` is NULL");
  CHECK_NULL(weft_zeros((weft_shape){.rank = 2}, WEFT_F64), bad, "`extents` is NULL");
  CHECK_NULL(weft_zeros((weft_shape){.rank = SIZE_MAX}, WEFT_F64), bad, "the limit is 32");
  CHECK_NULL(weft_from_host(NULL, 3, WEFT_F64, WEFT_SHAPE(3)), bad, "`values` is NULL");
  CHECK_NULL(weft_from_host(room, 3, WEFT_F64, WEFT_SHAPE(4)), WEFT_SIZE_MISMATCH, "3 values were given");
  CHECK_NULL(weft_arrayfun(NULL, NULL, WEFT_LIST(a)), bad, "`f` is NULL");
  CHECK_NULL(weft_arrayfun(NULL, NULL, (weft_list){0}), bad, "the list is empty");
  CHECK_NULL(weft_find_device(NULL), bad, "`id` is NULL");
  CHECK_NULL(weft_find_device("cuda:99"), WEFT_DEVICE_UNAVAILABLE, "cuda");
  CHECK_NULL(weft_lu(NULL).u, bad, "weft_lu: argument 1 is NULL");
  CHECK_FAILS(weft_get_rank(a, NULL), bad, "`rank` is NULL");
  CHECK_FAILS(weft_get_shape(a, NULL, 0), WEFT_SIZE_MISMATCH, "there is room for 0");
  CHECK_FAILS(weft_to_host(a, room, 2, WEFT_F64), WEFT_SIZE_MISMATCH, "has 3 elements, but 2");
  CHECK_FAILS(weft_item(a, room, WEFT_F64), WEFT_SIZE_MISMATCH, "not one element");
  CHECK_FAILS(weft_device_wait(NULL), bad, "argument 1 is NULL");
  CHECK_FAILS(weft_break_if(weft_int(1)), WEFT_TRACING, "there is no loop");
  CHECK_FAILS(weft_fail(WEFT_OK, "fine"), bad, "0 is not a failure");
  CHECK_NULL(weft_bit_not(a), WEFT_TYPE_MISMATCH, "weft_bit_not: ");
  CHECK_NULL(weft_eval(weft_iota(weft_int(INT64_C(1) << 46))), WEFT_OUT_OF_MEMORY, "memory");
}

static void advice_names_functions_of_c(void) {
  weft_array a = VECTOR(1, 2, 3);
  CHECK_NULL(
      weft_add(a, weft_to_device(a, weft_find_device("reference"))), WEFT_DEVICE_MISMATCH,
      "weft_add: the arrays are on different devices, cpu and reference; copy one with weft_to_device");
  CHECK_NULL(weft_max(weft_iota(weft_int(0))), WEFT_INVALID_ARGUMENT, "; test weft_numel(a) first");
}

static void an_expression_keeps_its_first_cause(void) {
  double x = 0;
  weft_array sum = weft_sum(weft_sqrt(weft_add(VECTOR(1, 2), VECTOR(1, 2, 3))));
  CHECK_FAILS(weft_item(sum, &x, WEFT_F64), WEFT_SIZE_MISMATCH, "weft_add: ");
  CHECK_FAILS(weft_item(sum, &x, WEFT_F64), WEFT_INVALID_ARGUMENT, "weft_item: argument 1 is NULL");
}

CALLBACK(give_status) { return *(int*)data; }
CALLBACK(explain) { return weft_fail(77, "the model is not loaded"); }
CALLBACK(nested_failure) {
  weft_loop(weft_int(0), in[0], explain, NULL);
  CHECK(weft_int(1) == NULL);
  out[0] = in[0];
  return WEFT_OK;
}

CALLBACK(look_up) {
  out[0] = weft_index(data, WEFT_LIST(in[0]));
  return WEFT_OK;
}
static const int look_up_line = __LINE__ - 3;

CALLBACK(ignore_failure) {
  weft_assign(data, in[0]);
  out[0] = in[0];
  return WEFT_OK;
}

CALLBACK(escape) {
  weft_scope_begin();
  *(weft_array*)data = out[0] = in[0];
  return WEFT_OK;
}

CALLBACK(end_scope) { return weft_scope_end(); }
CALLBACK(read_traced) { return weft_to_host(in[0], data, 1, WEFT_F64); }

static void failures_leave_callbacks(void) {
  const weft_list k = WEFT_LIST(INTEGERS(0, 1, 5));
  int status = 1234;
  CHECK_NULL(weft_arrayfun(give_status, &status, k), 1234,
             "weft_arrayfun: the callback returned status 1234");
  CHECK_NULL(weft_sort_with(k.items[0], 0, give_status, &status), 1234, "weft_sort_with: the callback");
  status = WEFT_OK;
  CHECK_NULL(weft_arrayfun(give_status, &status, k), WEFT_INVALID_ARGUMENT, "did not set out[0]");
  CHECK_NULL(weft_arrayfun(nested_failure, NULL, k), 77, "the model is not loaded");
  CHECK_NULL(weft_arrayfun(ignore_failure, weft_int(0), k), WEFT_TRACING, "weft_assign: ");
  CHECK_NULL(weft_arrayfun(end_scope, NULL, k), WEFT_INVALID_ARGUMENT, "there is no scope to end");
  double x = 0;
  CHECK_NULL(weft_arrayfun(read_traced, &x, k), WEFT_TRACING, "weft_to_host: ");

  char place[512];
  snprintf(place, sizeof place,
           "weft_index: index 5 is out of bounds for an array of 2 elements (element 2, at %s:%d)", __FILE__,
           look_up_line);
  CHECK_NULL(weft_eval(weft_arrayfun(look_up, VECTOR(1, 2), k)), WEFT_OUT_OF_BOUNDS, place);

  weft_array escaped = NULL;
  CHECK_VALUES(weft_arrayfun(escape, &escaped, k), 0, 1, 5);
  CHECK_NULL(weft_abs(escaped), WEFT_INVALID_ARGUMENT, "has been freed");
}

static void* elsewhere(void* shared) {
  CHECK(weft_last_status() == WEFT_OK);
  CHECK_FAILS(weft_scope_end(), WEFT_INVALID_ARGUMENT, "there is no scope to end");
  CHECK_VALUES(shared, 1, 2);
  return weft_int(3);
}

static void threads_share_handles_but_not_errors(void) {
  weft_fail(50, "mine");
  pthread_t thread;
  void* made = NULL;
  const bool ran = !pthread_create(&thread, NULL, elsewhere, VECTOR(1, 2)) && !pthread_join(thread, &made);
  CHECK(ran);
  CHECK(weft_last_status() == 50 && strcmp(weft_last_error(), "mine") == 0);
  CHECK_VALUES(made, 3);
  CHECK_OK(weft_free(made));
}

void test_errors(void) {
  bad_arguments();
  advice_names_functions_of_c();
  an_expression_keeps_its_first_cause();
  failures_leave_callbacks();
  threads_share_handles_but_not_errors();
}

// arrayfun, control flow and the algorithms that take operators.
#include "check.h"

CALLBACK(distance) {
  weft_array patches = data;
  weft_array n = weft_extent(patches, 1);
  weft_array p = weft_index(patches, WEFT_LIST(weft_all(), weft_divide(in[0], n)));
  weft_array q = weft_index(patches, WEFT_LIST(weft_all(), weft_remainder(in[0], n)));
  out[0] = weft_sum(weft_square(weft_subtract(p, q)));
  return WEFT_OK;
}

CALLBACK(add) {
  out[0] = weft_add(in[0], in[1]);
  return WEFT_OK;
}

CALLBACK(multiply) {
  out[0] = weft_multiply(in[0], in[1]);
  return WEFT_OK;
}

CALLBACK(greater) {
  out[0] = weft_greater(in[0], in[1]);
  return WEFT_OK;
}

CALLBACK(remainder_of) {
  out[0] = weft_remainder(in[0], data);
  return WEFT_OK;
}

CALLBACK(pair_and_nested_sum) {
  out[0] = weft_stack(WEFT_LIST(in[0], in[1]), 0);
  out[1] = weft_sum(
      weft_arrayfun(multiply, NULL, WEFT_LIST(weft_ones(WEFT_TRACED_SHAPE(in[0]), WEFT_I64), in[1])));
  return WEFT_OK;
}

static void functions(void) {
  CHECK_VALUES(weft_arrayfun(distance, MATRIX(2, 1, 2, 4, 6), WEFT_LIST(weft_iota(weft_int(4)))), 0, 25, 25,
               0);
  weft_array results[2];
  CHECK_OK(weft_arrayfun_n(pair_and_nested_sum, NULL, WEFT_LIST(INTEGERS(0, 3), weft_int(5)), results, 2));
  CHECK_VALUES(results[0], 0, 5, 3, 5);
  CHECK_VALUES(results[1], 0, 15);
}

typedef struct {
  weft_array value, steps;
} Collatz;

CALLBACK(above_one) {
  out[0] = weft_greater(((Collatz*)data)->value, weft_int(1));
  return WEFT_OK;
}

CALLBACK(triple) { return weft_assign(data, weft_add(weft_multiply(data, weft_int(3)), weft_int(1))); }
CALLBACK(halve) { return weft_assign(data, weft_divide(data, weft_int(2))); }

CALLBACK(collatz_step) {
  const Collatz* state = data;
  weft_when(weft_remainder(state->value, weft_int(2)), triple, halve, state->value);
  return weft_assign(state->steps, weft_add(state->steps, weft_int(1)));
}

CALLBACK(collatz) {
  Collatz state = {weft_variable(in[0]), weft_variable(weft_int(0))};
  out[0] = state.steps;
  return weft_loop_while(above_one, collatz_step, &state);
}

CALLBACK(leave) { return weft_break_if(weft_int(1)); }

CALLBACK(count_until_five) {
  weft_when(weft_equal(in[0], weft_int(5)), leave, NULL, NULL);
  weft_array bin = weft_remainder(in[0], weft_int(2));
  weft_assign_index(data, WEFT_LIST(bin), weft_add(weft_index(data, WEFT_LIST(bin)), weft_int(1)));
  return WEFT_OK;
}

CALLBACK(parities) {
  out[0] = weft_variable(weft_zeros(WEFT_SHAPE(2), WEFT_I32));
  return weft_loop(weft_int(0), in[0], count_until_five, out[0]);
}

static void control_flow(void) {
  CHECK_VALUES(weft_arrayfun(collatz, NULL, WEFT_LIST(INTEGERS(1, 6, 27))), 0, 8, 111);
  CHECK_VALUES(weft_arrayfun(parities, NULL, WEFT_LIST(INTEGERS(2, 9))), 1, 1, 3, 2);

  // The same functions run directly, and the rest of a body does nothing once the loop is left.
  weft_array nine = weft_int(9);
  weft_array result = NULL;
  CHECK_OK(collatz(&nine, &result, NULL));
  CHECK_VALUES(result, 19);
  CHECK_OK(parities(&nine, &result, NULL));
  CHECK_VALUES(result, 3, 2);
}

static void algorithms(void) {
  weft_array a = INTEGERS(3, 2, 5, 4);
  weft_array keys = INTEGERS(7, 7, 7, 8);
  weft_array two = weft_int(2);
  CHECK_VALUES(weft_transform(WEFT_LIST(a, keys), add, NULL), 10, 9, 12, 12);
  CHECK_VALUES(weft_reduce(a, two, NULL, NULL), 16);
  CHECK_VALUES(weft_reduce(a, two, multiply, NULL), 240);
  CHECK_VALUES(weft_transform_reduce(a, remainder_of, two, multiply, weft_int(4)), 0);
  CHECK_VALUES(weft_transform_reduce(a, remainder_of, two, add, weft_int(4)), 8);
  CHECK_VALUES(weft_inclusive_scan(a, multiply, NULL), 3, 6, 30, 120);
  CHECK_VALUES(weft_exclusive_scan(a, two, multiply, NULL), 2, 6, 12, 60);
  CHECK_VALUES(weft_inclusive_scan_by_key(keys, a, multiply, NULL), 3, 6, 30, 4);
  CHECK_VALUES(weft_exclusive_scan_by_key(keys, a, two, multiply, NULL), 2, 6, 12, 2);
  CHECK_VALUES(weft_reduce_by_key(keys, a, multiply, NULL).second, 30, 4);
  CHECK_VALUES(weft_count_if(a, remainder_of, two), 2);
  CHECK_VALUES(weft_copy_if(a, remainder_of, two), 3, 5);
  CHECK_VALUES(weft_partition(a, remainder_of, two).second, 2, 4);
  CHECK_VALUES(weft_sort_with(a, 0, greater, NULL), 5, 4, 3, 2);
  CHECK_VALUES(weft_argsort_with(a, 0, greater, NULL), 2, 3, 0, 1);
}

CALLBACK(work) {
  ++*(int*)data;
  out[0] = weft_square(weft_iota(weft_int(8)));
  return WEFT_OK;
}

static void timing(void) {
  int runs = 0;
  double seconds = 0;
  CHECK_OK(weft_timeit(work, &runs, weft_current_device(), &seconds));
  CHECK(runs > 3 && seconds > 0);
}

void test_callbacks(void) {
  functions();
  control_flow();
  algorithms();
  timing();
}

// A user's C program: the sums of the first k squares, by arrayfun.
#include <stdio.h>
#include <weft/weft_c.h>

static weft_status sum_of_squares(const weft_array* in, weft_array* out, void* data) {
  (void)data;
  out[0] = weft_sum(weft_square(weft_iota(in[0])));
  return WEFT_OK;
}

int main(void) {
  int sums[5];
  weft_scope_begin();
  weft_array result = weft_arrayfun(sum_of_squares, NULL, WEFT_LIST(weft_iota(weft_int(5))));
  if (weft_to_host(result, sums, 5, WEFT_I32) != WEFT_OK) {
    fprintf(stderr, "%s\n", weft_last_error());
    return 1;
  }
  weft_scope_end();
  return sums[0] == 0 && sums[1] == 0 && sums[2] == 1 && sums[3] == 5 && sums[4] == 14 ? 0 : 1;
}

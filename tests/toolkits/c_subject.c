// Works on the default device, twice.
#include <weft/weft_c.h>

int main(void) {
  for (int k = 0; k < 2; ++k) {
    const double given = k;
    double back = -1;
    weft_array a = weft_from_host(&given, 1, WEFT_F64, WEFT_SHAPE(1));
    if (weft_to_host(a, &back, 1, WEFT_F64) != WEFT_OK || back != given) return 1;
    weft_free(a);
  }
  return 0;
}

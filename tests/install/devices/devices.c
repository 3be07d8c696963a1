#include <stdio.h>
#include <weft/weft_c.h>

int main(void) {
  weft_device devices[64];
  size_t count = 0;
  if (weft_devices(devices, 64, &count) != WEFT_OK || count > 64) return 1;
  for (size_t k = 0; k < count; ++k)
    printf("%s %s\n", weft_device_id(devices[k]), weft_device_name(devices[k]));
  return 0;
}

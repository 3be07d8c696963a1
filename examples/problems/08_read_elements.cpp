// Reads single elements as numbers. A loop over them costs one transfer from the device.
#include <weft/weft.h>

#include <iostream>

int main() {
  const weft::Array z = sqrt(weft::iota(1000));
  const weft::experimental::Counters counters;
  double total = 0;
  for (int k = 0; k < 10; ++k) total += static_cast<double>(z(k * k));
  std::cout << "z(9) is " << z(9).item<double>() << ", and the total " << total << '\n';
  std::cout << (counters.downloads() <= 1 ? "at most one transfer\n" : "several transfers\n");
}

// Prints:
//   z(9) is 3, and the total 45
//   at most one transfer

// A mask that matches nothing is no error, in an assignment or anywhere else.
#include <weft/weft.h>

#include <iostream>

int main() {
  weft::Array a = weft::from_host(std::vector{0.125, 0.25, 0.5});
  a(a > 0.75) = 1.0;
  const weft::Array none = a(a > 0.75);
  std::cout << "a still sums to " << sum(a).item<double>() << '\n';
  std::cout << none.numel() << " selected, whose sum is " << sum(none).item<double>() << '\n';
}

// Prints:
//   a still sums to 0.875
//   0 selected, whose sum is 0

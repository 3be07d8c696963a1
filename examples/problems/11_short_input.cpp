// Algorithms take whole arrays, so an input that is too short is an error and never a stray read.
#include <weft/weft.h>

#include <iostream>

int main() {
  using weft::Array;
  try {
    std::cout << transform(weft::iota(10), weft::iota(7),
                           [](const Array& a, const Array& b) { return a + b; });
  } catch (const weft::Error& error) {
    std::cout << error.what() << '\n';
  }
}

// Prints:
//   transform: the inputs have 10 and 7 elements

// Shows arrays in a debugger. Build with -g, then:
//
//   gdb -iex 'add-auto-load-safe-path PREFIX/lib' ./a.out
//   (gdb) break report
//   (gdb) run
//   (gdb) print a
//   (gdb) weft-print b
#include <weft/weft.h>

#include <iostream>

void report(const weft::Array& a, const weft::Array& b) { std::cout << sum(b - a).item<int>() << '\n'; }

int main() {
  const weft::Array a = weft::from_host(std::vector{1, 2, 3, 4, 5, 6}, {2, 3});
  report(a, a * a);
}

// Prints:
//   70

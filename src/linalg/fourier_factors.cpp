#include "linalg/fourier_factors.h"

#include <numbers>

namespace weft::linalg {

/// A pass costs its radix for each point, so beyond this a convolution is cheaper.
constexpr std::int64_t largest_radix = 61;

// The nearest quarter turn is taken out in integers, so it costs no accuracy.
std::complex<double> root_of_unity(std::int64_t k, std::int64_t n) {
  const std::int64_t quarters = (4 * k + n / 2) / n;
  const double rest =
      std::numbers::pi / 2 * static_cast<double>(4 * k - quarters * n) / static_cast<double>(n);
  std::complex<double> z = std::polar(1.0, -rest);
  for (std::int64_t turn = 0; turn < quarters; ++turn) z = {z.imag(), -z.real()};
  return z;
}

Numbers roots_of_unity(std::int64_t n) {
  Numbers roots(n);
  for (std::int64_t k = 0; k < n; ++k) roots[k] = root_of_unity(k, n);
  return roots;
}

std::vector<std::int64_t> radices_of(std::int64_t n) {
  std::vector<std::int64_t> radices;
  for (; n % 4 == 0; n /= 4) radices.push_back(4);
  for (std::int64_t radix = 2; radix <= largest_radix; ++radix) {
    for (; n % radix == 0; n /= radix) radices.push_back(radix);
  }
  return n == 1 ? radices : std::vector<std::int64_t>{};
}

}  // namespace weft::linalg

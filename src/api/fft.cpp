// The C++ API's Fourier transforms: their types, their checks and their errors.
#include "weft/fft.h"

#include <algorithm>

#include "api/arguments.h"
#include "linalg/dense.h"
#include "linalg/fourier.h"

namespace weft {

using namespace detail;

namespace {

linalg::AxisList distinct_axes(const Axes& axes) {
  if (axes.empty()) reject(Code::invalid_argument, "the list of axes is empty");
  linalg::AxisList list;
  for (const int axis : axes) {
    if (std::ranges::count(axes, axis) > 1) reject(Code::invalid_argument, "axis {} is listed twice", axis);
    list.push_back(checked_axis(axis));
  }
  return list;
}

}  // namespace

Array fft(const Operand& a, const Axes& axes) {
  const Operation operation("fft", a.where());
  const linalg::WholeArrayScope whole({a.array()});
  return linalg::fourier(floating(a), distinct_axes(axes), false);
}

Array ifft(const Operand& a, const Axes& axes) {
  const Operation operation("ifft", a.where());
  const linalg::WholeArrayScope whole({a.array()});
  return linalg::fourier(floating(a), distinct_axes(axes), true);
}

Array rfft(const Operand& a, const Axes& axes) {
  const Operation operation("rfft", a.where());
  const linalg::WholeArrayScope whole({a.array()});
  const linalg::AxisList list = distinct_axes(axes);
  if (is_complex(a.node()->type))
    reject(Code::type_mismatch, "the array is complex; use fft, or take its real part");
  if (length_of(a.array(), list[0]).is(0)) reject(Code::size_mismatch, "axis {} has no elements", list[0]);
  return linalg::half_spectrum(floating(a), list);
}

Array irfft(const Operand& a, std::int64_t length, const Axes& axes) {
  const Operation operation("irfft", a.where());
  const linalg::WholeArrayScope whole({a.array()});
  const linalg::AxisList list = distinct_axes(axes);
  if (length < 1) reject(Code::invalid_argument, "the length is {}, and must be 1 or more", length);
  require_equal(length / 2 + 1, length_of(a.array(), list[0]),
                "that length needs {} frequencies, but the array has {}");
  const Array half = floating(a);
  return linalg::from_half_spectrum(convert(half, complex_type(half.dtype())), length, list);
}

}  // namespace weft

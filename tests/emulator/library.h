// What the stand-ins for NVIDIA's libraries share. Each checks a call's arguments at once, and queues a host
// library's work on the handle's stream. They have only the functions and the options that Weft uses.
#pragma once
#include <algorithm>
#include <bit>
#include <climits>
#include <complex>
#include <cstring>
#include <tuple>

#include "emulator/driver.h"

namespace weft::emulator {

/// A library's handle belongs to the context in which it was made.
class Handle {
 public:
  void check() const { require(gpu_ == &current(), "the handle belongs to another context"); }

  void set_stream(CUstream stream) {
    check();
    stream_ = stream;
  }

  void enqueue(std::function<void()> work) const {
    check();
    emulator::enqueue(stream_, std::move(work));
  }

 private:
  Gpu* gpu_ = &current();
  CUstream stream_ = nullptr;
};

/// A library's own statuses, for a call that succeeds, lacks memory or fails otherwise.
template <auto success, auto no_memory, auto failure>
auto library_call(const char* name, const std::function<void()>& body) {
  const CUresult result = call(name, Needs::context, body);
  return result == CUDA_SUCCESS ? success : result == CUDA_ERROR_OUT_OF_MEMORY ? no_memory : failure;
}

/// Values in device memory, as the host sees them. CUDA aligns a complex number to its whole size.
template <class T>
std::shared_ptr<T> device_array(const void* pointer, std::int64_t count) {
  if (count == 0) return nullptr;
  const auto address = std::bit_cast<CUdeviceptr>(pointer);
  require(address % sizeof(T) == 0, "an array is misaligned");
  return std::static_pointer_cast<T>(lenient_view(address, count * sizeof(T)));
}

/// `pages` matrices, each `page_step` values after the last.
template <class T>
std::shared_ptr<T> device_matrix(const void* pointer, std::int64_t rows, std::int64_t columns,
                                 std::int64_t leading, std::int64_t pages = 1, std::int64_t page_step = 0) {
  require(rows >= 0 && columns >= 0 && pages >= 0 && page_step >= 0, "a size is negative");
  require(leading >= std::max<std::int64_t>(rows, 1), "a leading dimension is too small");
  require(std::max(leading, columns) <= INT_MAX, "the host's libraries take no size beyond an int");
  const bool empty = rows == 0 || columns == 0 || pages == 0;
  return device_array<T>(pointer, empty ? 0 : (pages - 1) * page_step + (columns - 1) * leading + rows);
}

template <class T>
using Real = decltype(std::abs(T{}));
template <class T>
constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

/// Of a routine's forms S, D, C and Z, the one for T.
template <class T>
constexpr auto form_for(auto... forms) {
  return std::get<2 * is_complex<T> + (sizeof(Real<T>) == 8)>(std::tuple(forms...));
}

}  // namespace weft::emulator

// Sharing memory with other code, without copying: lending an array's, and adopting someone else's.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>

#include "weft/array.h"

namespace weft {
namespace detail {

/// `std::complex` and its imitations, such as `thrust::complex`.
template <class T, class Part>
concept ComplexClass = std::same_as<typename T::value_type, Part> && requires(const T& z) { z.imag(); };
/// `cuComplex` and `cuDoubleComplex`, which are CUDA's `float2` and `double2`.
template <class T, class Part>
concept PairOf = std::same_as<decltype(T::x), Part> && std::same_as<decltype(T::y), Part>;
template <class T, class Part>
concept ComplexOf = sizeof(T) == 2 * sizeof(Part) && (ComplexClass<T, Part> || PairOf<T, Part>);

/// The DType whose elements are laid out as T is. `void` stands for any.
template <class T>
constexpr std::optional<DType> element_type() {
  if constexpr (std::is_void_v<T>) {
    return std::nullopt;
  } else if constexpr (Number<T>) {
    return dtype_of<T>;
  } else {
    static_assert(ComplexOf<T, float> || ComplexOf<T, double>,
                  "an array's elements are bools, integers, floats, doubles, or complex numbers such as "
                  "std::complex, thrust::complex and cuComplex");
    return ComplexOf<T, float> ? c64 : c128;
  }
}

template <class T>
inline constexpr std::size_t alignment_of = alignof(std::conditional_t<std::is_void_v<T>, char, T>);

/// What a Borrow does, whatever its element type.
class Loan {
 public:
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  [[nodiscard]] DType dtype() const;
  /// The number of elements.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Device device() const;
  /// The device's own name for the memory: a pointer, or a `cl_mem`.
  [[nodiscard]] void* native_memory() const;
  /// As `native_stream(device())`.
  [[nodiscard]] void* stream() const;

 protected:
  /// `target` is null for reading, and otherwise the address of `a`.
  Loan(const Array& a, Array* target, std::optional<DType> type, std::size_t alignment,
       std::source_location where);
  ~Loan();

  [[nodiscard]] void* pointer() const;
  [[nodiscard]] void* host_pointer() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws, in the name of `function`, unless the device is of this kind, such as `cuda`.
void require_kind(Device device, std::string_view kind, const char* function);

[[nodiscard]] Array adopt(void* memory, bool writable, DType type, const Shape& shape,
                          std::function<void()> release, Device device, std::source_location where);

}  // namespace detail

/// The in-order `cudaStream_t` or `cl_command_queue` on which Weft does all its work. Null for the CPU.
[[nodiscard]] void* native_stream(Device device);

/// Lends an array's elements, contiguous and in column-major order, while it lives. `Borrow<const T>` reads
/// and `Borrow<T>` writes. T must be laid out as the elements are, or be `void`.
///
/// Work that is queued on `stream()` comes after Weft's earlier work and before its later work. On CUDA, the
/// array's GPU is current on this thread meanwhile.
///
/// Writing changes the borrowed array and no other. A copy or an expression that is made meanwhile takes the
/// values of that moment, which costs a copy of the elements, and assigning to the array throws.
template <class T>
class Borrow : public detail::Loan {
 public:
  explicit Borrow(const Array& a, std::source_location where = std::source_location::current())
    requires std::is_const_v<T>
      : Loan(a, nullptr, detail::element_type<std::remove_const_t<T>>(), detail::alignment_of<T>, where) {}
  explicit Borrow(Array& a, std::source_location where = std::source_location::current())
    requires(!std::is_const_v<T>)
      : Loan(a, &a, detail::element_type<T>(), detail::alignment_of<T>, where) {}

  /// A pointer into the device's memory. Throws on OpenCL, which has none; see weft/opencl.h.
  [[nodiscard]] T* data() const { return static_cast<T*>(pointer()); }
  /// The elements, for host code. Throws unless they are in the host's memory.
  [[nodiscard]] auto span() const { return std::span<T>(static_cast<T*>(host_pointer()), size()); }
};

/// An array whose elements are `memory`, in column-major order: a pointer on `device`, or there a `cl_mem`.
///
/// Expressions are lazy, so nothing else may write to the memory until Weft calls `deleter(memory)`, which it
/// does once, from any thread, when no array and no queued work needs it. The deleter must not throw. Weft
/// may write to the memory itself, unless the pointer is const. If this throws, the deleter is not called.
template <class T, std::invocable<T*> Deleter>
[[nodiscard]] Array adopt(T* memory, DType type, const Shape& shape, Deleter deleter,
                          Device device = Device::current(),
                          std::source_location where = std::source_location::current())
  requires std::is_void_v<T>
{
  const auto release = [memory, owned = std::make_shared<Deleter>(std::move(deleter))] { (*owned)(memory); };
  return detail::adopt(const_cast<void*>(memory), !std::is_const_v<T>, type, shape, release, device, where);
}

/// The same, with the type that the pointer has.
template <class T, std::invocable<T*> Deleter>
[[nodiscard]] Array adopt(T* data, const Shape& shape, Deleter deleter, Device device = Device::current(),
                          std::source_location where = std::source_location::current())
  requires(!std::is_void_v<T>)
{
  std::conditional_t<std::is_const_v<T>, const void, void>* const memory = data;
  return adopt(
      memory, *detail::element_type<std::remove_const_t<T>>(), shape,
      [data, owned = std::move(deleter)](const void*) mutable { owned(data); }, device, where);
}

}  // namespace weft

// Calling OpenCL safely.
#pragma once
#include <CL/cl.h>

#include <array>
#include <csignal>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace weft::opencl {

/// Throws unless OpenCL succeeded in `doing` something, such as "launching a kernel".
void check(cl_int status, std::string_view doing);
[[nodiscard]] bool is_out_of_memory(cl_int status);

/// Calls a function that makes something, and reports its status through a last argument.
template <class Function, class... Args>
auto create(std::string_view doing, Function function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(args..., &status);
  check(status, doing);
  return handle;
}

/// Calls a clGet...Info function, given the arguments before the size.
template <class T, class Function, class... Args>
T query(Function function, Args... args) {
  T value{};
  if constexpr (std::same_as<T, std::string>) {
    std::size_t size = 0;
    check(function(args..., 0, nullptr, &size), "answering a query");
    value.resize(size);
    check(function(args..., size, value.data(), nullptr), "answering a query");
    value.erase(value.find_last_not_of('\0') + 1);
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers.
    check(function(args..., sizeof(T), &value, nullptr), "answering a query");
  }
  return value;
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// Puts the host program's signal handlers back when it ends. PoCL, and the LLVM in many drivers, replace
/// them on listing devices or on first compiling.
class KeepSignalHandlers {
 public:
  KeepSignalHandlers();
  KeepSignalHandlers(const KeepSignalHandlers&) = delete;
  KeepSignalHandlers& operator=(const KeepSignalHandlers&) = delete;
  ~KeepSignalHandlers();

 private:
  /// One at a time, or the second could mistake the driver's handlers for the host's.
  std::unique_lock<std::mutex> lock_;
  std::array<struct sigaction, 32> saved_{};
};

}  // namespace weft::opencl

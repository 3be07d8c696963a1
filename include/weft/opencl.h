// For OpenCL code that borrows arrays. Weft keeps the handles that these return: do not release them.
#pragma once
#include <CL/cl.h>

#include "weft/error.h"
#include "weft/interop.h"

namespace weft {

/// The in-order queue on which Weft does all its work for this device.
[[nodiscard]] inline cl_command_queue opencl_queue(Device device) {
  detail::require_kind(device, "opencl", "opencl_queue");
  return static_cast<cl_command_queue>(native_stream(device));
}

/// The context in which to build programs, and to create buffers for `adopt`.
[[nodiscard]] inline cl_context opencl_context(Device device) {
  cl_context context = nullptr;
  const cl_int status = clGetCommandQueueInfo(opencl_queue(device), CL_QUEUE_CONTEXT, sizeof(cl_context),
                                              static_cast<void*>(&context), nullptr);
  if (status != CL_SUCCESS) {
    throw Error(Code::device_failure, "opencl_context: OpenCL reports error " + std::to_string(status));
  }
  return context;
}

/// The elements start at offset 0. The buffer may be larger than they are.
template <class T>
[[nodiscard]] cl_mem opencl_buffer(const Borrow<T>& borrowed) {
  detail::require_kind(borrowed.device(), "opencl", "opencl_buffer");
  return static_cast<cl_mem>(borrowed.native_memory());
}

/// `adopt` for a buffer of `opencl_context(device)`. It takes a reference of its own, so the caller still
/// releases the buffer.
[[nodiscard]] inline Array adopt(cl_mem buffer, DType type, const Shape& shape,
                                 Device device = Device::current(),
                                 std::source_location where = std::source_location::current()) {
  detail::require_kind(device, "opencl", "adopt");
  if (clRetainMemObject(buffer) != CL_SUCCESS) {
    throw Error(Code::invalid_argument, "adopt: this is not an OpenCL buffer");
  }
  const std::shared_ptr<void> reference(buffer, clReleaseMemObject);
  return adopt(static_cast<void*>(buffer), type, shape, [reference](void*) {}, device, where);
}

}  // namespace weft

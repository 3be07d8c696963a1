#include "backends/opencl/api.h"

#include "support/error.h"

namespace weft::opencl {
namespace {

constinit std::mutex signal_mutex;

}  // namespace

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
}

void check(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  if (is_out_of_memory(status)) fail(Code::out_of_memory, "OpenCL ran out of memory while {}", doing);
  fail(Code::device_failure, "OpenCL failed while {}, with error {}{}", doing, status,
       status == CL_OUT_OF_RESOURCES ? " (out of resources, or the driver ended a kernel)" : "");
}

KeepSignalHandlers::KeepSignalHandlers() : lock_(signal_mutex) {
  for (int signal = 1; signal < std::ssize(saved_); ++signal) sigaction(signal, nullptr, &saved_.at(signal));
}

KeepSignalHandlers::~KeepSignalHandlers() {
  for (int signal = 1; signal < std::ssize(saved_); ++signal) {
    struct sigaction now{};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler != saved_.at(signal).sa_handler) sigaction(signal, &saved_.at(signal), nullptr);
  }
}

}  // namespace weft::opencl

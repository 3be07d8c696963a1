// One call of a MEX file that uses gpuArrays, and the arrays that it holds.
#pragma once
#include <octave/ov.h>

#include <map>
#include <optional>
#include <vector>

#include "array/node.h"
#include "runtime/device_entry.h"

namespace weft::binding {

/// What an mxGPUArray stands for.
struct MexArray {
  DType type = f64;
  Shape shape;
  /// It may have more elements than the shape.
  runtime::BufferPtr buffer;
  /// What a read-only one shows. Null if it is writable, and then no other array has the buffer.
  detail::NodePtr source;

  [[nodiscard]] bool is_writable() const { return source == nullptr; }
  /// Waits for the MEX file's kernels, and shares the buffer. So the result must be stored elsewhere before
  /// the MEX file writes again.
  [[nodiscard]] Array shared() const;
};

/// Those that have not been destroyed, by handle. They may outlive the call that made them.
[[nodiscard]] std::map<std::uintptr_t, MexArray>& mex_arrays();

class MexCall {
 public:
  /// The innermost call, which begins at its first use. `cuda` says whether the MEX file has CUDA code.
  [[nodiscard]] static MexCall& current(bool cuda);

  explicit MexCall(bool cuda);
  MexCall(const MexCall&) = delete;
  MexCall& operator=(const MexCall&) = delete;
  ~MexCall();

  /// Whether the MEX file can work with the selected device.
  [[nodiscard]] bool can_run() const;
  /// Where its arrays go. Throws unless `can_run`.
  [[nodiscard]] Device device() const;
  /// Refuses memory that the MEX file cannot use.
  void check_reachable(Device owner) const;
  /// The same values where the MEX file can use them.
  [[nodiscard]] Array reachable(const Array& a) const;

  /// Registers an array, and returns its handle once the elements are ready.
  [[nodiscard]] std::uintptr_t keep(Array a, bool writable);
  /// A gpuArray for the MEX file to return. Until the call ends, it shows any further writes to the elements.
  [[nodiscard]] octave_value publish(std::uintptr_t handle);

 private:
  struct Published {
    octave_value value;
    std::uintptr_t handle;
    MexArray array;
  };
  void settle(const Published& published) const;

  bool cuda_;
  Device selected_ = Device::current();
  std::optional<runtime::DeviceEntry> entry_;
  std::vector<Published> published_;
  std::vector<std::uintptr_t> views_;
  int exceptions_ = std::uncaught_exceptions();
  std::size_t frame_;
};

/// To and from mxArrays. One that is made belongs to the current call.
[[nodiscard]] octave_value from_mx_array(const void* array);
[[nodiscard]] void* to_mx_array(const octave_value& value);
[[nodiscard]] bool is_mx_gpu_array(const void* array);

}  // namespace weft::binding

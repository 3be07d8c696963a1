// Converting between Octave's values and the language core's.
#pragma once
#include <octave/ov.h>
#include <octave/ovl.h>

#include "matlab/values/value.h"

namespace weft::binding {

/// Shares the elements of host arrays. What no device can hold becomes a foreign value.
[[nodiscard]] matlab::Value to_value(const octave_value& value, matlab::Origin origin = matlab::Origin::host);
[[nodiscard]] matlab::Values to_values(const octave_value_list& values);

enum class Destination : std::uint8_t {
  /// Arrays other than text become gpuArrays.
  device,
  /// Arrays are copied to the host.
  host,
  /// They are built on the host, element by element. This suits small results such as sizes, whose elements
  /// are usually known without asking a device.
  known,
};

[[nodiscard]] octave_value to_octave(const matlab::Value& value, Destination destination);
/// Whether `overwritten` can take these: a large real array, and a host array of the same class and size.
[[nodiscard]] bool can_overwrite(const octave_value& old, const matlab::Value& value);
/// The value on the host, in the memory of `old` unless something else refers to that. Fresh pages would cost
/// several times as much as the copy.
[[nodiscard]] octave_value overwritten(octave_value old, const matlab::Value& value);
/// A cell array or struct array, with each item converted.
[[nodiscard]] octave_value container_to_octave(
    const matlab::Value& value, const std::function<octave_value(const matlab::Value&)>& convert);

/// Whether it is a double-quoted string with a backslash, which formats do not take for an escape.
[[nodiscard]] bool has_literal_backslash(const octave_value& value);
/// Whether a gpuArray can hold it.
[[nodiscard]] bool fits_device(const octave_value& value);
/// A gpuArray's values, or any other value itself.
[[nodiscard]] octave_value gather(const octave_value& value);
[[nodiscard]] octave_value_list gather(octave_value_list values);
/// A gpuArray with these values, or the value itself if none can hold it.
[[nodiscard]] octave_value upload_if_possible(const octave_value& value);
[[nodiscard]] octave_value_list upload_if_possible(octave_value_list values);

/// A 0x0 array of the class that has such elements.
[[nodiscard]] octave_value empty_host_array(DType type);

[[nodiscard]] dim_vector dims_of(const matlab::Value& value);
[[nodiscard]] Shape shape_of(const dim_vector& dims);

}  // namespace weft::binding

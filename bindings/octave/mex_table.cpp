#include "mex_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "gpu_array.h"
#include "guard.h"
#include "inst/include/gpu/weft_mex_table.h"
#include "interop/foreign.h"
#include "matlab/values/numeric.h"
#include "mex_call.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/log.h"
#include "support/types.h"
#include "values.h"
#include "weft/create.h"
#include "weft/elementwise.h"

namespace weft::binding {
namespace {

using detail::reject;

/// For the real types, in the order of DType.
constexpr std::array class_ids{mxLOGICAL_CLASS, mxINT8_CLASS,   mxINT16_CLASS,  mxINT32_CLASS,
                               mxINT64_CLASS,   mxUINT8_CLASS,  mxUINT16_CLASS, mxUINT32_CLASS,
                               mxUINT64_CLASS,  mxSINGLE_CLASS, mxDOUBLE_CLASS};

template <class Work>
auto in_name_of(const char* function, const Work& work) {
  return guarded([&] {
    const detail::Operation operation(function, {});
    return work();
  });
}

std::uintptr_t number_of(const mxGPUArray* handle) { return std::bit_cast<std::uintptr_t>(handle); }

MexArray& array_of(const mxGPUArray* handle) {
  const auto found = mex_arrays().find(number_of(handle));
  if (found == mex_arrays().end()) {
    reject(Code::invalid_argument, "the mxGPUArray is null, or has been destroyed");
  }
  return found->second;
}

mxGPUArray* keep(MexCall& call, Array a, bool writable = true) {
  return std::bit_cast<mxGPUArray*>(call.keep(std::move(a), writable));
}

void require_float(DType type) {
  if (!is_float(type)) reject(Code::type_mismatch, "only single and double arrays can be complex");
}

/// MATLAB's shape, with at least two axes and no trailing ones of extent 1.
Shape shape_from(const mwSize* dimensions, mwSize rank) {
  if (rank < 0 || (rank > 0 && dimensions == nullptr)) {
    reject(Code::invalid_argument, "the dimensions are null, or their number is negative");
  }
  Shape shape = rank == 0 ? Shape{0, 0} : Shape(dimensions, dimensions + rank);
  while (shape.size() > 2 && shape.back() == 1) shape.pop_back();
  if (shape.size() == 1) shape.push_back(1);
  return shape;
}

int start(int cuda) {
  return in_name_of("mxInitGPU", [&] { return MexCall::current(cuda != 0).can_run() ? 1 : 0; });
}

mxGPUArray* view(int cuda, const void* array, int writable) {
  return in_name_of(writable != 0 ? "mxGPUCopyFromMxArray" : "mxGPUCreateFromMxArray", [&] {
    MexCall& call = MexCall::current(cuda != 0);
    const octave_value value = from_mx_array(array);
    if (is_gpu_array(value)) return keep(call, call.reachable(to_value(value).array()), writable != 0);
    if (!fits_device(value)) {
      reject(Code::type_mismatch, "the array must be a gpuArray, or full and numeric or logical, not a {}",
             value.issparse() ? "sparse matrix" : value.class_name());
    }
    const DeviceScope scope(call.device());
    Array uploaded = matlab::to_device(to_value(value)).array();
    return keep(call, std::move(uploaded), writable != 0);
  });
}

mxGPUArray* create(int cuda, mwSize rank, const mwSize* dimensions, mxClassID class_id,
                   mxComplexity complexity, int zeroed) {
  return in_name_of("mxGPUCreateGPUArray", [&] {
    MexCall& call = MexCall::current(cuda != 0);
    const auto* const found = std::ranges::find(class_ids, class_id);
    if (found == class_ids.end()) reject(Code::type_mismatch, "the class must be numeric or logical");
    auto type = static_cast<DType>(found - class_ids.begin());
    if (complexity != mxREAL) {
      require_float(type);
      type = complex_type(type);
    }
    const Shape shape = shape_from(dimensions, rank);
    const detail::Extents extents = detail::foreign_extents(shape);
    const Device device = call.device();
    const DeviceScope scope(device);
    return keep(call, zeroed != 0 ? zeros(shape, type)
                                  : detail::make_stored(type, extents,
                                                        detail::allocate(device.context(), type, extents)));
  });
}

mxGPUArray* copy(int cuda, const mxGPUArray* handle, WeftMexPart part) {
  constexpr std::array names{"mxGPUCopyGPUArray", "mxGPUCopyReal", "mxGPUCopyImag"};
  return in_name_of(names.at(part), [&] {
    MexCall& call = MexCall::current(cuda != 0);
    const Array a = array_of(handle).shared();
    const DeviceScope scope(a.device());
    if (is_complex(a.dtype()) && part != weft_mex_whole)
      return keep(call, part == weft_mex_real ? real(a) : imag(a));
    return keep(call, part == weft_mex_imaginary ? zeros(a.shape(), a.dtype()) : a);
  });
}

mxGPUArray* join(int cuda, const mxGPUArray* real_part, const mxGPUArray* imaginary_part) {
  return in_name_of("mxGPUCreateComplexGPUArray", [&] {
    const MexArray& re = array_of(real_part);
    const MexArray& im = array_of(imaginary_part);
    if (is_complex(re.type) || re.type != im.type) {
      reject(Code::type_mismatch, "the parts must be real and of one class, but they are {} and {}",
             name_of(re.type), name_of(im.type));
    }
    require_float(re.type);
    if (re.shape != im.shape) {
      reject(Code::size_mismatch, "the parts must have one size, but they are {} and {}",
             fmt::format("{}", fmt::join(re.shape, "x")), fmt::format("{}", fmt::join(im.shape, "x")));
    }
    return keep(MexCall::current(cuda != 0), make_complex(re.shared(), im.shared()));
  });
}

void* publish(int cuda, const mxGPUArray* handle, int on_device) {
  return in_name_of(on_device != 0 ? "mxGPUCreateMxArrayOnGPU" : "mxGPUCreateMxArrayOnCPU", [&] {
    MexCall& call = MexCall::current(cuda != 0);
    const MexArray& array = array_of(handle);
    if (on_device != 0) return to_mx_array(call.publish(number_of(handle)));
    return to_mx_array(to_octave(array.shared(), Destination::host));
  });
}

void* data(int cuda, const mxGPUArray* handle, int writing) {
  return in_name_of(writing != 0 ? "mxGPUGetData" : "mxGPUGetDataReadOnly", [&] {
    const MexArray& array = array_of(handle);
    MexCall::current(cuda != 0).check_reachable(Device(array.buffer->context()));
    if (writing != 0 && !array.is_writable()) {
      reject(Code::invalid_argument,
             "the array is read-only, since other variables may share it; use mxGPUGetDataReadOnly, or "
             "mxGPUCopyFromMxArray to write to a copy");
    }
    return array.buffer->memory();
  });
}

std::int64_t count_in(const Shape& shape) { return detail::count_of(detail::foreign_extents(shape)).known(); }

WeftMexLayout layout(const mxGPUArray* handle) {
  return in_name_of("mxGPUArray", [&] {
    const MexArray& array = array_of(handle);
    return WeftMexLayout{.class_id = class_ids.at(static_cast<std::size_t>(part_type(array.type))),
                         .complexity = is_complex(array.type) ? mxCOMPLEX : mxREAL,
                         .count = count_in(array.shape),
                         .rank = std::ssize(array.shape),
                         .dimensions = array.shape.data()};
  });
}

void set_dimensions(mxGPUArray* handle, const mwSize* dimensions, mwSize rank) {
  in_name_of("mxGPUSetDimensions", [&] {
    MexArray& array = array_of(handle);
    Shape shape = shape_from(dimensions, rank);
    const std::size_t room = array.buffer->bytes() / size_of(array.type);
    if (std::cmp_greater(count_in(shape), room)) {
      reject(Code::size_mismatch, "the dimensions need {} elements, but the array was made with {}",
             count_in(shape), room);
    }
    array.shape = std::move(shape);
  });
}

int is_same(const mxGPUArray* first, const mxGPUArray* second) {
  return in_name_of("mxGPUIsSame", [&] {
    const MexArray& a = array_of(first);
    const MexArray& b = array_of(second);
    return a.buffer == b.buffer || (a.source != nullptr && a.source == b.source) ? 1 : 0;
  });
}

/// Destructors and mexAtExit's functions call this, so it raises no error.
void destroy(const mxGPUArray* handle) noexcept {
  const auto entry = mex_arrays().extract(number_of(handle));
  if (entry.empty()) return;
  try {
    // The pool hands the memory out again at once, and the MEX file's kernels may be on any stream.
    entry.mapped().buffer->context().backend().wait_for_all_streams();
  } catch (const std::exception& error) {
    log_line("interop", error.what());
  }
}

}  // namespace

const void* mex_table() {
  static const WeftMexTable table{
      .version = weft_mex_version,
      .start = start,
      .is_gpu_array = [](const void* array) { return is_mx_gpu_array(array) ? 1 : 0; },
      .view = view,
      .create = create,
      .copy = copy,
      .join = join,
      .publish = publish,
      .data = data,
      .layout = layout,
      .reshape = set_dimensions,
      .is_same = is_same,
      .destroy = destroy};
  return &table;
}

}  // namespace weft::binding

#include "weft/dlpack.h"

#include <algorithm>
#include <array>

#include "array/evaluate.h"
#include "array/fusion.h"
#include "array/trace.h"
#include "interop/dlpack_versioned.h"
#include "interop/foreign.h"
#include "ops/put.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/log.h"

namespace weft {

using namespace detail;

namespace {

/// kDLBool, which older headers lack.
constexpr std::uint8_t bool_code = 6;

/// In the order of DType.
constexpr std::array<std::uint8_t, 13> type_codes{bool_code, kDLInt,     kDLInt,    kDLInt,  kDLInt,
                                                  kDLUInt,   kDLUInt,    kDLUInt,   kDLUInt, kDLFloat,
                                                  kDLFloat,  kDLComplex, kDLComplex};

DLDataType describe_type(DType type) {
  return {type_codes.at(static_cast<std::size_t>(type)), static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

DType type_from(DLDataType given) {
  for (std::size_t k = 0; k < type_codes.size(); ++k) {
    const DLDataType own = describe_type(static_cast<DType>(k));
    if (own.code == given.code && own.bits == given.bits && given.lanes == 1) return static_cast<DType>(k);
  }
  reject(Code::unsupported,
         "Weft has no type with DLPack's code {}, {} bits and {} lanes; convert the tensor first", given.code,
         given.bits, given.lanes);
}

DLDevice describe_device(runtime::Context& device) {
  if (is_on_host(device)) return {kDLCPU, 0};
  if (device.backend().has_pointers()) return {kDLCUDA, device.backend().ordinal()};
  return {kDLOpenCL, std::stoi(device.id().substr(device.id().find(':') + 1))};
}

runtime::Context& device_from(DLDevice given) {
  switch (given.device_type) {
    case kDLCPU:
    case kDLCUDAHost: {
      runtime::Context& current = runtime::current_context();
      return is_on_host(current) ? current : runtime::find_context("cpu");
    }
    case kDLCUDA:
    case kDLCUDAManaged:
      // Weft's numbers leave out the GPUs that it cannot use.
      for (int number = 0; number <= given.device_id; ++number) {
        runtime::Context& device = runtime::find_context(fmt::format("cuda:{}", number));
        if (device.backend().ordinal() == given.device_id) return device;
      }
      reject(Code::device_unavailable, "Weft cannot use CUDA's device {}", given.device_id);
    case kDLOpenCL: return runtime::find_context(fmt::format("opencl:{}", given.device_id));
    default:
      reject(Code::unsupported, "Weft has no device of DLPack's type {}; move the tensor to the CPU",
             static_cast<int>(given.device_type));
  }
}

Shape column_major_strides(const Shape& shape) {
  Shape strides;
  std::int64_t stride = 1;
  for (const std::int64_t extent : shape) {
    strides.push_back(stride);
    // The other extents of an empty array may be too large to multiply.
    if (__builtin_mul_overflow(stride, std::max<std::int64_t>(extent, 1), &stride)) stride = 1;
  }
  return strides;
}

/// A tensor without strides is row-major. An axis of extent 1 may claim any stride.
Shape strides_of(const DLTensor& tensor, const Shape& shape) {
  Shape strides = column_major_strides({shape.rbegin(), shape.rend()});
  std::ranges::reverse(strides);
  const Shape dense = column_major_strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (tensor.strides != nullptr) strides[axis] = tensor.strides[axis];
    if (shape[axis] == 1) strides[axis] = dense[axis];
  }
  return strides;
}

/// Where a tensor's elements lie: `count` positions from `memory`, with element 0 at position `origin`.
struct Footprint {
  void* memory;
  std::int64_t origin = 0;
  std::int64_t count = 1;
};

Footprint footprint_of(const DLTensor& tensor, const Shape& shape, const Shape& strides, DType type,
                       bool pointers) {
  Footprint footprint{tensor.data};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t steps = shape[axis] - 1;
    if (steps == 0) continue;
    const std::int64_t widest = (ir::max_elements - footprint.count) / steps;
    if (strides[axis] > widest || strides[axis] < -widest) {
      reject(Code::invalid_argument, "the stride {} of axis {} is larger than any memory", strides[axis],
             axis);
    }
    footprint.count += steps * std::abs(strides[axis]);
    footprint.origin -= steps * std::min<std::int64_t>(strides[axis], 0);
  }
  const std::uint64_t before = static_cast<std::uint64_t>(footprint.origin) * size_of(type);
  if (pointers) {
    if (tensor.data != nullptr)
      footprint.memory = static_cast<std::byte*>(tensor.data) + tensor.byte_offset - before;
    return footprint;
  }
  // An OpenCL buffer is a handle, to which no offset can be added. So the array wraps it from its start.
  if (tensor.byte_offset < before || tensor.byte_offset % size_of(type) != 0 ||
      tensor.byte_offset > std::uint64_t{ir::max_elements}) {
    reject(Code::invalid_argument, "the byte offset {} does not put whole elements inside the OpenCL buffer",
           tensor.byte_offset);
  }
  const auto skipped = static_cast<std::int64_t>((tensor.byte_offset - before) / size_of(type));
  return {tensor.data, footprint.origin + skipped, footprint.count + skipped};
}

Array view_of(const DLTensor& tensor, const std::shared_ptr<Release>& owner) {
  if (tensor.ndim < 0 || std::cmp_greater(tensor.ndim, max_rank)) {
    reject(Code::invalid_argument, "the tensor has {} axes, and an array has 0 to {}", tensor.ndim, max_rank);
  }
  if (tensor.ndim > 0 && tensor.shape == nullptr) reject(Code::invalid_argument, "the tensor has no shape");
  const DType type = type_from(tensor.dtype);
  runtime::Context& device = device_from(tensor.device);
  const Shape shape(tensor.shape, tensor.shape + tensor.ndim);
  const Extents extents = foreign_extents(shape);
  if (count_of(extents).is(0)) return make_stored(type, extents, allocate(device, type, extents));

  const Shape strides = strides_of(tensor, shape);
  const Footprint footprint = footprint_of(tensor, shape, strides, type, device.backend().has_pointers());
  const runtime::BufferPtr buffer =
      foreign_buffer(device, footprint.memory, false, type, footprint.count, owner);
  if (footprint.origin == 0 && strides == column_major_strides(shape))
    return make_stored(type, extents, buffer);

  const NodePtr flat = make_stored(type, {footprint.count}, buffer).node();
  const auto formula = [strides, origin = footprint.origin](Lowering& out, Index& index,
                                                            const Expression& self) {
    ir::Value position = out.number_of(origin);
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
      position = out.add(position, out.mul(index.axes(out)[axis], out.number_of(strides[axis])));
    }
    return out.element(self.inputs[0], position);
  };
  return derive(type, extents, {.inputs = {flat}, .formula = formula});
}

template <class Managed>
struct Exported {
  Managed managed{};
  Shape shape;
  Shape strides;
  runtime::BufferPtr buffer;
};

template <class Managed>
void delete_exported(Managed* managed) noexcept {
  const std::unique_ptr<Exported<Managed>> exported(static_cast<Exported<Managed>*>(managed->manager_ctx));
  try {
    // The pool hands the memory out again at once, and the receiver may have queued work on its own stream.
    exported->buffer->context().backend().wait_for_all_streams();
  } catch (const std::exception& error) {
    log_line("interop", error.what());
  }
}

template <class Managed>
Managed* export_as(Array a, bool writable) {
  const NodePtr node = Array(std::move(a)).node();
  if (node->region != 0) evaluate(node);  // Which refuses it.
  const Untraced untraced;
  auto exported = std::make_unique<Exported<Managed>>();
  const runtime::Buffer* const own = evaluate(node).get();
  // Assignment copies a buffer that has another owner.
  exported->buffer = writable ? writable_buffer(node) : evaluate(node);
  exported->shape = Array(node).shape();
  exported->strides = column_major_strides(exported->shape);
  runtime::Context& device = exported->buffer->context();
  device.backend().wait();

  Managed& managed = exported->managed;
  managed.dl_tensor = {.data = exported->buffer->memory(),
                       .device = describe_device(device),
                       .ndim = static_cast<int>(exported->shape.size()),
                       .dtype = describe_type(node->type),
                       .shape = exported->shape.data(),
                       .strides = exported->strides.data(),
                       .byte_offset = 0};
  managed.manager_ctx = exported.get();
  managed.deleter = delete_exported<Managed>;
  if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
    managed.version = {1, 0};
    managed.flags = !writable ? read_only_flag : exported->buffer.get() != own ? copied_flag : 0;
  }
  return &exported.release()->managed;
}

template <class Managed>
Array share(Managed* tensor) {
  const Untraced untraced;
  const auto owner = std::make_shared<Release>();
  Array result = view_of(tensor->dl_tensor, owner);
  if (tensor->deleter != nullptr) owner->function = [tensor] { tensor->deleter(tensor); };
  return result;
}

}  // namespace

DLManagedTensor* to_dlpack(Array a, std::source_location where) {
  const Operation operation("to_dlpack", where);
  return export_as<DLManagedTensor>(std::move(a), true);
}

DLManagedTensorVersioned* to_dlpack_versioned(Array a, std::source_location where) {
  const Operation operation("to_dlpack_versioned", where);
  return export_as<DLManagedTensorVersioned>(std::move(a), true);
}

DLManagedTensorVersioned* to_dlpack_read_only(const Array& a, std::source_location where) {
  const Operation operation("to_dlpack_read_only", where);
  return export_as<DLManagedTensorVersioned>(a, false);
}

Array from_dlpack(DLManagedTensor* tensor, std::source_location where) {
  const Operation operation("from_dlpack", where);
  if (tensor == nullptr) reject(Code::invalid_argument, "the tensor is null");
  return share(tensor);
}

Array from_dlpack_versioned(DLManagedTensorVersioned* tensor, std::source_location where) {
  const Operation operation("from_dlpack_versioned", where);
  if (tensor == nullptr) reject(Code::invalid_argument, "the tensor is null");
  // Another major version may lay out the rest differently.
  if (tensor->version.major != 1) {
    reject(Code::unsupported,
           "the tensor is of DLPack {}.{}, and Weft reads version 1; ask its producer for that",
           tensor->version.major, tensor->version.minor);
  }
  return share(tensor);
}

Array from_dlpack(const DLTensor& tensor, std::source_location where) {
  const Operation operation("from_dlpack", where);
  const Untraced untraced;
  // The view's buffer waits for the copy when it dies.
  const NodePtr view = view_of(tensor, std::make_shared<Release>()).node();
  return make_stored(view->type, view->shape, writable_buffer(view));
}

}  // namespace weft

#include "mex_call.h"

#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/mxarray.h>

// This needs mxarray.h first.
#include <octave/mexproto.h>

#include "array/evaluate.h"
#include "array/experiment.h"
#include "gpu_array.h"
#include "guard.h"
#include "interop/foreign.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "ops/put.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/log.h"
#include "values.h"

namespace weft::binding {
namespace {

using detail::reject;

/// The calls in progress, outermost first: a MEX file may call Octave, and Octave another MEX file.
std::vector<MexCall*> calls;

/// Octave destroys a call's mxArrays when it ends, after an error too. One of them holds this.
class CallOwner final : public octave_base_value {
 public:
  explicit CallOwner(bool cuda) : call_(cuda) {}
  bool is_defined() const override { return true; }

 private:
  MexCall call_;
};

octave::tree_evaluator& evaluator() { return octave::interpreter::the_interpreter()->get_evaluator(); }

bool is_host(Device device) { return detail::is_on_host(device.context()); }

Device host_device() { return Device(runtime::has_plugin("cpu") ? "cpu" : "reference"); }

/// What a MEX file made complex stays so, even with no imaginary part.
matlab::Value as_made(const Array& array) {
  return matlab::complex_where(matlab::fixed_truth(true), matlab::to_device(array));
}

/// Values that no later write to the array can change.
matlab::Value snapshot(const MexArray& array, Device device) {
  const detail::NodePtr node = array.shared().to(device).node();
  const Array copy = detail::make_stored(node->type, node->shape, detail::writable_buffer(node));
  device.context().backend().wait();
  return as_made(copy);
}

}  // namespace

Array MexArray::shared() const {
  runtime::Context& device = buffer->context();
  if (is_writable()) {
    device.backend().wait_for_all_streams();
    buffer->mark_written();
  }
  const detail::Extents extents(shape.begin(), shape.end());
  if (detail::count_of(extents).is(static_cast<std::int64_t>(buffer->bytes() / size_of(type)))) {
    return detail::make_stored(type, extents, buffer);
  }
  const runtime::BufferPtr first_part = detail::allocate(device, type, extents);
  first_part->copy_from(*buffer, 0);
  return detail::make_stored(type, extents, first_part);
}

std::map<std::uintptr_t, MexArray>& mex_arrays() {
  static auto* const arrays = new std::map<std::uintptr_t, MexArray>;  // MEX files are unloaded very late
  return *arrays;
}

MexCall& MexCall::current(bool cuda) {
  const octave_function* function = evaluator().current_function();
  if (function == nullptr || !function->is_mex_function()) {
    reject(Code::unsupported, "this works only while a MEX file is being called");
  }
  if (calls.empty() || calls.back()->frame_ != evaluator().current_call_stack_frame_number()) {
    static_cast<void>(to_mx_array(octave_value(new CallOwner(cuda))));
  }
  return *calls.back();
}

MexCall::MexCall(bool cuda) : cuda_(cuda), frame_(evaluator().current_call_stack_frame_number()) {
  if (cuda_ && can_run()) entry_.emplace(selected_.context());
  calls.push_back(this);
  detail::note_unseen(evaluator().current_function()->name(), false);
}

MexCall::~MexCall() {
  std::erase(calls, this);
  try {
    if (entry_) selected_.context().backend().wait_for_all_streams();
    // MEX files commonly check their arguments after wrapping them, and raise an error without cleaning up.
    if (std::uncaught_exceptions() > exceptions_) {
      for (const std::uintptr_t handle : views_) mex_arrays().erase(handle);
    }
    for (const Published& published : published_) settle(published);
  } catch (const std::exception& error) {
    // A result that is not settled tries again when it is read, and reports the error then.
    log_line("interop", error.what());
  }
}

void MexCall::settle(const Published& published) const {
  // A MEX file that keeps the array may write to it in its next call.
  const bool kept = mex_arrays().contains(published.handle);
  set_device_value(
      const_cast<octave_base_value&>(published.value.get_rep()),
      kept ? snapshot(published.array, selected_) : as_made(published.array.shared().to(selected_)));
}

bool MexCall::can_run() const { return !cuda_ || selected_.id().starts_with("cuda"); }

Device MexCall::device() const {
  if (!can_run()) {
    reject(Code::device_mismatch,
           "this MEX file has CUDA code, but the selected device is {}; select a GPU with gpuDevice('cuda')",
           selected_.id());
  }
  if (cuda_ || is_host(selected_)) return selected_;
  note_host_fallback(evaluator().current_function()->name(), "has no CUDA code");
  return host_device();
}

void MexCall::check_reachable(Device owner) const {
  if (cuda_ ? owner == device() : is_host(owner)) return;
  reject(Code::device_mismatch, "this MEX file works on {}, but the array is on {}; move it with gpuArray(g)",
         device().id(), owner.id());
}

Array MexCall::reachable(const Array& a) const {
  if (cuda_) check_reachable(a.device());
  if (cuda_ || is_host(a.device())) return a;
  note_host_fallback(evaluator().current_function()->name(), "has no CUDA code");
  return a.to(is_host(selected_) ? selected_ : host_device());
}

std::uintptr_t MexCall::keep(Array a, bool writable) {
  static std::uintptr_t last_handle = 0;
  const detail::NodePtr node = Array(std::move(a)).node();
  MexArray array{.type = node->type,
                 .shape = matlab::Value(Array(node)).array().shape(),
                 .buffer = nullptr,
                 .source = writable ? nullptr : node};
  array.buffer = writable ? detail::writable_buffer(node) : detail::evaluate(node);
  array.buffer->context().backend().wait();
  mex_arrays().emplace(++last_handle, std::move(array));
  std::erase_if(views_, [](std::uintptr_t handle) { return !mex_arrays().contains(handle); });
  if (!writable) views_.push_back(last_handle);
  return last_handle;
}

octave_value MexCall::publish(std::uintptr_t handle) {
  const MexArray& array = mex_arrays().at(handle);
  if (!array.is_writable()) return make_gpu_array(as_made(array.shared().to(selected_)));
  std::erase_if(published_, [](const Published& earlier) { return earlier.value.get_count() == 1; });
  const octave_value value = make_changing_gpu_array(
      array.type, array.shape, [array, device = selected_] { return snapshot(array, device); });
  published_.push_back({value, handle, array});
  return value;
}

octave_value from_mx_array(const void* array) {
  if (array == nullptr) reject(Code::invalid_argument, "the mxArray is null");
  const auto* given = static_cast<const mxArray*>(array);
  octave_value value = mxArray::as_octave_value(given);
  // Octave drops imaginary parts that are all zero, but the MEX file will step over them.
  if (!given->is_complex() || value.iscomplex() || value.issparse()) return value;
  return octave::interpreter::the_interpreter()->feval("complex", ovl(value), 1)(0);
}

void* to_mx_array(const octave_value& value) {
  // Only Octave can make an mxArray that the call owns, so the value goes through it.
  mxArray command(false, octave_value("same"));
  mxArray given(false, value);
  std::array arguments{&command, &given};
  mxArray* result = nullptr;
  mexCallMATLAB(1, &result, arguments.size(), arguments.data(), "__weft__");
  if (result == nullptr) reject(Code::unsupported, "the weft package is not loaded; run pkg load weft");
  return result;
}

bool is_mx_gpu_array(const void* array) {
  return array != nullptr && mxIsClass(static_cast<const mxArray*>(array), "gpuArray");
}

}  // namespace weft::binding

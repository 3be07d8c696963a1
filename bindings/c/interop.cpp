// Lending, adopting and DLPack from C.
#include "weft/interop.h"

#include "call.h"
#include "ops/sizes.h"
#include "weft/dlpack.h"

using namespace weft;
using namespace weft::c;

namespace {

/// A Borrow whose type is known at run time.
class Lent : public detail::Loan {
 public:
  Lent(Array& a, bool writable, DType type) : Loan(a, writable ? &a : nullptr, type, 1, {}) {}
};

/// Keeps the array, whose handle may be freed before the loan ends.
struct Holding {
  Holding(EntryPtr entry, bool writable, DType type)
      : owner(std::move(entry)), lent(owner->value(), writable, type) {}

  EntryPtr owner;
  Lent lent;
};

weft_loan borrow(const char* name, weft_array a, weft_dtype type, bool writable) {
  weft_loan loan{};
  static_cast<void>(call(name, [&] {
    const EntryPtr owner = array_entry(a, {nullptr, 0});
    const auto holding = std::make_shared<Holding>(owner, writable, from_c(type, {nullptr, 1}));
    if (writable) owner->number.reset();
    auto entry = std::make_shared<Entry>();
    entry->loan = holding;
    const Lent& lent = holding->lent;
    loan = {make_handle(std::move(entry)), lent.native_memory(), lent.size(), lent.stream()};
    return loan.handle;
  }));
  return loan;
}

/// The handle's values, which it gives up.
Array moved_out_of(weft_array a, const char* copying_form) {
  const EntryPtr entry = array_entry(a, {nullptr, 0});
  if (entry->variable)
    detail::reject(Code::invalid_argument, "a variable cannot be emptied; use {}", copying_form);
  // If computing it fails, the handle keeps its values.
  Array values = eval(entry->array);
  entry->array = Array();
  entry->number.reset();
  return values;
}

}  // namespace

weft_loan weft_borrow_for_reading(weft_array a, weft_dtype type) { return borrow(__func__, a, type, false); }
weft_loan weft_borrow_for_writing(weft_array a, weft_dtype type) { return borrow(__func__, a, type, true); }

weft_status weft_native_stream(weft_device device, void** stream) {
  return call(__func__, [&](Device known) { *required(stream, "stream") = native_stream(known); }, device);
}

weft_array weft_adopt(void* memory, bool writable, weft_dtype type, weft_shape shape, weft_deleter deleter,
                      void* data) {
  return call(__func__, [&] {
    const DType element_type = from_c(type, {nullptr, 2});
    Shape extents;
    for (const detail::Extent& extent : detail::extents_from(from_c(shape, {nullptr, 3})))
      extents.push_back(extent.known());
    required(deleter, "deleter");
    const auto release = [=] { deleter(memory, data); };
    return detail::adopt(memory, writable, element_type, extents, release, Device::current(), {});
  });
}

DLManagedTensor* weft_to_dlpack(weft_array a) {
  return call(__func__, [](const Operand& x) { return to_dlpack(x.array()); }, a);
}

DLManagedTensor* weft_move_to_dlpack(weft_array a) {
  return call(__func__, [&] { return to_dlpack(moved_out_of(a, "weft_to_dlpack")); });
}

weft_array weft_from_dlpack(DLManagedTensor* tensor) {
  return call(__func__, [&] { return from_dlpack(required(tensor, "tensor")); });
}

weft_array weft_copy_from_dlpack(const DLManagedTensor* tensor) {
  return call(__func__, [&] { return from_dlpack(required(tensor, "tensor")->dl_tensor); });
}

DLManagedTensorVersioned* weft_to_dlpack_versioned(weft_array a) {
  return call(__func__, [](const Operand& x) { return to_dlpack_versioned(x.array()); }, a);
}

DLManagedTensorVersioned* weft_move_to_dlpack_versioned(weft_array a) {
  return call(__func__, [&] { return to_dlpack_versioned(moved_out_of(a, "weft_to_dlpack_versioned")); });
}

weft_array weft_from_dlpack_versioned(DLManagedTensorVersioned* tensor) {
  return call(__func__, [&] { return from_dlpack_versioned(required(tensor, "tensor")); });
}

DLManagedTensorVersioned* weft_to_dlpack_read_only(weft_array a) {
  return call(__func__, [](const Operand& x) { return to_dlpack_read_only(x.array()); }, a);
}

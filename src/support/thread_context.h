// The state that each thread carries through the library.
//
// An expression such as `a + b` has no room for further arguments, yet it must know the current device, and
// whether a kernel is being traced. All such state is in the one struct below. Set a field with ScopedValue:
//
//   const ScopedValue untraced(thread_context.trace, nullptr);
//
// The types of higher layers are only declared here, so only those layers can use their fields.
#pragma once
#include <cstdint>
#include <memory>
#include <type_traits>

#include "support/request.h"
#include "support/scoped_value.h"
#include "support/warning.h"

namespace weft {

namespace runtime {
class Context;
struct EnteredDevices;
}  // namespace runtime

namespace detail {
class Experiment;
class Node;
class Recorder;
class Trace;

/// What array/slot.cpp remembers of this thread's accesses to Arrays, to detect a lost update.
struct SlotHistory {
  /// The latest slot that was read, and the node that it held.
  const std::shared_ptr<Node>* read_slot = nullptr;
  const Node* read_node = nullptr;
  /// The slot that the latest operator's left operand came from.
  const std::shared_ptr<Node>* updated_slot = nullptr;
  /// Whether the thread's destructors have run. Exit handlers may still use arrays after that.
  bool has_ended = false;
};
}  // namespace detail

struct ThreadContext {
  /// Receives warnings in place of standard error. Octave and R may be called on one thread only.
  WarningHandler warning_handler = nullptr;

  /// The device of the innermost DeviceScope, or null for the default one.
  runtime::Context* device = nullptr;
  /// The devices that are current in their drivers, or null if there are none. See DeviceEntry.
  runtime::EnteredDevices* entered_devices = nullptr;
  /// Grows whenever this thread may have read a buffer: on the host, in a kernel or in a library.
  std::uint64_t buffer_reads = 0;

  /// The call of the user's that is running. See Operation.
  detail::Request request;
  /// Supplies the line of a request that has none, for a front end in which finding it is too slow to do for
  /// every call.
  detail::SourceLocation (*find_line)() = nullptr;
  /// Whether a FastScope is in force.
  bool fast_math = false;
  /// The kernel that is being traced, or null outside arrayfun.
  detail::Trace* trace = nullptr;
  /// Whether a `loop` is running on the host, so that `break_if` has one to leave.
  bool in_host_loop = false;
  /// The innermost `explain`, and the `audit` run, that are in progress.
  detail::Recorder* recorder = nullptr;
  detail::Experiment* experiment = nullptr;
  detail::SlotHistory slots;

  /// The address below which the thread's stack counts as low, or 0 until that is first needed, and how many
  /// further stacks the thread has taken. See matlab/syntax/stack.h.
  std::uintptr_t stack_low_mark = 0;
  int extra_stacks = 0;
};

// With no constructor or destructor to run, an access needs no guard, and is valid in exit handlers too.
static_assert(std::is_trivially_destructible_v<ThreadContext>);
extern constinit thread_local ThreadContext thread_context;

}  // namespace weft

// The variables of the calls in progress.
//
// All values lie in one stack of slots, so a branch can save and restore every variable by copying it. Each
// call has a frame, which maps its function's names to slots. A nested function's shared variables map to
// slots of its parent's frame.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/operation.h"
#include "matlab/builtins/evaluator.h"
#include "matlab/syntax/liveness.h"
#include "matlab/values/value.h"
#include "support/scoped_value.h"

namespace weft::matlab {

using Slot = std::size_t;
using Slots = std::vector<Slot>;

/// One call of a function.
struct Frame : Invocation {
  const Liveness* liveness = nullptr;
  const Scope* scope = nullptr;
  /// The handle that was called, if any.
  const Handle* handle = nullptr;
  const Frame* caller = nullptr;
  /// The call whose variables a nested function shares.
  const Frame* parent = nullptr;
  /// Identifies the call, and is the same when the call is traced again. It is never 0.
  std::uint64_t serial = 0;
  detail::SourceLocation call_site{};
  /// The slot of each of the liveness's names. The call's own variables are those from `base` on.
  Slots slots{};
  Slot base = 0;
};

/// A global variable of the host's.
struct Global {
  std::string name;
  Value value;
  /// The outermost function has declared it already.
  bool is_declared = false;
  bool is_read_only = false;
};

class Frames {
 public:
  /// Makes a new frame the current one while it lives. The frame has the function's captured and shared
  /// variables, and its parameters are still undefined.
  class Activation {
   public:
    Activation(Frames& frames, const Invocation& invocation, const Handle* handle, std::uint64_t serial);
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
    ~Activation();

   private:
    Frames& frames_;
    Frame frame_;
    Frame* caller_;
    std::size_t read_only_before_;
  };

  /// The current frame, or null if no function is running.
  [[nodiscard]] const Frame* running() const { return current_; }
  [[nodiscard]] const Frame& current() const { return *current_; }

  /// The slot of a name that the running function mentions.
  [[nodiscard]] Slot slot_of(const std::string& name) const;
  /// The reference lasts only until the next call or branch, which may move the slots.
  [[nodiscard]] Value& operator[](Slot slot) { return values_[slot]; }
  [[nodiscard]] const Value& operator[](Slot slot) const { return values_[slot]; }
  /// Writes a slot for an assignment in the user's code, which may be refused.
  void assign(Slot slot, Value value);
  /// A variable of the running function, which may be undefined.
  [[nodiscard]] Value variable(std::string_view name) const;

  /// The slots that have to be merged where paths meet: those of the `live` names, and any that a nested
  /// function could change.
  [[nodiscard]] Slots live_slots(const Liveness::Names& live) const;
  [[nodiscard]] Values gather(const Slots& slots) const;
  void scatter(const Slots& slots, const Values& values);

  /// The values of all slots.
  [[nodiscard]] const Values& snapshot() const { return values_; }
  void restore(const Values& snapshot) { values_ = snapshot; }
  /// Restores all slots when the result is destroyed.
  [[nodiscard]] ScopedValue<Values> checkpoint() { return {values_, values_}; }

  /// Gives a global variable a slot. Call it before any function runs.
  void add_global(const Global& global);
  [[nodiscard]] std::optional<Slot> global_slot(const std::string& name) const;
  /// Makes a name of the running function, if it has that name, refer to another slot.
  void redirect(const std::string& name, Slot slot);

  /// Adds a slot that belongs to no variable.
  [[nodiscard]] Slot push_temporary(Value value);
  /// Removes it, and any slots above it.
  [[nodiscard]] Value pop_temporary(Slot slot);

 private:
  void allocate_slots(Frame& frame);

  Values values_;
  /// Shared variables whose parent call runs in the host's interpreter, where a kernel cannot write.
  Slots read_only_;
  /// The names of the first slots.
  std::vector<std::string> globals_;
  Frame* current_ = nullptr;
};

[[nodiscard]] inline bool is_anonymous(const Function& function) { return function.name.empty(); }
/// Null if there is no handle, or if it has not captured the name.
[[nodiscard]] const Value* find_capture(const Handle* handle, const std::string& name);

}  // namespace weft::matlab

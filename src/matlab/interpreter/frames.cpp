#include "matlab/interpreter/frames.h"

#include <algorithm>
#include <numeric>

#include "matlab/values/error.h"

namespace weft::matlab {
namespace {

/// The call whose variables a nested or anonymous function can reach.
const Frame* parent_for(const Function& function, const Handle* handle, const Frame* caller) {
  if (function.depth == 0 && !is_anonymous(function)) return nullptr;
  const Frame* parent = caller;
  if (handle != nullptr) {
    while (parent != nullptr && parent->serial != handle->parent_call) parent = parent->caller;
  }
  return parent;
}

}  // namespace

const Value* find_capture(const Handle* handle, const std::string& name) {
  if (handle == nullptr) return nullptr;
  const auto found = std::ranges::find(handle->captures, name, &Capture::name);
  return found != handle->captures.end() ? &found->value : nullptr;
}

Frames::Activation::Activation(Frames& frames, const Invocation& invocation, const Handle* handle,
                               std::uint64_t serial)
    : frames_(frames),
      frame_{invocation},
      caller_(frames.current_),
      read_only_before_(frames.read_only_.size()) {
  const Function& function = *invocation.function;
  const Scope* inherited = handle != nullptr ? handle->scope : nullptr;
  frame_.liveness = &Liveness::of(function);
  frame_.scope = function.scope ? function.scope.get() : inherited;
  frame_.handle = handle;
  frame_.caller = frames.current_;
  frame_.parent = parent_for(function, handle, frames.current_);
  frame_.serial = serial;
  frame_.call_site = detail::Operation::current().site;
  frame_.base = frames.values_.size();
  frames.allocate_slots(frame_);
  frames.current_ = &frame_;
}

Frames::Activation::~Activation() {
  frames_.current_ = caller_;
  frames_.values_.resize(frame_.base);
  frames_.read_only_.resize(read_only_before_);
}

void Frames::allocate_slots(Frame& frame) {
  const Function& function = *frame.function;
  const std::vector<std::string>& names = frame.liveness->names();
  values_.resize(frame.base + names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    frame.slots.push_back(frame.base + k);
    const bool shared = std::ranges::find(function.shared, names[k]) != function.shared.end();
    if (k < function.parameters.size() || !(shared || is_anonymous(function))) continue;
    // A shared variable lives in a parent's frame. If the parent runs in the host, the handle has a copy.
    const Value* capture = find_capture(frame.handle, names[k]);
    for (const Frame* parent = frame.parent; shared && parent != nullptr && frame.slots[k] >= frame.base;
         parent = parent->parent) {
      const auto number = parent->liveness->find(names[k]);
      if (number && !is_anonymous(*parent->function) && parent->function->depth < function.depth)
        frame.slots[k] = parent->slots[*number];
      if (const Value* found = parent->parent == nullptr ? find_capture(parent->handle, names[k]) : nullptr)
        capture = found;
    }
    if (frame.slots[k] < frame.base) continue;
    if (capture != nullptr) values_[frame.base + k] = *capture;
    if (shared) read_only_.push_back(frame.base + k);
  }
}

Slot Frames::slot_of(const std::string& name) const {
  const auto number = current_->liveness->find(name);
  if (!number) internal_error("a name escaped the analysis");
  return current_->slots[*number];
}

Value Frames::variable(std::string_view name) const {
  const auto number = current_ != nullptr ? current_->liveness->find(name) : std::nullopt;
  return number ? values_[current_->slots[*number]] : Value();
}

void Frames::assign(Slot slot, Value value) {
  if (std::ranges::find(read_only_, slot) != read_only_.end()) {
    if (slot < globals_.size()) unsupported("assigning to a global variable", "return the value");
    unsupported("assigning to a variable that a nested function shares with its parent",
                "elements run in parallel, so return the value, or give the variable a name of its own");
  }
  values_[slot] = std::move(value);
}

Slots Frames::live_slots(const Liveness::Names& live) const {
  Slots slots(globals_.size());
  std::iota(slots.begin(), slots.end(), 0);
  // Any call may reach a nested function, which may change its parents' variables.
  for (const Frame* frame = current_; frame != nullptr; frame = frame->caller) {
    const bool exposed = frame->function->encloses;
    for (std::size_t k = 0; (exposed || frame == current_) && k < frame->slots.size(); ++k) {
      if (frame->slots[k] >= frame->base && (exposed || live.has(k))) slots.push_back(frame->slots[k]);
    }
  }
  return slots;
}

Values Frames::gather(const Slots& slots) const {
  Values values;
  values.reserve(slots.size());
  for (const Slot slot : slots) values.push_back(values_[slot]);
  return values;
}

void Frames::scatter(const Slots& slots, const Values& values) {
  for (std::size_t k = 0; k < slots.size(); ++k) {
    const bool is_own = current_ != nullptr && slots[k] - current_->base < current_->slots.size();
    values_[slots[k]] =
        is_own ? values[k].named(current_->liveness->names()[slots[k] - current_->base]) : values[k];
  }
}

void Frames::add_global(const Global& global) {
  if (global.is_read_only) read_only_.push_back(values_.size());
  globals_.push_back(global.name);
  values_.push_back(global.value);
}

std::optional<Slot> Frames::global_slot(const std::string& name) const {
  const auto found = std::ranges::find(globals_, name);
  return found != globals_.end() ? std::optional<Slot>(found - globals_.begin()) : std::nullopt;
}

void Frames::redirect(const std::string& name, Slot slot) {
  if (const auto number = current_->liveness->find(name)) current_->slots[*number] = slot;
}

Slot Frames::push_temporary(Value value) {
  values_.push_back(std::move(value));
  return values_.size() - 1;
}

Value Frames::pop_temporary(Slot slot) {
  Value value = std::move(values_[slot]);
  values_.resize(slot);
  return value;
}

}  // namespace weft::matlab

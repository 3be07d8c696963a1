// Structures are unpacked whole, so that a new field does not compile until it is covered here.
#include "matlab/arrayfun/fingerprint.h"

#include <algorithm>

#include "array/fusion.h"

namespace weft::matlab {
namespace {

/// Hashing this much takes a few microseconds.
constexpr std::size_t max_bytes = std::size_t{64} << 10;

}  // namespace

std::optional<runtime::Key> Fingerprint::key() const {
  return usable_ ? std::optional(runtime::key_of(bytes_)) : std::nullopt;
}

void Fingerprint::add_bytes(const void* bytes, std::size_t count) {
  usable_ = usable_ && bytes_.size() + count <= max_bytes;
  if (usable_) bytes_.append(static_cast<const char*>(bytes), count);
}

template <class T>
void Fingerprint::add(const std::vector<T>& items) {
  add(items.size());
  for (const T& item : items) {
    if (usable_) add(item);
  }
}

template <class T>
void Fingerprint::add(const std::optional<T>& item) {
  add(item.has_value());
  if (item) add(*item);
}

void Fingerprint::add_address(const std::shared_ptr<const void>& object) {
  add(object.get());
  addresses.push_back(object);
}

void Fingerprint::add(const std::string& text) {
  add(text.size());
  add_bytes(text.data(), text.size());
}

void Fingerprint::add(const Extent& extent) {
  usable_ = usable_ && extent.is_known();
  if (usable_) add_each(extent.known(), extent.is_fixed());
}

void Fingerprint::add(const NodePtr& node) {
  add(node != nullptr);
  if (!node) return;
  usable_ = usable_ && node->region == 0;
  add_each(node->form, node->type, node->shape, node->device, node->checked_below.load());
  if (is_literal(node)) {
    const auto& [re, im, origin] = node->literal;
    return add_each(re, im, origin);
  }
  const auto [expression, buffer] = node->state();
  add_each(expression != nullptr, buffer != nullptr);
  if (buffer) {
    const auto position = std::ranges::find(buffers, buffer) - buffers.begin();
    add(position);
    if (position == std::ssize(buffers)) buffers.push_back(buffer);
  }
  if (!expression) return;
  // A formula cannot be compared. A costly one is stored when it is used again, which a repeat would prevent.
  usable_ = usable_ && !detail::worth_storing(*node);
  add_address(expression);
  add(expression->inputs);
}

void Fingerprint::add(const Progression& range) {
  const auto& [first, step, count, limit] = range;
  add_each(first, step, count, limit);
}

void Fingerprint::add(const Facts& facts) {
  const auto& [whole, strides, base] = facts;
  add_each(whole, strides, base);
}

void Fingerprint::add(const Numeric& numeric) {
  const auto& [type, shape, node, elements, host, range, origin, on_device, stays_complex, maybe_empty,
               storage, facts] = numeric;
  usable_ = usable_ && !maybe_empty && !storage;
  add_each(type, shape, elements, range, origin, on_device, stays_complex, facts, host != nullptr);
  if (host && usable_)
    add_bytes(host.get(), static_cast<std::size_t>(count_of(shape).known()) * size_of(type));
  // The host's elements, or a range's bounds, say all that the node made from them could.
  const bool implied = host || (range && node && node->state().expression && !detail::worth_storing(*node));
  add(implied ? nullptr : node);
  add(node && implied && !host ? node->device : nullptr);
}

void Fingerprint::add(const Capture& capture) {
  const auto& [name, value] = capture;
  add_each(name, value);
}

void Fingerprint::add(const Handle& handle) {
  const auto& [name, code, captures, scope, parent_call] = handle;
  usable_ = usable_ && scope == nullptr && parent_call == 0;
  add_each(name, code, captures);
}

void Fingerprint::add(const FunctionPtr& function) {
  add(function != nullptr);
  if (!function) return;
  functions.push_back(function);
  const auto& [name, file, line, parameters, outputs, varargin, varargout, body, depth, shared, encloses,
               stock, scope, overloads, liveness] = *function;
  add(name);
  // A host keeps its named functions, but makes an anonymous one anew whenever its expression runs.
  if (!name.empty()) return add_address(function);
  add_each(file, line, parameters, outputs, varargin, varargout, depth, shared, encloses, stock,
           scope != nullptr);
  add_each(body.front().line, body.front().expressions);
}

void Fingerprint::add(const Parameter& parameter) {
  const auto& [name, fallback] = parameter;
  add_each(name, fallback);
}

void Fingerprint::add(const Step& step) {
  const auto& [kind, arguments, field] = step;
  add_each(kind, arguments, field);
}

void Fingerprint::add(const Expr& expr) {
  const auto& [kind, line, operands, text, value, steps, unary, binary, function, bracketed, postfix] = expr;
  add_each(kind, line, operands, text, value ? *value : Value(), steps, unary, binary, function, bracketed,
           postfix);
}

void Fingerprint::add(const Value& value) {
  add_each(value.kind(), value.is_char());
  switch (value.kind()) {
    case Value::Kind::array: return add(value.numeric());
    case Value::Kind::handle: return add(value.function());
    case Value::Kind::cell:
    case Value::Kind::structure: {
      const auto& [is_struct, shape, fields, items] = value.container();
      return add_each(is_struct, shape, fields, items);
    }
    case Value::Kind::colon: return;
    case Value::Kind::variant: usable_ = false; return;
    case Value::Kind::undefined: usable_ = usable_ && value.maybe_unset() == nullptr; return;
    // Its description may be in an error that the kernel raises, but such a call is traced again.
    case Value::Kind::foreign: return;
  }
}

}  // namespace weft::matlab

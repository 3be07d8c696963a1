#include "frontend/fingerprint.h"

#include <algorithm>

#include "array/fusion.h"

namespace weft::detail::frontend {
namespace {

/// Hashing this much takes a few microseconds.
constexpr std::size_t max_bytes = std::size_t{64} << 10;

}  // namespace

std::optional<runtime::Key> Fingerprint::key() const {
  return is_usable_ ? std::optional(runtime::key_of(bytes_)) : std::nullopt;
}

void Fingerprint::add_bytes(const void* bytes, std::size_t count) {
  require(bytes_.size() + count <= max_bytes);
  if (is_usable_) bytes_.append(static_cast<const char*>(bytes), count);
}

void Fingerprint::add_identity(const std::shared_ptr<const void>& object) {
  add(object.get());
  identities_.push_back(object);
}

void Fingerprint::add(const std::string& text) {
  add(text.size());
  add_bytes(text.data(), text.size());
}

void Fingerprint::add(const Extent& extent) {
  require(extent.is_known());
  if (!is_usable_) return;
  add(extent.known());
  add(extent.is_fixed());
}

void Fingerprint::add(const NodePtr& node) {
  add(node != nullptr);
  require(!node || node->region == 0);
  if (!node || !is_usable_) return;
  const auto add_each = [this](const auto&... parts) { (add(parts), ...); };
  add_each(node->form, node->type, node->device, node->checked_below(), node->shape.size());
  for (const Extent& extent : node->shape) add(extent);
  if (node->form == Node::Form::literal) {
    const auto& [re, im, origin] = node->literal;
    return add_each(re, im, origin);
  }
  const auto [expression, buffer] = node->state();
  add_each(expression != nullptr, buffer != nullptr);
  if (buffer) {
    const auto position = std::ranges::find(buffers_, buffer) - buffers_.begin();
    add(position);
    if (position == std::ssize(buffers_)) buffers_.push_back(buffer);
  }
  if (!expression) return;
  // A formula cannot be compared. A costly one is stored when it is used again, which a replay would prevent.
  require(!worth_storing(*node));
  add_identity(expression);
  add(expression->inputs.size());
  for (const NodePtr& input : expression->inputs) add(input);
}

}  // namespace weft::detail::frontend

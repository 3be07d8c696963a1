#include "weft/frontend/locals.h"

#include <algorithm>

#include "array/map.h"
#include "array/variable.h"

namespace weft::detail::frontend {

LocalRead WriteLog::read(std::shared_ptr<Variable> variable, std::uint32_t resizable) const {
  const NodePtr node = variable->read();
  return {node, {std::move(variable), node->shape.size(), resizable, size()}};
}

bool WriteLog::is_current(const Backing& backing) const {
  return backing.stamp <= size() &&
         std::ranges::none_of(std::span(writes_).subspan(backing.stamp), [&](const Variable* written) {
           return written == nullptr || written == backing.variable.get();
         });
}

std::vector<const Variable*> WriteLog::since(std::size_t size) const {
  std::vector<const Variable*> written(writes_.begin() + static_cast<std::ptrdiff_t>(size), writes_.end());
  std::erase(written, nullptr);
  return written;
}

LocalRead refreshed(const WriteLog& writes, const LocalRead& read) {
  if (!writes.is_current(read.backing)) return read;
  // The old extents are kept, since other arrays may be known to share them.
  return {with_shape(Array(read.backing.variable->read()), read.node->shape).node(), read.backing};
}

}  // namespace weft::detail::frontend

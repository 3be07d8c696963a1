#include "matlab/interpreter/context.h"

#include <bit>

namespace weft::matlab {
namespace {

using frontend::mix;

std::uint64_t mix(std::uint64_t hash, const void* address) {
  return mix(hash, std::bit_cast<std::uintptr_t>(address));
}

}  // namespace

void Context::locate(std::uint32_t line) const {
  const Frame& frame = frames_.current();
  if (frame.function->stock) {
    detail::Operation::move_to(frame.call_site);
  } else if (line != 0) {
    detail::Operation::move_to({frame.liveness->file(), line});
  }
}

void Context::locate(const Expr& expr) const {
  locate(expr.line);
  if (in_kernel()) session_->point = {&expr};
}

RegionKey Context::key_here(Question question) const {
  return {session_->point.node, static_cast<std::uint64_t>(question),
          mix(hash_, session_->point.case_number)};
}

Context::Guard Context::enter(std::uint64_t step) { return {hash_, mix(hash_, step)}; }

Context::Guard Context::enter_call(const Function& function) {
  const ProgramPoint caller = in_kernel() ? session_->point : ProgramPoint{};
  return {hash_, mix(mix(mix(hash_, caller.node), caller.case_number), &function)};
}

}  // namespace weft::matlab

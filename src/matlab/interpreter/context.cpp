#include "matlab/interpreter/context.h"

#include <bit>

namespace weft::matlab {
namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t step) {
  const std::uint64_t mixed = (hash ^ step) * 0x9E3779B97F4A7C15ULL + 1;
  return mixed ^ mixed >> 29U;
}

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

MemoKey Context::key_here(Question question) const {
  return {session_->point.node, question, mix(hash_, session_->point.shape_case)};
}

Context::Guard Context::enter(std::uint64_t step) { return {hash_, mix(hash_, step)}; }

Context::Guard Context::enter_call(const Function& function) {
  const ProgramPoint caller = in_kernel() ? session_->point : ProgramPoint{};
  return {hash_, mix(mix(mix(hash_, caller.node), caller.shape_case), &function)};
}

}  // namespace weft::matlab

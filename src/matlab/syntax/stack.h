// Extra stacks for recursion over a syntax tree. A generated formula with 50,000 terms is a tree of that
// depth, which would overflow the thread's own stack.
#pragma once
#include <functional>
#include <optional>
#include <utility>

namespace weft::matlab {

/// Whether so little of the stack is left that a recursive function should go on in `on_new_stack`.
[[nodiscard]] bool is_stack_low();

/// Runs `work` in this thread, on a stack of its own.
void run_on_new_stack(const std::function<void()>& work);

template <class Work>
[[nodiscard]] auto on_new_stack(const Work& work) {
  std::optional<decltype(work())> result;
  run_on_new_stack([&] { result.emplace(work()); });
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace weft::matlab

#include "loop_host.h"
#include "for_clang_tidy.h"

#include <octave/oct-rand.h>
#include <octave/quit.h>
#include <octave/unwind-prot.h>

#include <algorithm>
#include <bit>

#include "forwarder.h"
#include "handles.h"
#include "values.h"

namespace weft::binding {
namespace {

using octave::rand;

/// Selects a distribution's generator while the result lives.
[[nodiscard]] octave::unwind_action use(std::size_t distribution) {
  const std::string previous = rand::distribution();
  rand::distribution(distribution == static_cast<std::size_t>(matlab::Distribution::uniform) ? "uniform"
                                                                                             : "normal");
  return octave::unwind_action([previous] { rand::distribution(previous); });
}

}  // namespace

matlab::Value LoopHost::draw(matlab::Distribution distribution, std::int64_t count) {
  const auto number = static_cast<std::size_t>(distribution);
  const octave::unwind_action restore = use(number);
  if (!before_.at(number)) before_.at(number) = {rand::state(), rand::seed()};
  return to_value(rand::nd_array(dim_vector(count, 1)));
}

void LoopHost::rewind() {
  for (std::size_t number = 0; number < before_.size(); ++number) {
    const std::optional<State> before = std::exchange(before_.at(number), std::nullopt);
    if (!before) continue;
    const octave::unwind_action restore = use(number);
    // Setting a state also selects its generator, and Octave does not say which is in use. It is the one that
    // has moved.
    const uint32NDArray now = rand::state();
    if (std::bit_cast<std::uint64_t>(rand::seed()) != std::bit_cast<std::uint64_t>(before->seed)) {
      rand::seed(before->seed);
    } else if (!std::equal(now.data(), now.data() + now.numel(), before->twister.data())) {
      rand::state(before->twister);
    }
  }
}

matlab::FunctionPtr LoopHost::library_code(const std::string& name) {
  const octave_value function =
      Forwarder::look_through(symbols().find_function(name, interpreter().get_top_scope()));
  return function.is_user_function() ? code_of(function) : nullptr;
}

void LoopHost::check_interrupt() { octave_quit(); }

}  // namespace weft::binding

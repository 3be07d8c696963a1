// Random programs against the interpreter. To repeat one: WEFT_DEVICE=cpu WEFT_SEEDS=17 random-test
#include "support/environment.h"
#include "support/program.h"

namespace weft::test {
namespace {

/// On `reference` itself, the passes are what is compared.
TEST(RandomPrograms, GiveTheSameBitsAsTheInterpreter) {
  const bool interpreted = runtime::current_context().id() == "reference";
  runtime::Context& device = interpreted ? optimised_interpreter() : runtime::current_context();
  // OpenCL drivers take ten times as long to compile.
  const std::uint64_t count = interpreted ? 2000 : device.id() == "cpu" ? 150 : 20;
  for (const std::uint64_t seed : seeds(full_run() ? 15 * count : count)) {
    ASSERT_TRUE(agrees_with_reference(device, random_program(seed, interpreted && seed % 4 == 0)))
        << "to repeat it, set WEFT_SEEDS=" << seed;
  }
}

}  // namespace
}  // namespace weft::test

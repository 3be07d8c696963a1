// The C++ API's random arrays.
#include "ops/random.h"

#include <atomic>

#include "array/evaluate.h"
#include "array/promote.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"
#include "weft/frontend/session.h"
#include "weft/random.h"

namespace weft {

using namespace detail;

namespace {

std::atomic<void (*)()> random_hook{+[] {}};

DType drawable(DType type) {
  if (!is_float(type)) reject(Code::type_mismatch, "the type must be f32 or f64, not {}", name_of(type));
  return type;
}

}  // namespace

void detail::frontend::before_random(void (*hook)()) { random_hook = hook; }

void set_seed(std::uint64_t seed) {
  random_hook.load()();
  seed_random(seed);
}

Array randu(const Sizes& shape, DType type, std::source_location where) {
  random_hook.load()();
  const Operation operation("randu", where);
  return random_uniform(extents_from(shape), drawable(type));
}

Array randn(const Sizes& shape, DType type, std::source_location where) {
  random_hook.load()();
  const Operation operation("randn", where);
  return random_normal(extents_from(shape), drawable(type));
}

Array randi(const Sizes& shape, const Operand& first, const Operand& last) {
  random_hook.load()();
  const Operation operation("randi", first.where());
  const Array low = signed_number(first);
  const Array high = signed_number(last);
  require(
      low < high && high - low > 0, {low, high},
      complaint(Code::invalid_argument, "the range from {} up to {} must hold from 1 to 2^63 - 1 integers"));
  return low + random_below(extents_from(shape), high - low);
}

}  // namespace weft

#include <gmock/gmock.h>

#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::ElementsAre;

TEST(Launch, SumsOverTheDomain) {
  TestKernel k;
  const std::uint32_t result = k.output<double>(3);
  const Value i = k.axis(k.argument<std::int64_t>(3));
  const Value term = k.begin_reduce(Op::add, k.mul(i, k.integer(2500)));
  k.store(result, i, k.yield(k.cast(term, f64)));
  EXPECT_FALSE(k.launch());
  EXPECT_THAT(k.contents<double>(result), ElementsAre(0, 2500 * 2499 / 2, 5000 * 4999 / 2));
}

}  // namespace
}  // namespace weft::test

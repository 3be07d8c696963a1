#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/kernels.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

/// ir/sum_order.h again, written as a recursion on the partials from `first` on.
float sum_of_partials(const std::vector<float>& terms, std::size_t first, std::size_t count) {
  if (count > 1)
    return sum_of_partials(terms, first, count / 2) + sum_of_partials(terms, first + count / 2, count / 2);
  const std::size_t block = first / 32 * 2048;
  float sum = 0;
  for (std::size_t k = block + first % 32; k < std::min(block + 2048, terms.size()); k += 32) sum += terms[k];
  return sum;
}

TEST(Interpreter, SumsInTheDefinedOrder) {
  for (const std::int64_t count : {0, 1, 128, 129, 2048, 2049, 7 * 2048 + 5}) {
    std::vector<float> terms(count);
    float in_sequence = 0;
    for (std::int64_t i = 0; i < count; ++i) in_sequence += terms[i] = 1.0F / static_cast<float>(i % 97 + 3);
    TestKernel k;
    const std::uint32_t result = k.output<float>(1);
    const std::uint32_t source = k.input(terms);
    const Value sum = k.yield(k.load(source, k.begin_reduce(Op::add, k.integer(count))));
    k.store(result, k.integer(0), sum);
    ASSERT_FALSE(k.launch());
    EXPECT_EQ(k.contents<float>(result)[0], count <= 128 ? in_sequence : sum_of_partials(terms, 0, 256))
        << count;
  }
}

TEST(Interpreter, TreatsAnAccessOutOfRangeAsOurBug) {
  TestKernel buffer;
  const Value i = buffer.axis(buffer.integer(4));
  buffer.store(buffer.output<std::int64_t>(3), i, i);
  EXPECT_THAT([&] { return buffer.launch(); }, fails_with(Code::internal, "reaches index 3 of 3"));

  TestKernel local;
  const Value two = local.integer(2);
  local.load_local(local.local(f32, two), two);
  EXPECT_THAT([&] { return local.launch(); }, fails_with(Code::internal, "reaches index 2 of 2"));
}

TEST(Printer, ShowsOneInstructionALine) {
  ir::Builder b;
  const std::uint32_t result = b.buffer(f32, true);
  const Value i = b.axis(b.param({.bounded = true, .high = 9}));
  const Value term = b.cast(b.begin_reduce(Op::max, i), f32);
  b.store(result, i, b.yield(b.mul(term, b.number(f32, 0.1))));
  EXPECT_EQ(to_string(b.kernel),
            "kernel over (%0)\n"
            "  b0: f32[] written\n"
            "  %0: i64 = param p0 in [0, 9]\n"
            "  %1: i64 = index #0\n"
            "  %2: i64 = reduce.max %1\n"
            "    %3: f32 = cast %2\n"
            "    %5: f32 = mul %3, 0.1\n"
            "  %6: f32 = yield %5\n"
            "  store b0 %1, %6\n");
}

void expect_rejected(const char* message, void (*build)(ir::Builder&, Value)) {
  ir::Builder b;
  build(b, b.integer(3));
  EXPECT_THAT([&] { verify(b.kernel); }, fails_with(Code::internal, message));
}

TEST(Verifier, RejectsEachKindOfMistake) {
  expect_rejected("operand of the wrong type", [](ir::Builder& b, Value n) { b.add(n, b.number(f64, 1)); });
  expect_rejected("operand of the wrong type", [](ir::Builder& b, Value n) { b.add(b.var(n), n); });
  expect_rejected("does not take this type", [](ir::Builder& b, Value n) { b.op(Op::sqrt, n); });
  expect_rejected("a region is open", [](ir::Builder& b, Value n) { b.begin_for(n); });
  expect_rejected("only read", [](ir::Builder& b, Value n) { b.store(b.buffer(i64, false), n, n); });
  expect_rejected("the host can compute", [](ir::Builder& b, Value n) { b.axis(b.axis(n)); });
  expect_rejected("not in scope", [](ir::Builder& b, Value n) {
    const Value counter = b.begin_for(n);
    b.end();
    b.add(counter, n);
  });
  expect_rejected("outside a reduce", [](ir::Builder& b, Value n) {
    const Value var = b.var(n);
    b.write(var, b.begin_reduce(Op::add, n));
    b.yield(n);
  });
}

}  // namespace
}  // namespace weft::test

#include "schedule/lanes.h"

#include <gtest/gtest.h>

#include "ir/builder.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

class Lanes : public testing::Test, public ir::Builder {
 protected:
  [[nodiscard]] schedule::Lanes classify() const { return schedule::classify_lanes(kernel, 0); }
  [[nodiscard]] Value last() const { return kernel.size() - 1; }

  Value size = param({});
  Value row = axis(size);
  Value column = axis(size);
};

TEST_F(Lanes, IndexArithmeticKeepsItsStride) {
  const Value contiguous = add(row, mul(column, size));
  const Value backwards = sub(size, mul(row, integer(3)));
  const Value transposed = add(column, mul(row, size));
  const Value cancelled = sub(contiguous, row);
  const Value squared = mul(row, row);

  const schedule::Lanes lanes = classify();
  EXPECT_EQ(lanes.spread[contiguous].stride, 1);
  EXPECT_EQ(lanes.spread[backwards].stride, -3);
  EXPECT_TRUE(lanes.spread[transposed].affine());
  EXPECT_EQ(lanes.spread[transposed].stride, std::nullopt);
  EXPECT_TRUE(lanes.spread[cancelled].uniform());
  EXPECT_TRUE(lanes.spread[squared].varying());
}

TEST_F(Lanes, OnlyVariablesThatOutliveADivergentLoopAreBlended) {
  const Value step = var(integer(0));
  const Value result = var(integer(0));
  const Value loop = begin_loop();
  exit(loop, op(Op::lt, row, read(step)));
  write(step, add(read(step), integer(1)));
  const Value step_write = last();
  write(result, read(step));
  const Value result_write = last();
  end();
  read(result);

  const schedule::Lanes lanes = classify();
  EXPECT_TRUE(lanes.divergent[loop]);
  EXPECT_FALSE(lanes.divergent[step_write]);
  EXPECT_TRUE(lanes.spread[step].uniform());
  EXPECT_TRUE(lanes.divergent[result_write]);
  EXPECT_TRUE(lanes.spread[result].varying());
}

TEST_F(Lanes, AVariableThatTheNextStepReadsIsBlended) {
  const Value state = var(integer(0));
  const Value outer = begin_for(size);
  const Value previous = read(state);
  begin_if(op(Op::lt, row, outer));
  write(state, add(previous, size));
  end();
  end();

  const schedule::Lanes lanes = classify();
  EXPECT_FALSE(lanes.divergent[outer]);
  EXPECT_TRUE(lanes.spread[state].varying());
}

TEST_F(Lanes, AUniformExitUnderADivergentBranchDiverges) {
  const Value loop = begin_for(size);
  const Value branch = begin_if(op(Op::lt, row, loop));
  exit(loop, truth(true));
  end();
  end();

  const schedule::Lanes lanes = classify();
  EXPECT_TRUE(lanes.divergent[loop]);
  EXPECT_TRUE(lanes.escaped[branch]);
  EXPECT_TRUE(lanes.spread[loop].uniform());
}

}  // namespace
}  // namespace weft::test

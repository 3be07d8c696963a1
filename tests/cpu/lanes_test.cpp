#include "analysis/lanes.h"

#include <gtest/gtest.h>

#include "ir/builder.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;

class Lanes : public testing::Test, public ir::Builder {
 protected:
  [[nodiscard]] analysis::Lanes classify() const { return analysis::classify_lanes(kernel, 0); }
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

  const analysis::Lanes lanes = classify();
  EXPECT_EQ(lanes.strides[contiguous].step, 1);
  EXPECT_EQ(lanes.strides[backwards].step, -3);
  EXPECT_TRUE(lanes.strides[transposed].affine());
  EXPECT_EQ(lanes.strides[transposed].step, std::nullopt);
  EXPECT_TRUE(lanes.strides[cancelled].uniform());
  EXPECT_TRUE(lanes.strides[squared].varying());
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

  const analysis::Lanes lanes = classify();
  EXPECT_TRUE(lanes.divergent[loop]);
  EXPECT_FALSE(lanes.divergent[step_write]);
  EXPECT_TRUE(lanes.strides[step].uniform());
  EXPECT_TRUE(lanes.divergent[result_write]);
  EXPECT_TRUE(lanes.strides[result].varying());
}

TEST_F(Lanes, AVariableThatTheNextStepReadsIsBlended) {
  const Value state = var(integer(0));
  const Value outer = begin_for(size);
  const Value previous = read(state);
  begin_if(op(Op::lt, row, outer));
  write(state, add(previous, size));
  end();
  end();

  const analysis::Lanes lanes = classify();
  EXPECT_FALSE(lanes.divergent[outer]);
  EXPECT_TRUE(lanes.strides[state].varying());
}

TEST_F(Lanes, AUniformExitUnderADivergentBranchDiverges) {
  const Value loop = begin_for(size);
  const Value branch = begin_if(op(Op::lt, row, loop));
  exit(loop, truth(true));
  end();
  end();

  const analysis::Lanes lanes = classify();
  EXPECT_TRUE(lanes.divergent[loop]);
  EXPECT_TRUE(lanes.escaped[branch]);
  EXPECT_TRUE(lanes.strides[loop].uniform());
}

}  // namespace
}  // namespace weft::test

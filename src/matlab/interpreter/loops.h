// Turning a loop of the user's into a loop of the kernel.
//
// weft/frontend/control.h finds what the loop has to carry. Two kinds of loop need more than that:
//
//   s = 0; for k = 1:n, s = s + x(:, k); end     is peeled, so that s is a vector in the rest of the loop
//   for k = 1:3, y = fs{k}(y); end               is unrolled, since the body must know its callee
#pragma once
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "matlab/interpreter/jumps.h"

namespace weft::matlab {

struct Loop {
  const Statement* statement;
  /// Missing for a loop that only a jump can end.
  std::optional<Extent> count;
  /// Traces one iteration. The position counts from 0, and is known if the loop is being unrolled.
  std::function<Flow(const Extent& position)> iteration;
};

class Loops {
 public:
  Loops(Frames& frames, Context& context, Branches& branches, Jumps& jumps)
      : frames_(frames), context_(context), branches_(branches), jumps_(jumps) {}

  /// Traces a loop in a kernel. On whole arrays, runs each iteration.
  Flow run(const Loop& loop);
  /// Leaves the innermost loop where a logical scalar holds. This is the test of a `while` or an `until`.
  Flow break_if(const Array& done);
  /// If a traced position comes from the counter of a loop that can be unrolled, starts that loop again,
  /// unrolled.
  void unroll_for(const Extent& position) const;

 private:
  [[nodiscard]] bool may_assume(const Loop& loop, Assumed kind) const;
  [[nodiscard]] std::int64_t unroll_limit() const;
  [[nodiscard]] bool can_unroll(const Loop& loop) const;
  [[nodiscard]] Slots carried_slots(const Loop& loop) const;
  /// Traces the iterations from `first` on as a loop of the kernel.
  Flow traced_loop(const Loop& loop, std::int64_t first);
  /// Writes out up to `limit` iterations, followed by `rest`.
  Flow unrolled_loop(const Loop& loop, std::int64_t limit, const Body& rest);

  Frames& frames_;
  Context& context_;
  Branches& branches_;
  Jumps& jumps_;
  /// The counters of the open loops that could be unrolled.
  std::vector<ir::Value> counters_;
  /// The loops that earlier traces had to unroll.
  std::set<RegionKey> unrolled_;
};

}  // namespace weft::matlab

// A float that is converted to a subscript has no bounds, so the conversion must saturate, takes 64 bits,
// and says nothing about its neighbours. But the check that follows fails for any large value, and fails
// just the same if that value is clamped first:
//
//   k = i64(floor(t)); check 1 <= k <= n          k = i64(clamp(floor(t), -2^23, 2^23)); check 1 <= k <= n
//   j = i64(floor(t) + 1); check 1 <= j <= n  =>  j = k + 1; check 1 <= j <= n
//
// The conversion then has a range, and `a(k)` and `a(j)` are seen to be neighbours. A failed check still
// reports the value that was not clamped.
#include <algorithm>
#include <map>

#include "analysis/float_bounds.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class Clamper final : public Rewriter {
 public:
  explicit Clamper(const Kernel& kernel) : Rewriter(kernel), indices_(kernel), clamped_(kernel.size()) {}

 private:
  /// A conversion that a check confines.
  struct Subscript {
    /// A power of two. It is more than twice what the check lets pass.
    std::int64_t limit = 0;
    /// NaN converts to 0, and the check lets that pass.
    bool accepts_nan = false;
    /// The term of the check that finds a fraction.
    Value whole_test = no_value;
  };

  void add_terms(Value condition, int depth, std::vector<Value>& terms) const {
    if (in[condition].op != Op::bit_and || depth == 0) return terms.push_back(condition);
    for_each_operand(in[condition], [&](Value operand) { add_terms(operand, depth - 1, terms); });
  }

  [[nodiscard]] bool is_unbounded_conversion(Value value, Value check) const {
    // What lies between the two is looked at again.
    constexpr Value farthest = 256;
    return in[value].op == Op::cast && is_float(in[in[value].args[0]].type) && !clamped_[value] &&
           !indices_.range(value).known() && indices_.parent(value) == indices_.parent(check) &&
           check - value <= farthest;
  }

  [[nodiscard]] bool tests_wholeness(const Inst& test, Value conversion) const {
    const Value x = in[conversion].args[0];
    if (test.op != Op::eq || (test.args[0] != x && test.args[1] != x)) return false;
    const Inst& back = in[test.args.at(test.args[0] == x ? 1 : 0)];
    return back.op == Op::cast && back.args[0] == conversion;
  }

  [[nodiscard]] std::map<Value, Subscript> find_subscripts(Value check) const {
    constexpr int deepest = 4;
    std::vector<Value> terms;
    add_terms(in[check].args[0], deepest, terms);
    std::map<Value, Subscript> found;
    for (const Value term : terms) {
      const auto [index, extent, none, nor] = in[term].args;
      if (in[term].op != Op::in_range || in[index].type != i64 || indices_.range(extent).low < 0) continue;
      const Affine sum = indices_.form(index);
      for (const auto& [atom, scale] : sum.terms) {
        if (scale != 1 || !is_unbounded_conversion(atom, check)) continue;
        const auto [low, high] = sum.without(atom).extremes(indices_.ranges());
        const __int128_t reach = indices_.range(extent).high + std::max(-low, high);
        // The most that f32 adds exactly, that i32 holds with room to spare, and that f64 adds exactly.
        for (const int bits : {23, 30, 52}) {
          if (bits == 23 && in[in[atom].args[0]].type != f32) continue;
          const std::int64_t limit = std::int64_t{1} << bits;
          if (2 * reach < limit) found.try_emplace(atom, Subscript{limit, high >= 0});
        }
      }
    }
    for (auto& [conversion, subscript] : found) {
      for (const Value term : terms) {
        if (tests_wholeness(in[term], conversion)) subscript = {subscript.limit, false, term};
      }
    }
    return found;
  }

  [[nodiscard]] bool is_integral(Value value) const {
    return analysis::is_integral(in, in[value], [this](Value v) { return indices_.range(v); });
  }

  /// Converts `x` after clamping it. Addends that come to no more than `room` are added as integers.
  Value convert(Value x, std::int64_t limit, std::int64_t room) {
    const Inst& inst = in[x];
    const bool is_sum = (inst.op == Op::add || inst.op == Op::sub) && !inst.fast;
    for (int side = 0; is_sum && side < (inst.op == Op::add ? 2 : 1); ++side) {
      const Value rest = inst.args.at(side);
      const Value addend = inst.args.at(1 - side);
      const Range range = indices_.range(addend);
      if (!range.within({-room, room}) || !is_integral(rest)) continue;
      // A step of 0 takes room too, which bounds the recursion.
      constexpr std::int64_t longest_chain = 64;
      const std::int64_t taken = std::max({-range.low, range.high, limit / longest_chain / 4});
      const Value converted = convert(rest, limit, room - taken);
      return out.op(inst.op, converted, out.cast(map[addend], i64));
    }
    const auto bound = static_cast<double>(limit);
    const Value raised = out.op(Op::max, map[x], out.number(inst.type, -bound));
    return out.cast(out.op(Op::min, raised, out.number(inst.type, bound)), i64);
  }

  void clamp(Value conversion, const Subscript& subscript) {
    const Value x = in[conversion].args[0];
    const bool adds_exactly = subscript.limit <= exact_range(in[x].type).high;
    map[conversion] = convert(x, subscript.limit, adds_exactly ? subscript.limit / 4 : -1);
    if (subscript.accepts_nan) {
      const Value is_number = out.op(Op::eq, map[x], map[x]);
      map[conversion] = out.select(is_number, map[conversion], out.integer(0));
    }
    clamped_[conversion] = true;
  }

  Value visit(Value at) override {
    if (in[at].op != Op::check) return copy(at);
    const std::map<Value, Subscript> subscripts = find_subscripts(at);
    if (subscripts.empty()) return copy(at);
    Inst check = translated(at);
    const Value first = subscripts.begin()->first;
    std::vector<bool> changed(at - first);
    for (Value value = first; value < at; value = end_of(in, value)) {
      const auto is_needless = [&](const auto& entry) {
        return entry.second.whole_test == value && is_integral(in[entry.first].args[0]);
      };
      const auto has_changed = [&](Value v) { return v != no_value && v >= first && changed[v - first]; };
      if (const auto found = subscripts.find(value); found != subscripts.end()) {
        clamp(value, found->second);
      } else if (std::ranges::any_of(subscripts, is_needless)) {
        map[value] = out.truth(true);
      } else if (is_scalar_op(in[value].op) && std::ranges::any_of(in[value].args, has_changed)) {
        copy(value);
      } else {
        continue;
      }
      changed[value - first] = true;
    }
    check.args[0] = map[in[at].args[0]];
    out.append(check);
    return at + 1;
  }

  Indices indices_;
  std::vector<bool> clamped_;
};

}  // namespace

Kernel clamp_subscripts(const Kernel& kernel) { return Clamper(kernel).run(); }

}  // namespace weft::passes

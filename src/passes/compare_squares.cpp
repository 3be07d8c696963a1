#include <map>
#include <set>

#include "ir/rare.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class SquareComparer final : public Rewriter {
 public:
  explicit SquareComparer(const Kernel& kernel)
      : Rewriter(kernel), rare_(ir::find_rare(kernel)), uses_(kernel.size()) {
    for (const Inst& inst : in.insts) for_each_operand(inst, [&](Value operand) { ++uses_[operand]; });
    find_comparisons();
  }

 private:
  /// The hypot that a value is, alone or with the exact case for the axes that a complex `abs` adds.
  [[nodiscard]] Value hypot_of(Value value) const {
    const Inst& inst = in[value];
    if (uses_[value] != 1) return no_value;
    if (inst.op == Op::hypot) return value;
    if (inst.op != Op::select || hypot_of(inst.args[2]) != inst.args[2]) return no_value;
    const Value x = in[inst.args[2]].args[0];
    const Value y = in[inst.args[2]].args[1];
    const auto is_of = [&](Value at, Op op, const auto& first, const auto& second) {
      const auto [a, b, c, d] = in[at].args;
      return in[at].op == op && ((first(a) && second(b)) || (first(b) && second(a)));
    };
    const auto is = [](Value wanted) { return [wanted](Value at) { return at == wanted; }; };
    const auto is_zero = [&](Value at) { return in[at].op == Op::constant && in[at].imm == 0; };
    const auto vanishes = [&](Value part) {
      return [&, part](Value at) { return is_of(at, Op::eq, is(part), is_zero); };
    };
    const Inst& on_axis = in[inst.args[1]];
    const bool matches = is_of(inst.args[0], Op::bit_or, vanishes(x), vanishes(y)) && on_axis.op == Op::abs &&
                         is_of(on_axis.args[0], Op::add, is(x), is(y));
    return matches ? inst.args[2] : no_value;
  }

  Value compare(Value at, int side, Value hypot) {
    const DType type = in[hypot].type;
    // Far more than the errors of the squares, their sum and any device's hypot.
    const double margin = type == f32 ? 0x1p-17 : 0x1p-45;
    const double widest = type == f32 ? 1e15 : 1e140;
    const auto number = [&](double value) { return out.number(type, value); };
    const Value x = map[in[hypot].args[0]];
    const Value y = map[in[hypot].args[1]];
    const Value limit = map[in[at].args.at(1 - side)];
    const Value is_moderate =
        out.op(Op::bit_and, out.op(Op::lt, number(1 / widest), limit), out.op(Op::lt, limit, number(widest)));
    const Value square = out.mul(limit, limit);
    const Value sum = out.add(out.mul(x, x), out.mul(y, y));
    const Value inside = out.op(Op::lt, sum, out.mul(square, number(1 - margin)));
    const Value outer = out.mul(square, number(1 + margin));
    // A sum that is NaN may stand for a hypot that is Inf. Neither is below the limit, but only Inf is above
    // it.
    const Value outside =
        side == 0 ? out.op(Op::bit_not, out.op(Op::le, sum, outer)) : out.op(Op::lt, outer, sum);

    const Value result = out.var(side == 0 ? inside : outside);
    out.begin_if(out.op(Op::bit_not, out.op(Op::bit_and, is_moderate, out.op(Op::bit_or, inside, outside))));
    copy(hypot);
    if (in[at].args.at(side) != hypot) copy(in[at].args.at(side));
    out.write(result, out.append(translated(at)));
    ir::end_rare(out);
    return out.read(result);
  }

  void find_comparisons() {
    for (Value at = 0; at < in.size(); ++at) {
      for (int side = 0; (in[at].op == Op::lt || in[at].op == Op::le) && !rare_[at] && side < 2; ++side) {
        const Value magnitude = in[at].args.at(side);
        const Inst& limit = in[in[at].args.at(1 - side)];
        if (hypot_of(magnitude) == no_value || (limit.op == Op::constant && limit.imm == 0)) continue;
        sides_[at] = side;
        deferred_.insert({magnitude, hypot_of(magnitude)});
        break;
      }
    }
  }

  Value visit(Value at) override {
    if (const auto side = sides_.find(at); side != sides_.end()) {
      map[at] = compare(at, side->second, hypot_of(in[at].args.at(side->second)));
    } else if (!deferred_.contains(at)) {
      copy(at);
    }
    return at + 1;
  }

  /// For each comparison that is rewritten, which operand is the magnitude; and what then moves into the rare
  /// branch.
  std::map<Value, int> sides_;
  std::set<Value> deferred_;
  std::vector<bool> rare_;
  std::vector<int> uses_;
};

}  // namespace

Kernel compare_squares(const Kernel& kernel) { return SquareComparer(kernel).run(); }

}  // namespace weft::passes

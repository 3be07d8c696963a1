#include <algorithm>
#include <optional>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

class FlagThreader final : public Rewriter {
 public:
  explicit FlagThreader(const Kernel& kernel) : Rewriter(kernel), indices_(kernel), writes_(kernel) {}

 private:
  /// A var that keeps a constant value until `condition` is `raises`, and then ends the loop at its next
  /// test.
  struct Flag {
    Value read;
    Value start;
    Value condition;
    bool raises;
  };

  /// A scalar's value if it follows from constants and from one read giving `bits`.
  [[nodiscard]] std::optional<Bits> evaluated(Value value, Value read, Bits bits, int depth = 6) const {
    const Inst& inst = in[value];
    if (value == read || inst.op == Op::constant) return value == read ? bits : inst.imm;
    if (depth == 0 || !is_scalar_op(inst.op) || is_math(inst.op)) return std::nullopt;
    std::array<Bits, 3> x{};
    bool complete = true;
    for (int k = 0; k < inst.arity(); ++k) {
      const std::optional<Bits> operand = evaluated(inst.args.at(k), read, bits, depth - 1);
      const bool decides =
          inst.type == boolean && operand && (inst.op == (*operand != 0 ? Op::bit_or : Op::bit_and));
      if (decides) return operand;
      complete = complete && operand.has_value();
      x.at(k) = operand.value_or(0);
    }
    if (!complete) return std::nullopt;
    return ir::evaluate(inst.op, in[inst.args.at(inst.arity() - 1)].type, inst.type, x);
  }

  /// `test` is the exit with which a step begins.
  [[nodiscard]] std::optional<Flag> as_flag(Value write, Value test, Value loop) const {
    const Value var = in[write].args[0];
    if (var > loop || writes_.any_between(var, loop, write) ||
        writes_.any_between(var, write, in.closer(loop)))
      return std::nullopt;
    Flag flag{loop, indices_.value_on_entry(var, loop), in[write].args[1], true};
    while (flag.read < test && !(in[flag.read].op == Op::read && in[flag.read].args[0] == var)) ++flag.read;
    if (flag.read == test || flag.start == no_value || in[flag.start].op != Op::constant) return std::nullopt;

    Bits raised = in[flag.start].imm == 0 ? 1 : 0;
    if (const Inst& next = in[flag.condition]; next.type == boolean) {
      flag.raises = raised != 0;
    } else {
      flag.raises = next.args[2] == flag.read;
      if (next.op != Op::select || next.args.at(flag.raises ? 2 : 1) != flag.read) return std::nullopt;
      const Inst& other = in[next.args.at(flag.raises ? 1 : 2)];
      if (other.op != Op::constant) return std::nullopt;
      raised = other.imm;
      flag.condition = next.args[0];
    }
    for (; in[flag.condition].op == Op::bit_not; flag.raises = !flag.raises)
      flag.condition = in[flag.condition].args[0];
    if (flag.condition < test || evaluated(in[test].args[1], flag.read, raised) != Bits{1})
      return std::nullopt;
    return flag;
  }

  [[nodiscard]] std::optional<Flag> find_flag(Value loop) const {
    constexpr Value longest_tail = 100;
    const Value end = in.closer(loop);
    Value test = loop + 1;
    while (is_expression(in[test].op) || in[test].op == Op::read) ++test;
    if (in[test].op != Op::exit || in[test].args[0] != loop) return std::nullopt;
    Value tail = end;
    while (end - tail < longest_tail &&
           (is_expression(in[tail - 1].op) || family_of(in[tail - 1].op) == ir::Family::variable))
      --tail;
    for (Value at = tail; at < end; ++at) {
      const std::optional<Flag> flag = in[at].op == Op::write ? as_flag(at, test, loop) : std::nullopt;
      if (flag && flag->condition >= tail) return flag;
    }
    return std::nullopt;
  }

  /// Whether a var may be read after a point in the last step of a loop.
  [[nodiscard]] bool is_wanted_later(Value var, Value point, Value loop) const {
    const auto reads_it = [&](const Inst& inst) { return inst.op == Op::read && inst.args[0] == var; };
    return indices_.parent(var) != indices_.parent(loop) ||
           std::ranges::any_of(std::span(in.insts).subspan(point), reads_it);
  }

  Value visit(Value at) override {
    const std::optional<Flag> flag =
        in[at].op == Op::loop || in[at].op == Op::for_ ? find_flag(at) : std::nullopt;
    if (!flag) return copy(at);
    const Value end = in.closer(at);
    walk(copy(at), flag->read);
    map[flag->read] = map[flag->start];
    walk(flag->read + 1, flag->condition + 1);
    // The rest of the step is written twice, and simplify settles its selects on each side.
    const Value condition = map[flag->condition];
    const Value leaves = flag->raises ? condition : out.op(Op::bit_not, condition);
    out.begin_if(leaves);
    map[flag->condition] = out.truth(flag->raises);
    for (Value inside = flag->condition + 1; inside < end; ++inside) {
      if (in[inside].op != Op::write || is_wanted_later(in[inside].args[0], inside, at)) copy(inside);
    }
    out.exit(map[at], out.truth(true));
    out.end();
    map[flag->condition] = out.truth(!flag->raises);
    walk(flag->condition + 1, end);
    return copy(end);
  }

  Indices indices_;
  Writes writes_;
};

}  // namespace

Kernel thread_flags(const Kernel& kernel) { return FlagThreader(kernel).run(); }

}  // namespace weft::passes

#include "schedule/cpu/order_for_registers.h"

#include <algorithm>
#include <queue>

#include "passes/rewriter.h"

namespace weft::cpu {
namespace {

using ir::for_each_operand;
using ir::no_value;
using ir::Op;
using ir::Value;

class Orderer final : public passes::Rewriter {
 public:
  explicit Orderer(const ir::Kernel& kernel)
      : Rewriter(kernel), users_(kernel.size()), waiting_(kernel.size()) {
    for (Value at = 0; at < in.size(); ++at) {
      for_each_operand(in[at], [&](Value operand) {
        if (!users_[operand].empty() && users_[operand].back() == at) return;
        users_[operand].push_back(at);
        ++waiting_[operand];
      });
    }
  }

 private:
  Value visit(Value at) override {
    if (!is_movable(in, at)) return copy(at);
    first_ = last_ = at;
    while (last_ < in.size() && is_movable(in, last_)) ++last_;
    // These hold no register, and would keep their users waiting.
    for (Value v = first_; v < last_; ++v) {
      if (is_leaf(in[v].op)) copy(v);
    }
    for (Value v = first_; v < last_; ++v) {
      if (map[v] == no_value) place_with_followers(v);
    }
    return last_;
  }

  [[nodiscard]] bool is_held(Value v) const { return v >= first_ && v < last_ && !is_leaf(in[v].op); }

  [[nodiscard]] bool frees_a_register(Value v) const {
    if (v >= last_ || map[v] != no_value) return false;
    const auto operands = std::span(in[v].args).first(in[v].arity());
    return std::ranges::all_of(operands, [&](Value operand) { return map[operand] != no_value; }) &&
           std::ranges::any_of(operands,
                               [&](Value operand) { return is_held(operand) && waiting_[operand] == 1; });
  }

  void place_with_followers(Value start) {
    std::queue<Value> placed;
    const auto place = [&](Value v) {
      copy(v);
      placed.push(v);
      const auto& args = in[v].args;
      for (auto arg = args.begin(); arg != args.end() && *arg != no_value; ++arg) {
        if (std::find(args.begin(), arg, *arg) == arg) --waiting_[*arg];
      }
    };
    const auto offer_users = [&](Value v) {
      for (const Value user : users_[v]) {
        if (frees_a_register(user)) place(user);
      }
    };
    place(start);
    for (; !placed.empty(); placed.pop()) {
      const Value v = placed.front();
      offer_users(v);
      for_each_operand(in[v], [&](Value operand) {
        if (is_held(operand) && waiting_[operand] == 1) offer_users(operand);
      });
    }
  }

  std::vector<std::vector<Value>> users_;
  /// How many of each value's users have no place yet.
  std::vector<int> waiting_;
  /// The run of movable instructions that is being ordered.
  Value first_ = 0;
  Value last_ = 0;
};

}  // namespace

bool is_movable(const ir::Kernel& kernel, Value v) {
  const ir::Inst& inst = kernel[v];
  if (inst.op == Op::load) return !kernel.buffers[inst.imm].written;
  return (is_scalar_op(inst.op) && !is_math(inst.op)) || is_leaf(inst.op) || inst.op == Op::read;
}

ir::Kernel order_for_registers(const ir::Kernel& kernel) { return Orderer(kernel).run(); }

}  // namespace weft::cpu

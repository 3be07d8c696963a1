#include "schedule/lanes.h"

#include <algorithm>
#include <utility>

namespace weft::schedule {
namespace {

using ir::no_value;
using ir::Op;
using ir::Value;

constexpr Spread varying{Spread::Kind::varying, std::nullopt};

Spread with_stride(std::optional<std::int64_t> stride) {
  return {stride == 0 ? Spread::Kind::uniform : Spread::Kind::affine, stride};
}

/// Covers a value that is one or the other, the same in all lanes.
Spread either(const Spread& a, const Spread& b) {
  if (a == b) return a;
  return a.varying() || b.varying() ? varying : with_stride(std::nullopt);
}

/// Starts with everything uniform, and widens until nothing changes.
class Classifier {
 public:
  Classifier(const ir::Kernel& kernel, std::size_t axis) : kernel_(kernel), axis_(axis) {
    lanes_.spread.resize(kernel.size());
    lanes_.divergent.resize(kernel.size());
    lanes_.escaped.resize(kernel.size());
    last_read_.resize(kernel.size());
    Value open = no_value;
    for (Value v = 0; v < kernel.size(); ++v) {
      const ir::Inst& inst = kernel[v];
      if (closes_region(inst.op)) open = lanes_.parent[open];
      lanes_.parent.push_back(open);
      if (opens_region(inst.op)) open = v;
      if (inst.op == Op::read || inst.op == Op::load_local) last_read_[inst.args[0]] = v;
    }
  }

  Lanes run() && {
    for (; changed_; first_round_ = false) {
      changed_ = false;
      for (Value v = 0; v < kernel_.size(); ++v) visit(v);
    }
    return std::move(lanes_);
  }

 private:
  [[nodiscard]] const Spread& spread(Value v) const { return lanes_.spread[v]; }

  void widen(Value storage, const Spread& stored) {
    const Spread wider = either(spread(storage), stored);
    changed_ |= wider != spread(storage);
    lanes_.spread[storage] = wider;
  }

  void mark_divergent(Value v) {
    changed_ |= !lanes_.divergent[v];
    lanes_.divergent[v] = true;
  }

  void visit(Value v) {
    const ir::Inst& inst = kernel_[v];
    switch (inst.op) {
      case Op::index: lanes_.spread[v] = with_stride(inst.imm == axis_ ? 1 : 0); break;
      case Op::var:
        if (first_round_) lanes_.spread[v] = spread(inst.args[0]);
        widen(v, spread(inst.args[0]));
        break;
      case Op::read: lanes_.spread[v] = spread(inst.args[0]); break;
      case Op::write: assign(v, spread(inst.args[1])); break;
      case Op::store_local:
        assign(v, spread(inst.args[1]).uniform() && spread(inst.args[2]).uniform() ? Spread{} : varying);
        break;
      case Op::yield:
        lanes_.spread[v] =
            spread(inst.args[1]).uniform() && !lanes_.divergent[inst.args[0]] ? Spread{} : varying;
        break;
      case Op::if_:
      case Op::for_:
      case Op::reduce:
        if (!spread(inst.args[0]).uniform()) mark_divergent(v);
        break;
      case Op::else_: lanes_.divergent[v] = lanes_.divergent[inst.args[0]]; break;
      case Op::exit: leave(v); break;
      default:
        if (is_scalar_op(inst.op) || inst.op == Op::load || inst.op == Op::load_local) {
          lanes_.spread[v] = result(inst);
        }
    }
  }

  [[nodiscard]] Spread result(const ir::Inst& inst) const {
    const auto any_operand = [&](auto holds) {
      return std::ranges::any_of(inst.args, [&](Value arg) { return arg != no_value && holds(spread(arg)); });
    };
    if (!any_operand([](const Spread& s) { return !s.uniform(); })) return {};
    if (inst.type != i64 || any_operand([](const Spread& s) { return s.varying(); })) return varying;

    const auto [a, b, c, unused] = inst.args;
    switch (inst.op) {
      case Op::neg: return fold(Op::sub, 0, spread(a).stride);
      case Op::add:
      case Op::sub: return fold(inst.op, spread(a).stride, spread(b).stride);
      case Op::mul:
        if (spread(a).uniform()) return fold(Op::mul, spread(b).stride, constant(a));
        [[fallthrough]];
      case Op::shl: return spread(b).uniform() ? fold(inst.op, spread(a).stride, constant(b)) : varying;
      case Op::select: return either(spread(b), spread(c));
      default: return varying;
    }
  }

  [[nodiscard]] std::optional<std::int64_t> constant(Value v) const {
    if (kernel_[v].op != Op::constant) return std::nullopt;
    return ir::from_bits<std::int64_t>(kernel_[v].imm);
  }

  static Spread fold(Op op, std::optional<std::int64_t> a, std::optional<std::int64_t> b) {
    if (!a || !b) return with_stride(std::nullopt);
    const std::array operands{ir::to_bits(*a), ir::to_bits(*b)};
    return with_stride(ir::from_bits<std::int64_t>(ir::evaluate(op, i64, i64, operands)));
  }

  /// Lanes that sit out resume where a divergent region closes. They need the old value only if it can
  /// be read from there: further on, or in the next step of a loop.
  void assign(Value v, const Spread& stored) {
    const Value storage = kernel_[v].args[0];
    bool waiting = false;
    for (Value region = lanes_.parent[v]; region != lanes_.parent[storage]; region = lanes_.parent[region]) {
      const bool repeats = kernel_[region].op == Op::for_ || kernel_[region].op == Op::loop;
      if (waiting && repeats) mark_divergent(v);
      waiting |= lanes_.divergent[region];
      if (waiting && last_read_[storage] > kernel_.closer(region)) mark_divergent(v);
    }
    widen(storage, lanes_.divergent[v] ? varying : stored);
  }

  void leave(Value v) {
    const Value target = kernel_[v].args[0];
    bool divergent = !spread(kernel_[v].args[1]).uniform();
    for (Value region = lanes_.parent[v]; region != target; region = lanes_.parent[region]) {
      divergent |= lanes_.divergent[region];
    }
    if (!divergent) return;
    mark_divergent(v);
    mark_divergent(target);
    for (Value region = lanes_.parent[v]; region != target; region = lanes_.parent[region]) {
      lanes_.escaped[region] = true;
    }
  }

  const ir::Kernel& kernel_;
  std::size_t axis_;
  Lanes lanes_;
  std::vector<Value> last_read_;
  bool changed_ = true;
  bool first_round_ = true;
};

}  // namespace

Lanes classify_lanes(const ir::Kernel& kernel, std::size_t axis) { return Classifier(kernel, axis).run(); }

}  // namespace weft::schedule

#include "analysis/lanes.h"
#include "ir/structure.h"

#include <algorithm>
#include <utility>

namespace weft::analysis {
namespace {

using ir::Op;
using ir::Value;

constexpr Stride varying = Stride::irregular();

/// Starts with everything uniform, and widens until nothing changes.
class Classifier {
 public:
  Classifier(const ir::Kernel& kernel, std::size_t axis, bool folded)
      : kernel_(kernel), axis_(axis), folded_(folded) {
    lanes_.strides.resize(kernel.size());
    lanes_.divergent.resize(kernel.size());
    lanes_.escaped.resize(kernel.size());
    last_read_.resize(kernel.size());
    lanes_.parent = find_parents(kernel);
    for (Value v = 0; v < kernel.size(); ++v) {
      const ir::Inst& inst = kernel[v];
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
  [[nodiscard]] const Stride& stride(Value v) const { return lanes_.strides[v]; }

  void widen(Value storage, const Stride& stored) {
    const Stride wider = either(stride(storage), stored);
    changed_ |= wider != stride(storage);
    lanes_.strides[storage] = wider;
  }

  void mark_divergent(Value v) {
    changed_ |= !lanes_.divergent[v];
    lanes_.divergent[v] = true;
  }

  void visit(Value v) {
    const ir::Inst& inst = kernel_[v];
    switch (inst.op) {
      case Op::index:
        lanes_.strides[v] = folded_ && inst.imm <= axis_ ? varying : Stride::by(inst.imm == axis_ ? 1 : 0);
        break;
      case Op::var:
        if (first_round_) lanes_.strides[v] = stride(inst.args[0]);
        widen(v, stride(inst.args[0]));
        break;
      case Op::read: lanes_.strides[v] = stride(inst.args[0]); break;
      case Op::write: assign(v, stride(inst.args[1])); break;
      case Op::store_local:
        assign(v, stride(inst.args[1]).uniform() && stride(inst.args[2]).uniform() ? Stride{} : varying);
        break;
      case Op::yield:
        lanes_.strides[v] =
            stride(inst.args[1]).uniform() && !lanes_.divergent[inst.args[0]] ? Stride{} : varying;
        break;
      case Op::if_:
      case Op::for_:
      case Op::reduce:
        if (!stride(inst.args[0]).uniform()) mark_divergent(v);
        break;
      case Op::else_: lanes_.divergent[v] = lanes_.divergent[inst.args[0]]; break;
      case Op::exit: leave(v); break;
      default:
        if (is_scalar_op(inst.op) || inst.op == Op::load || inst.op == Op::load_local) {
          lanes_.strides[v] = stride_of(kernel_, inst, lanes_.strides);
        }
    }
  }

  /// Lanes that sit out resume where a divergent region closes. They need the old value only if it can
  /// be read from there: further on, or in the next step of a loop.
  void assign(Value v, const Stride& stored) {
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
    bool divergent = !stride(kernel_[v].args[1]).uniform();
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
  bool folded_;
  Lanes lanes_;
  std::vector<Value> last_read_;
  bool changed_ = true;
  bool first_round_ = true;
};

}  // namespace

Lanes classify_lanes(const ir::Kernel& kernel, std::size_t axis) {
  return Classifier(kernel, axis, false).run();
}

Lanes classify_folded_lanes(const ir::Kernel& kernel, std::size_t axis) {
  return Classifier(kernel, axis, true).run();
}

}  // namespace weft::analysis

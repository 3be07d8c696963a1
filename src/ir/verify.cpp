#include <algorithm>
#include <initializer_list>

#include "ir/invariant.h"
#include "ir/kernel.h"
#include "support/error.h"

namespace weft::ir {
namespace {

bool is_local(Op op) { return op == Op::local || op == Op::snapshot; }

bool gives_value(Op op) {
  return is_scalar_op(op) || is_leaf(op) || op == Op::load || op == Op::read || op == Op::load_local ||
         op == Op::for_ || op == Op::reduce || op == Op::yield;
}

bool can_combine(Op combine, DType type) {
  return (combine == Op::add || combine == Op::mul || combine == Op::min || combine == Op::max ||
          combine == Op::bit_and || combine == Op::bit_or) &&
         scalar_op(combine).accepts(type);
}

class Verifier {
 public:
  explicit Verifier(const Kernel& kernel) : kernel_(kernel), region_(kernel.size(), no_value) {}

  void run() {
    for (at_ = 0; at_ < kernel_.size(); ++at_) {
      const Inst& inst = kernel_[at_];
      require(!is_complex(inst.type), "has a complex type");
      for (int k = 0; k < inst.arity(); ++k) {
        require(visible(inst.args.at(k)), "uses a value that is not in scope");
      }
      check(inst);
      if (closes_region(inst.op)) close(inst);
      if (opens_region(inst.op)) open_.push_back(at_);
      if (inst.op == Op::reduce) reduces_.push_back(at_);
      region_[at_] = open_.empty() ? no_value : open_.back();
    }
    require(open_.empty(), "is the end, but a region is open");
    const std::vector<bool> invariant = find_invariants(kernel_);
    for (const Value extent : kernel_.launch_values()) {
      at_ = extent;
      require(extent < kernel_.size() && kernel_[extent].type == i64 && invariant[extent],
              "is an extent, but not an i64 that the host can compute");
    }
  }

 private:
  void require(bool holds, const char* what) const {
    if (holds) return;
    fail(Code::internal, "internal error in Weft: instruction %{} {}; please report it\n{}", at_, what,
         to_string(kernel_));
  }

  [[nodiscard]] bool visible(Value value) const {
    return value < at_ && (region_[value] == no_value || kernel_.closer(region_[value]) >= at_);
  }

  [[nodiscard]] const Inst& argument(int k) const {
    require(k < kernel_[at_].arity(), "has too few operands");
    return kernel_[kernel_[at_].args.at(k)];
  }

  /// The operands from `first` on are values of exactly these types.
  void expect(int first, std::initializer_list<DType> types) const {
    for (const DType type : types) {
      const Inst& operand = argument(first++);
      require(gives_value(operand.op) && operand.type == type, "has an operand of the wrong type");
    }
    require(kernel_[at_].arity() == first, "has too many operands");
  }

  void holder(bool right_kind) const {
    require(right_kind && argument(0).type == kernel_[at_].type, "names the wrong kind of variable or local");
  }

  void stays_inside_reduce(Value target) const {
    require(reduces_.empty() || target > reduces_.back(), "reaches outside a reduce");
  }

  void check_scalar(const Inst& inst) const {
    const ScalarOp& row = scalar_op(inst.op);
    const DType type = argument(row.arity - 1).type;
    require(row.accepts(type), "does not take this type");
    if (row.rule == TypeRule::select) {
      expect(0, {boolean, type, type});
    } else if (row.arity == 3) {
      expect(0, {type, type, type});
    } else if (row.arity == 2) {
      expect(0, {type, type});
    } else {
      expect(0, {type});
    }
    if (row.rule != TypeRule::convert) {
      require(inst.type == (row.rule == TypeRule::compare ? boolean : type), "has the wrong type");
    } else if (inst.op == Op::bitcast) {
      require(row.accepts(inst.type) &&
                  (size_of(type) == size_of(inst.type) || (is_integer(type) && is_integer(inst.type))),
              "changes the width of a float");
    }
  }

  void check_access(const Inst& inst) const {
    require(inst.imm < kernel_.buffers.size() && kernel_.buffers[inst.imm].type == inst.type,
            "names the wrong buffer");
    if (inst.op == Op::load) {
      expect(0, {i64});
      return;
    }
    expect(0, {i64, inst.type});
    require(kernel_.buffers[inst.imm].written, "writes a buffer that is only read");
    require(inst.op == Op::store ||
                (can_combine(inst.combine, inst.type) &&
                 (inst.combine == Op::add || inst.combine == Op::min || inst.combine == Op::max)),
            "cannot combine in this way");
    stays_inside_reduce(0);
  }

  void check_leaf(const Inst& inst) const {
    expect(0, {});
    if (inst.op == Op::constant) {
      const Bits canonical =
          with_type(inst.type, [&]<class T>(T) { return to_bits(from_bits<T>(inst.imm)); });
      require(inst.imm == canonical, "has stray bits");
    } else if (inst.op == Op::param) {
      require(inst.imm < kernel_.params.size() && kernel_.params[inst.imm].type == inst.type,
              "names the wrong param");
    } else {
      require(inst.imm < kernel_.domain.size() && inst.type == i64, "names the wrong axis");
    }
  }

  void check_storage(const Inst& inst) const {
    switch (inst.op) {
      case Op::var: expect(0, {inst.type}); return;
      case Op::local: expect(0, {}); return;
      case Op::read:
        holder(argument(0).op == Op::var);
        expect(1, {});
        return;
      case Op::snapshot:
      case Op::load_local:
        holder(is_local(argument(0).op));
        expect(1, {i64});
        return;
      case Op::write: expect(1, {inst.type}); break;
      case Op::reserve: expect(1, {i64}); break;
      default: expect(1, {i64, inst.type});
    }
    holder(argument(0).op == (inst.op == Op::write ? Op::var : Op::local));
    stays_inside_reduce(inst.args[0]);
  }

  void check_control(const Inst& inst) const {
    switch (inst.op) {
      case Op::if_: expect(0, {boolean}); break;
      case Op::for_:
      case Op::reduce:
        expect(0, {i64});
        require(inst.type == i64, "has the wrong type");
        break;
      case Op::else_:
      case Op::end:
        expect(1, {});
        require(inst.op == Op::end ? argument(0).op != Op::reduce : argument(0).op == Op::if_,
                "closes the wrong kind of region");
        break;
      case Op::yield:
        expect(1, {inst.type});
        require(argument(0).op == Op::reduce && can_combine(argument(0).combine, inst.type),
                "cannot combine in this way");
        break;
      case Op::exit:
        expect(1, {boolean});
        require(argument(0).op == Op::for_ || argument(0).op == Op::loop || argument(0).op == Op::block,
                "has no loop or block to leave");
        stays_inside_reduce(inst.args[0]);
        break;
      case Op::check:
        require(argument(0).type == boolean, "has an operand of the wrong type");
        for (int k = 0; k < inst.arity(); ++k) require(gives_value(argument(k).op), "reports no value");
        stays_inside_reduce(0);
        break;
      default: expect(0, {});
    }
  }

  void check(const Inst& inst) const {
    if (is_scalar_op(inst.op)) {
      check_scalar(inst);
    } else if (is_leaf(inst.op)) {
      check_leaf(inst);
    } else if (is_access(inst.op)) {
      check_access(inst);
    } else if (family_of(inst.op) != Family::control) {
      check_storage(inst);
    } else {
      check_control(inst);
    }
  }

  void close(const Inst& inst) {
    require(!open_.empty() && open_.back() == inst.args[0] && kernel_.closer(open_.back()) == at_,
            "closes a region out of turn");
    open_.pop_back();
    if (inst.op == Op::yield) reduces_.pop_back();
  }

  const Kernel& kernel_;
  Value at_ = 0;
  /// The opener of the region in which each value is visible.
  std::vector<Value> region_;
  std::vector<Value> open_;
  std::vector<Value> reduces_;
};

}  // namespace

void verify(const Kernel& kernel) { Verifier(kernel).run(); }

}  // namespace weft::ir

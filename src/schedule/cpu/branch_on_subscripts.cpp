#include <algorithm>

#include "passes/passes.h"
#include "passes/rewriter.h"
#include "schedule/cpu/split_interior.h"

namespace weft::cpu {
namespace {

using analysis::Affine;
using ir::no_value;
using ir::Op;
using ir::Value;

/// A clamp at both ends is two choices, one inside the other.
constexpr int deepest_choice = 2;

class SubscriptBrancher final : public passes::Rewriter {
 public:
  explicit SubscriptBrancher(const ir::Kernel& kernel)
      : Rewriter(kernel), indices_(kernel), lanes_(indices_.strides_along(0)) {}

 private:
  /// The first term that is not affine across the lanes, or no_value.
  [[nodiscard]] Value irregular_atom(const Affine& index) const {
    const auto found = std::ranges::find_if(
        index.terms, [&](const Affine::Term& term) { return lanes_[term.atom].varying(); });
    return found == index.terms.end() ? no_value : found->atom;
  }

  /// The subscript where a select, min or max gives its first alternative (0) or its second (1).
  [[nodiscard]] Affine side_of(const Affine& index, Value choice, int side) const {
    const Value chosen = in[choice].args.at(side + (in[choice].op == Op::select ? 1 : 0));
    return index.without(choice).plus(indices_.form(chosen), index.scale_of(choice));
  }

  [[nodiscard]] bool is_piecewise_affine(const Affine& index, int depth) const {
    const Value atom = irregular_atom(index);
    if (atom == no_value) return true;
    const Op op = in[atom].op;
    return depth > 0 && (op == Op::select || op == Op::min || op == Op::max) &&
           is_piecewise_affine(side_of(index, atom, 0), depth - 1) &&
           is_piecewise_affine(side_of(index, atom, 1), depth - 1);
  }

  void load_into(Value var, std::uint32_t buffer, const Affine& index) {
    const Value choice = irregular_atom(index);
    if (choice == no_value) return out.write(var, out.load(buffer, emit_sum(index)));
    const auto [a, b, c, unused] = translated(choice).args;
    const Op op = in[choice].op;
    out.begin_if(op == Op::select ? a : op == Op::min ? out.op(Op::le, a, b) : out.op(Op::le, b, a));
    load_into(var, buffer, side_of(index, choice, 0));
    out.begin_else();
    load_into(var, buffer, side_of(index, choice, 1));
    out.end();
  }

  Value visit(Value at) override {
    const ir::Inst& inst = in[at];
    if (inst.op != Op::load || !lanes_[inst.args[0]].varying()) return copy(at);
    const Affine index = indices_.form(inst.args[0]);
    if (!is_piecewise_affine(index, deepest_choice)) return copy(at);
    const Value var = out.var(out.number(inst.type, 0));
    load_into(var, static_cast<std::uint32_t>(inst.imm), index);
    map[at] = out.read(var);
    return at + 1;
  }

  analysis::Indices indices_;
  std::vector<analysis::Stride> lanes_;
};

}  // namespace

ir::Kernel branch_on_subscripts(const ir::Kernel& kernel) {
  const ir::Kernel branched = passes::checked("branch_on_subscripts", SubscriptBrancher(kernel).run());
  return passes::checked("simplify", passes::simplify(branched));
}

}  // namespace weft::cpu

// A list of selected positions is different in each lane, so making it is a scatter and each use is a gather.
// A loop over the list can instead go over all the positions, and skip those that the mask leaves out:
//
//   for j < n: s += x[list[j]]   =>   for p < size: if (mask[p]) s += x[p]
//
// It takes the same terms in the same order, and its lanes keep in step. Once no loop needs the list, that is
// dead code. A sparse mask makes the loop longer than it was, so only light loops are changed.
#include <algorithm>
#include <map>

#include "passes/passes.h"
#include "passes/rewriter.h"
#include "passes/selections.h"

namespace weft::passes {
namespace {

class Masker final : public Rewriter {
 public:
  explicit Masker(const Kernel& kernel) : Rewriter(kernel), indices_(kernel) {
    for (const Selection& selection : find_selections(kernel, indices_)) {
      // A list that all elements share costs no gather.
      if (indices_.sources(selection.condition).axes != 0) masks_.push_back({selection});
    }
    for (std::size_t k = 0; k < masks_.size(); ++k) {
      const Selection& selection = masks_[k].selection;
      for (const Value part : {selection.loop, selection.list, selection.count}) mask_of_[part] = k;
    }
    for (Value at = 0; at < in.size(); ++at) {
      if (in[at].op != Op::for_ || in[in[at].args[0]].op != Op::read) continue;
      const Value read = in[at].args[0];
      const Mask* mask = find_mask(in[read].args[0]);
      if (mask != nullptr && read > in.closer(mask->selection.loop) && !mask_of_.contains(at) &&
          gains(at, mask->selection))
        consumers_[at] = mask;
    }
    keep_lists_that_are_needed();
  }

 private:
  struct Mask {
    Selection selection;
    /// In the new kernel: a local of the conditions, and vars of the first and last positions that are
    /// selected.
    Value flags = no_value;
    Value first = no_value;
    Value last = no_value;
  };

  /// A list that must be made anyway may lead to scalar code, where testing a mask costs more than using the
  /// list. So it takes several loops to outweigh it.
  void keep_lists_that_are_needed() {
    constexpr int several = 4;
    std::map<const Mask*, int> loops;
    for (const auto& [loop, mask] : consumers_) ++loops[mask];
    for (const Inst& inst : in.insts) {
      const Mask* mask = inst.op == Op::load_local ? find_mask(inst.args[0]) : nullptr;
      if (mask == nullptr || loops[mask] >= several || consumers_.contains(inst.args[1]) ||
          in.known(inst.args[1]) == 0 || is_last(inst.args[1], mask->selection))
        continue;
      std::erase_if(consumers_, [&](const auto& consumer) { return consumer.second == mask; });
    }
  }

  Mask* find_mask(Value part) {
    const auto found = mask_of_.find(part);
    return found == mask_of_.end() ? nullptr : &masks_[found->second];
  }

  [[nodiscard]] bool reads_list(Value at, Value loop, const Selection& selection) const {
    return in[at].op == Op::load_local && in[at].args[0] == selection.list && in[at].args[1] == loop;
  }

  /// Making the list costs about as much as one pass over all positions, or a few if there are not many.
  [[nodiscard]] bool is_seldom_repeated(Value loop, const Selection& selection) const {
    constexpr std::int64_t few_positions = 128;
    for (Value region = indices_.parent(loop); region != indices_.parent(selection.loop);
         region = indices_.parent(region)) {
      if (!is_loop(in[region].op)) continue;
      if (in[region].op == Op::loop || !in.known(in[region].args[0]) ||
          indices_.range(selection.loop).high >= few_positions)
        return false;
    }
    return true;
  }

  [[nodiscard]] bool gains(Value loop, const Selection& selection) const {
    // In instructions.
    constexpr int light = 24;
    constexpr int gather_or_function = 12;
    int work = 0;
    bool uses_list = false;
    // What is computed from the counter, and so will differ between lanes.
    std::vector<bool> ranked(in.closer(loop) - loop);
    ranked[0] = true;
    const auto is_ranked = [&](Value v) { return v != no_value && v >= loop && ranked[v - loop]; };
    for (Value at = loop + 1; at < in.closer(loop); ++at) {
      const Inst& inst = in[at];
      if (reads_list(at, loop, selection)) {
        uses_list = true;
        continue;
      }
      const bool in_local = inst.op == Op::load_local || inst.op == Op::store_local;
      if (in_local || is_access(inst.op)) {
        if (is_ranked(inst.args.at(in_local ? 1 : 0))) return false;
        work -= gather_or_function;
      }
      if (is_loop(inst.op)) return false;
      if (!is_scalar_op(inst.op)) continue;
      ranked[at - loop] = std::ranges::any_of(inst.args, is_ranked);
      work += is_math(inst.op) ? gather_or_function : 1;
    }
    return uses_list && work <= light && is_seldom_repeated(loop, selection);
  }

  Value produce(Mask& mask) {
    const Selection& selection = mask.selection;
    mask.flags = out.local(boolean, map[in[selection.loop].args[0]]);
    mask.first = out.var(out.integer(0));
    mask.last = out.var(out.integer(0));
    copy(selection.loop);
    walk(selection.loop + 1, in.closer(selection.loop));
    const Value position = map[selection.loop];
    out.store_local(mask.flags, position, map[selection.condition]);
    // Until something is selected, this follows the position.
    const Value is_first = out.op(Op::eq, map[selection.rank], out.integer(0));
    out.write(mask.first, out.select(is_first, position, out.read(mask.first)));
    out.write(mask.last, out.select(map[selection.condition], position, out.read(mask.last)));
    return in.closer(selection.loop);
  }

  Value consume(Value loop, const Mask& mask) {
    const Value rank = out.var(out.integer(0));
    const Value position = out.begin_for(map[in[mask.selection.loop].args[0]]);
    redirect_exits(loop, position);
    out.begin_if(out.load_local(mask.flags, position));
    map[loop] = out.read(rank);
    out.write(rank, out.add(map[loop], out.integer(1)));
    for (Value at = loop + 1; at < in.closer(loop); ++at) {
      if (reads_list(at, loop, mask.selection)) {
        map[at] = position;
      } else {
        walk(at, at + 1);
      }
    }
    out.end();
    out.end();
    return in.closer(loop) + 1;
  }

  Value visit(Value at) override {
    if (const auto consumer = consumers_.find(at); consumer != consumers_.end())
      return consume(at, *consumer->second);
    if (in[at].op == Op::for_ && find_mask(at) != nullptr) return produce(*find_mask(at));
    // A look at either end, as a mean takes, would otherwise keep the list alive.
    const Mask* mask = in[at].op == Op::load_local ? find_mask(in[at].args[0]) : nullptr;
    if (mask == nullptr) return copy(at);
    const bool is_first = in.known(in[at].args[1]) == 0;
    if (!is_first && !is_last(in[at].args[1], mask->selection)) return copy(at);
    map[at] = out.read(is_first ? mask->first : mask->last);
    return at + 1;
  }

  [[nodiscard]] bool is_last(Value rank, const Selection& selection) const {
    const Affine sum = indices_.form(rank);
    if (sum.constant != -1 || sum.terms.size() != 1 || sum.terms[0].scale != 1) return false;
    const Value count = sum.terms[0].atom;
    return in[count].op == Op::read && in[count].args[0] == selection.count &&
           count > in.closer(selection.loop);
  }

  Indices indices_;
  std::vector<Mask> masks_;
  /// By a selection's loop, list and count.
  std::map<Value, std::size_t> mask_of_;
  std::map<Value, const Mask*> consumers_;
};

}  // namespace

Kernel run_under_masks(const Kernel& kernel) { return Masker(kernel).run(); }

}  // namespace weft::passes

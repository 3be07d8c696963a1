#include "passes/selections.h"

#include <algorithm>
#include <map>

#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// The one write to each var and local, or no_value if there are several.
using OnlyWrites = std::map<Value, Value>;

bool counts(const Kernel& kernel, const Selection& selection, const Inst& write) {
  const Inst& sum = kernel[write.args[1]];
  if (sum.op != Op::add || (sum.args[0] != selection.rank && sum.args[1] != selection.rank)) return false;
  const Inst& step = kernel[sum.args.at(sum.args[0] == selection.rank ? 1 : 0)];
  return step.op == Op::cast && step.args[0] == selection.condition;
}

std::optional<Selection> as_selection(const Kernel& kernel, const Indices& indices, const OnlyWrites& writes,
                                      Value store) {
  const auto [list, rank, loop, none] = kernel[store].args;
  const Value branch = indices.parent(store);
  if (kernel[rank].op != Op::read || kernel[loop].op != Op::for_ || branch == no_value ||
      kernel[branch].op != Op::if_)
    return std::nullopt;
  const Selection selection{loop, branch, kernel[branch].args[0], list, kernel[rank].args[0], rank};
  const auto write = writes.find(selection.count);
  if (write == writes.end() || write->second == no_value) return std::nullopt;
  const auto all_within = [&](Value region, std::initializer_list<Value> values) {
    return std::ranges::all_of(values, [&](Value value) { return indices.parent(value) == region; });
  };
  const auto disturbs = [&](const Inst& inst) {
    return (inst.op == Op::exit && inst.args[0] <= loop) ||
           (inst.op == Op::load_local && inst.args[0] == list);
  };
  const bool matches = all_within(loop, {branch, rank, write->second}) &&
                       all_within(indices.parent(loop), {list, selection.count}) &&
                       kernel.known(kernel[selection.count].args[0]) == 0 &&
                       counts(kernel, selection, kernel[write->second]) &&
                       std::none_of(&kernel[list], &kernel[kernel.closer(loop)], disturbs);
  return matches ? std::optional(selection) : std::nullopt;
}

class Sharer final : public Rewriter {
 public:
  explicit Sharer(const Kernel& kernel) : Rewriter(kernel), writes_(kernel) {
    const Indices indices(kernel);
    std::vector<Selection> visible;
    for (const Selection& selection : find_selections(kernel, indices)) {
      std::erase_if(visible, [&](const Selection& earlier) {
        const Value region = indices.parent(earlier.loop);
        return region != no_value && in.closer(region) < selection.loop;
      });
      const auto same = std::ranges::find_if(
          visible, [&](const Selection& earlier) { return select_the_same(earlier, selection); });
      if (same == visible.end()) {
        visible.push_back(selection);
        continue;
      }
      replacements_[selection.list] = {same->list, in.closer(selection.loop)};
      replacements_[selection.count] = {same->count, in.closer(selection.loop)};
    }
  }

 private:
  struct Replacement {
    Value holder;
    /// Where it starts to apply.
    Value from;
  };

  [[nodiscard]] bool select_the_same(const Selection& a, const Selection& b) const {
    if (b.loop < in.closer(a.loop)) return false;
    AffineForms forms(in);
    forms.identify(a.loop, b.loop);
    // Two loads from a local agree if it is not written from the first to the end of any loop around the
    // second.
    for (Value x = a.loop; x < a.condition + 1; ++x) {
      for (Value y = b.loop; in[x].op == Op::load_local && y < b.condition + 1; ++y) {
        if (in[y].op == Op::load_local && in[x].args[0] == in[y].args[0] &&
            !writes_.any_between(in[x].args[0], a.loop, last_repeated(a.loop, b.loop)) &&
            forms.are_same(in[x].args[1], in[y].args[1]))
          forms.identify(x, y);
      }
    }
    return forms.are_same(in[a.loop].args[0], in[b.loop].args[0]) && forms.are_same(a.condition, b.condition);
  }

  /// The end of the outermost loop that starts after `first` and holds `second`.
  [[nodiscard]] Value last_repeated(Value first, Value second) const {
    Value at = in.closer(first);
    while (!is_loop(in[at].op) || in.closer(at) < second) ++at;
    return in.closer(at);
  }

  Value visit(Value at) override {
    const bool reads = in[at].op == Op::read || in[at].op == Op::load_local;
    const auto found = reads ? replacements_.find(in[at].args[0]) : replacements_.end();
    if (found == replacements_.end() || at < found->second.from) return copy(at);
    Inst inst = translated(at);
    inst.args[0] = map[found->second.holder];
    map[at] = out.append(inst);
    return at + 1;
  }

  Writes writes_;
  std::map<Value, Replacement> replacements_;
};

}  // namespace

std::vector<Selection> find_selections(const Kernel& kernel, const Indices& indices) {
  OnlyWrites writes;
  for (Value at = 0; at < kernel.size(); ++at) {
    if (kernel[at].op != Op::write && kernel[at].op != Op::store_local) continue;
    if (const auto [entry, fresh] = writes.try_emplace(kernel[at].args[0], at); !fresh)
      entry->second = no_value;
  }
  std::vector<Selection> selections;
  for (const auto& [holder, write] : writes) {
    if (write == no_value || kernel[write].op != Op::store_local) continue;
    if (const auto selection = as_selection(kernel, indices, writes, write)) selections.push_back(*selection);
  }
  std::ranges::sort(selections, {}, &Selection::loop);
  return selections;
}

Kernel share_selections(const Kernel& kernel) { return Sharer(kernel).run(); }

}  // namespace weft::passes

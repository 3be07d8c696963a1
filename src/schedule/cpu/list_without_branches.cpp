#include "schedule/cpu/list_without_branches.h"

#include <algorithm>
#include <map>

#include "passes/rewriter.h"
#include "passes/selections.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

class BranchRemover final : public passes::Rewriter {
 public:
  explicit BranchRemover(const ir::Kernel& kernel) : Rewriter(kernel) {
    for (const passes::Selection& selection : passes::find_selections(kernel, analysis::Indices(kernel))) {
      const auto only_lists = [&](const ir::Inst& inst) {
        return is_pure(inst.op) || inst.args[0] == selection.list;
      };
      const Value end = in.closer(selection.branch);
      if (in[end].op == Op::end && std::all_of(&in[selection.branch + 1], &in[end], only_lists))
        branches_.emplace(selection.branch, selection);
    }
  }

 private:
  Value visit(Value at) override {
    const auto found = branches_.find(at);
    if (found == branches_.end()) return copy(at);
    const passes::Selection& selection = found->second;
    out.reserve(map[selection.list], out.add(map[selection.rank], out.integer(1)));
    out.store_local(map[selection.list], map[selection.rank], map[selection.loop]);
    return in.closer(at) + 1;
  }

  std::map<Value, passes::Selection> branches_;
};

}  // namespace

ir::Kernel list_without_branches(const ir::Kernel& kernel) { return BranchRemover(kernel).run(); }

}  // namespace weft::cpu

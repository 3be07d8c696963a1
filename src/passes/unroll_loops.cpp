#include <algorithm>
#include <optional>

#include "ir/rare.h"
#include "ir/sum_order.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

// Budgets, in instructions that survive folding. Back ends replicate the result several times, and their
// compile time grows with it.
constexpr std::int64_t plain_budget = 64;
constexpr std::int64_t short_budget = 400;
constexpr std::int64_t window_budget = 800;
constexpr std::int64_t vector_budget = 1200;
constexpr std::int64_t kernel_budget = 2400;
constexpr std::int64_t longest_window = 32;
constexpr std::int64_t longest_appending = 8;
/// Counts what will fold as well, to bound the passes' own time.
constexpr std::int64_t max_added_instructions = 40000;

/// Chooses the loops to unroll, innermost first.
class UnrollPlanner {
 public:
  UnrollPlanner(const Kernel& kernel, bool only_windows)
      : kernel_(kernel),
        only_windows_(only_windows),
        counters_(kernel.size()),
        is_address_(kernel.size()),
        gains_(kernel.size()),
        rare_(ir::find_rare(kernel)) {
    find_counters();
    find_gains();
  }

  [[nodiscard]] std::vector<bool> plan() const {
    struct Size {
      std::int64_t work = 0;
      std::int64_t instructions = 0;
      bool has_loop = false;
    };
    std::vector<bool> unrolled(kernel_.size());
    std::vector<Size> open(1);
    std::int64_t total_work = 0;
    for (Value at = 0; at < kernel_.size(); ++at) total_work += work_of(at);
    std::int64_t added = 0;
    for (Value at = 0; at < kernel_.size(); ++at) {
      const Inst& inst = kernel_[at];
      open.back().work += work_of(at);
      ++open.back().instructions;
      if (rare_[at]) continue;
      if (is_loop(inst.op)) open.emplace_back();
      if (!closes_region(inst.op) || !is_loop(kernel_[inst.args[0]].op)) continue;
      const Value loop = inst.args[0];
      const Size body = open.back();
      open.pop_back();
      const std::int64_t trips = kernel_[loop].op == Op::for_ ? trips_of(loop) : 0;
      const std::int64_t growth = (trips - 1) * body.work;
      // Small vectors are worth unrolling in a kernel of any size, since their loops cost as much.
      const bool affordable = (trips <= 4 && gains_[loop]) || total_work + growth <= kernel_budget;
      unrolled[loop] =
          trips == 1 || (trips > 1 && trips * body.work <= budget_for(loop, body.has_loop) && affordable &&
                         added + (trips - 1) * body.instructions <= max_added_instructions);
      const std::int64_t copies = unrolled[loop] ? trips : 1;
      total_work += (copies - 1) * body.work;
      added += (copies - 1) * body.instructions;
      open.back().work += copies * body.work;
      open.back().instructions += copies * body.instructions;
      open.back().has_loop = open.back().has_loop || body.has_loop || !unrolled[loop];
    }
    return unrolled;
  }

 private:
  /// 0 unless it is a constant that is small enough to consider.
  [[nodiscard]] std::int64_t trips_of(Value loop) const {
    const Inst& count = kernel_[kernel_[loop].args[0]];
    return count.op == Op::constant && count.imm <= ir::sequential_terms
               ? static_cast<std::int64_t>(count.imm)
               : 0;
  }

  /// Whether a loop stores at a running position. Unrolled, that is a long chain of sums which each give an
  /// address, and LLVM's strength reduction takes seconds over one.
  [[nodiscard]] bool appends(Value loop) const {
    return std::any_of(&kernel_[loop], &kernel_[kernel_.closer(loop)], [&](const Inst& inst) {
      const auto runs = [&](const Affine::Term& term) {
        return term.atom > loop && kernel_[term.atom].op == Op::read;
      };
      return inst.op == Op::store_local && std::ranges::any_of(indices_.form(inst.args[1]).terms, runs);
    });
  }

  [[nodiscard]] std::int64_t budget_for(Value loop, bool has_loop) const {
    const std::int64_t trips = trips_of(loop);
    if (trips > longest_appending && appends(loop)) return 0;
    if (gains_[loop] && !only_windows_) return trips <= 4 ? vector_budget : window_budget;
    if (has_loop) return 0;
    // Along the side of a window, the loads get constant offsets, and neighbouring rows can share them.
    if (trips <= longest_window && indices_.slides_along(loop, 0)) return short_budget;
    if (only_windows_) return 0;
    return trips <= 8 ? short_budget : trips <= 16 ? plain_budget : 0;
  }

  [[nodiscard]] std::int64_t work_of(Value at) const {
    const Op op = kernel_[at].op;
    if (rare_[at] || is_leaf(op) || is_address_[at] || counters_[at].has_value()) return 0;
    if (op == Op::var || op == Op::read || op == Op::write || op == Op::for_ || op == Op::end) return 0;
    if (op == Op::select && counters_[kernel_[at].args[0]]) return 0;
    const bool gathers = op == Op::load && indices_.strides_along(0)[kernel_[at].args[0]].varying();
    return is_math(op) || gathers ? 12 : 1;
  }

  void find_counters() {
    constexpr std::size_t most_counters = 8;
    for (Value at = 0; at < kernel_.size(); ++at) {
      const Inst& inst = kernel_[at];
      if (inst.op == Op::constant) counters_[at].emplace();
      if (inst.op == Op::for_ &&
          (trips_of(at) > 0 || (counters_[inst.args[0]] && kernel_[inst.args[0]].op != Op::constant))) {
        counters_[at] = {at};
      }
      if (!is_scalar_op(inst.op) || is_math(inst.op)) continue;
      std::vector<Value> all;
      int folding = 0;
      for_each_operand(inst, [&](Value operand) {
        if (const auto& some = counters_[operand]) {
          all.insert(all.end(), some->begin(), some->end());
          ++folding;
        }
      });
      std::ranges::sort(all);
      all.erase(std::unique(all.begin(), all.end()), all.end());
      if (folding == inst.arity() && all.size() <= most_counters) counters_[at] = all;
      is_address_[at] = inst.type == i64 &&
                        (inst.op == Op::add || inst.op == Op::sub || inst.op == Op::mul) &&
                        std::ranges::none_of(inst.args, [&](Value operand) {
                          return operand != no_value && kernel_[operand].op == Op::load;
                        });
    }
  }

  void gain_from(Value value) {
    if (const auto& loops = counters_[value]) {
      for (const Value loop : *loops) gains_[loop] = true;
    }
  }

  void find_gains() {
    const auto touches_local = [](const Inst& inst) {
      return inst.op == Op::load_local || inst.op == Op::store_local;
    };
    std::vector<bool> stays_in_memory(kernel_.size());
    for (const Inst& inst : kernel_.insts) {
      if (touches_local(inst) && !counters_[inst.args[1]]) stays_in_memory[inst.args[0]] = true;
      // A long mask is better kept there than in a register for each flag.
      if (inst.op == Op::reserve && inst.type == boolean && kernel_.known(inst.args[1]) > longest_window)
        stays_in_memory[inst.args[0]] = true;
    }
    for (Value at = 0; at < kernel_.size(); ++at) {
      const Inst& inst = kernel_[at];
      if (touches_local(inst) && !stays_in_memory[inst.args[0]]) gain_from(inst.args[1]);
      if (inst.op == Op::for_ || inst.op == Op::reduce || inst.op == Op::if_ || inst.op == Op::select) {
        gain_from(inst.args[0]);
      }
      if (inst.op == Op::div || inst.op == Op::rem) gain_from(at);
    }
  }

  const Kernel& kernel_;
  bool only_windows_;
  Indices indices_{kernel_};
  /// For a value that unrolling would turn into a constant, the loops whose counters it depends on.
  std::vector<std::optional<std::vector<Value>>> counters_;
  /// Index arithmetic, which mostly folds into constant offsets.
  std::vector<bool> is_address_;
  /// Whether unrolling a loop would settle a division, a choice, an inner loop's count or a local's index.
  std::vector<bool> gains_;
  std::vector<bool> rare_;
};

class Unroller final : public Rewriter {
 public:
  Unroller(const Kernel& kernel, bool only_windows)
      : Rewriter(kernel), unrolled_(UnrollPlanner(kernel, only_windows).plan()) {}

 private:
  Value visit(Value at) override {
    if (!unrolled_[at]) return copy(at);
    // Exits leave this block instead. If there are none, simplify removes it.
    redirect_exits(at, out.begin_block());
    for (Bits trip = 0; trip < in[in[at].args[0]].imm; ++trip) {
      map[at] = out.constant(i64, trip);
      walk(at + 1, in.closer(at));
    }
    out.end();
    return in.closer(at) + 1;
  }

  std::vector<bool> unrolled_;
};

}  // namespace

Kernel unroll_loops(const Kernel& kernel) { return Unroller(kernel, false).run(); }
Kernel unroll_windows(const Kernel& kernel) { return Unroller(kernel, true).run(); }

}  // namespace weft::passes

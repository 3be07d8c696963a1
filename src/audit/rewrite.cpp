#include "audit/rewrite.h"

#include <algorithm>
#include <optional>

#include "audit/noise.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::auditing {
namespace {

using ir::Inst;
using ir::Kernel;
using ir::Op;
using ir::Value;

bool may_round(const Kernel& kernel, const Inst& inst) {
  return is_scalar_op(inst.op) && rounds(inst.op, kernel[inst.args[0]].type, inst.type);
}

/// The floats that may become subscripts or counts, where an error of one ulp can change the result by 1.
/// They get no noise. Method::perturb_inputs is meant to find ties, so it spares only those that this kernel
/// itself converts to integers.
std::vector<bool> find_counting(const Kernel& kernel, Method method) {
  std::vector<bool> counting(kernel.size());
  // A var passes the mark back to writes that come later in a loop.
  for (bool changed = true; changed;) {
    changed = false;
    for (Value at = kernel.size(); at-- > 0;) {
      const Inst& inst = kernel[at];
      const bool writes = inst.op == Op::write || inst.op == Op::store_local;
      const bool may_cut = inst.op == Op::floor || inst.op == Op::ceil || inst.op == Op::trunc ||
                           inst.op == Op::rem || (inst.op == Op::cast && is_integer(inst.type));
      const bool cuts = method == Method::perturb_inputs ? inst.op == Op::cast && inst.type == i64 : may_cut;
      const bool rounds_first = inst.op == Op::round || inst.op == Op::rint;
      if (!cuts && (rounds_first || !counting[writes ? inst.args[0] : at])) continue;
      ir::for_each_operand(inst, [&](Value operand) {
        if (!is_float(kernel[operand].type) || counting[operand]) return;
        counting[operand] = changed = true;
      });
    }
  }
  // A later kernel may use a stored product or quotient as a subscript.
  for (const Inst& inst : kernel.insts) {
    if (inst.op != Op::store) continue;
    const Op stored = kernel[inst.args[1]].op;
    if (stored == Op::mul || stored == Op::div) counting[inst.args[1]] = true;
  }
  return counting;
}

/// The sums that may be running totals: those in a chain of additions that leads from a variable or memory
/// back to one. Unrolling and fusion make such chains long.
std::vector<bool> find_totals(const Kernel& kernel) {
  const auto passes_on = [&](Value at) {
    return kernel[at].op == Op::add || kernel[at].op == Op::sub || kernel[at].op == Op::select;
  };
  std::vector<bool> fetched(kernel.size());
  for (Value at = 0; at < kernel.size(); ++at) {
    const Op op = kernel[at].op;
    fetched[at] = op == Op::read || op == Op::load || op == Op::load_local;
    if (passes_on(at))
      ir::for_each_operand(kernel[at], [&](Value x) { fetched[at] = fetched[at] || fetched[x]; });
  }
  std::vector<bool> kept(kernel.size());
  std::vector<bool> totals(kernel.size());
  for (Value at = kernel.size(); at-- > 0;) {
    const Op op = kernel[at].op;
    if (op == Op::write || op == Op::store || op == Op::store_local || (kept[at] && passes_on(at))) {
      ir::for_each_operand(kernel[at], [&](Value x) { kept[x] = true; });
    }
    totals[at] = kept[at] && fetched[at] && (op == Op::add || op == Op::sub);
  }
  return totals;
}

class RoundingChanger final : public passes::Rewriter {
 public:
  RoundingChanger(const Kernel& kernel, Method method, const std::vector<bool>& exempt)
      : Rewriter(kernel),
        method_(method),
        exempt_(exempt),
        ranges_(analysis::find_ranges(kernel)),
        counting_(find_counting(kernel, method)),
        totals_(find_totals(kernel)),
        as_input_(kernel.size(), ir::no_value) {}

  std::vector<KernelStep> steps;

 private:
  void begin() override {
    // The assumptions are built in already.
    for (ir::Param& param : out.kernel.params) param.bakeable = false;
    double_gain_ = argument(f64);
    single_gain_ = argument(f32);
    only_constant_ = argument(f64);
    inputs_ = argument(u64);
    double_bits_ = last_bits_for(double_gain_);
    single_bits_ = last_bits_for(single_gain_);
    for (Value at = 0; at < in.size() && has_steps(); ++at) {
      if ((is_changed(at) || is_term(at)) && std::ranges::count(steps, step_of(at)) == 0)
        steps.push_back(step_of(at));
    }
    Term word;
    for (std::size_t k = 0; k < steps.size(); ++k) {
      if (k % 64 == 0) word = argument(u64);
      chosen_.push_back(((word >> static_cast<double>(k % 64)) & 1) != 0);
    }
  }

  Value visit(Value at) override {
    const Inst& inst = in[at];
    if (inst.op == Op::loop) {
      begin_loop(at);
    } else if (is_changed(at)) {
      change(at);
    } else {
      if (inst.op == Op::end && in[inst.args[0]].op == Op::loop) awake_.pop_back();
      const Value term = is_term(at) ? operand_of(at, 1) : ir::no_value;
      copy(at);
      if (term != ir::no_value) out.kernel.insts.back().args[1] = term;
    }
    if (const std::optional<Term> input = changed_input(at)) as_input_[at] = input->value();
    return at + 1;
  }

  Term argument(DType type) { return {out, out.param({.type = type, .bakeable = false})}; }
  [[nodiscard]] const Term& gain(DType type) const { return type == f32 ? single_gain_ : double_gain_; }

  /// A float whose range is known is provably whole.
  [[nodiscard]] bool is_changed(Value at) const {
    return may_round(in, in[at]) && !exempt_[in[at].site] && !ranges_[at].known();
  }

  /// Whether it adds a term to a sum, or a factor to a product, that is still a reduce.
  [[nodiscard]] bool is_term(Value at) const {
    const Inst& inst = in[at];
    return inst.op == Op::yield && is_float(inst.type) && may_reassociate(in[inst.args[0]].combine) &&
           !exempt_[inst.site];
  }

  [[nodiscard]] bool has_steps() const {
    return method_ != Method::perturb_inputs && method_ != Method::narrow_constants;
  }

  [[nodiscard]] KernelStep step_of(Value at) const {
    return {in[at].site, in[at].op == Op::yield ? in[in[at].args[0]].combine : in[at].op};
  }

  [[nodiscard]] const Term& is_chosen(Value at) const {
    return chosen_[std::ranges::find(steps, step_of(at)) - steps.begin()];
  }

  /// What a step reads as its operand `k`.
  Value operand_of(Value at, int k) {
    const Value old = in[at].args.at(k);
    if (as_input_[old] == ir::no_value) return map[old];
    if (!has_steps()) return as_input_[old];
    return select(is_chosen(at), Term(out, as_input_[old]), Term(out, map[old])).value();
  }

  /// A loop that runs until it converges may never do so under noise. So the noise pauses for the last third
  /// of each doubling of the trip count: trips 12 to 15, 24 to 31, and so on.
  void begin_loop(Value at) {
    const detail::Mutable trips(Term().in(out, i64));
    copy(at);
    const Term trip = trips.get();
    trips.set(trip + 1);
    const Term awake = trip < 8 || (trip & (trip >> 1)) <= (trip >> 2);
    awake_.push_back(awake_.empty() ? awake : awake && awake_.back());
  }

  /// Only arithmetic sees a changed input. Copies and comparisons do not, so `x == max(x)` still finds it.
  std::optional<Term> changed_input(Value at) {
    const Inst& inst = in[at];
    const bool is_constant = inst.op == Op::constant || inst.op == Op::param;
    // An element that the host read from an array becomes a param that is never baked in.
    const bool is_element = inst.op == Op::param && !in.params[inst.imm].bakeable;
    const bool is_data = inst.op == Op::load || is_element || (is_scalar_op(inst.op) && exempt_[inst.site]);
    const bool wanted = method_ == Method::narrow_data        ? is_data
                        : method_ == Method::narrow_constants ? is_constant
                                                              : is_data || is_constant;
    if (method_ == Method::perturb || !wanted || !is_float(inst.type) || counting_[at]) return std::nullopt;
    const Term x(out, map[at]);
    if (method_ == Method::perturb_inputs) {
      const Rounding moved = perturbed_input(x, gain(inst.type));
      return select(moved.applies && !looks_exact(x), moved.value, x);
    }
    if (inst.type != f64) return std::nullopt;
    const Rounding moved = narrowed(x, double_gain_);
    const auto bit = std::min<std::uint64_t>(inst.op == Op::load ? inst.imm : -1, Rewritten::other_inputs);
    Term picked = ((inputs_ >> static_cast<double>(bit)) & 1) != 0;
    if (method_ != Method::narrow_data)
      picked = picked && (abs(x) == only_constant_ || (only_constant_ == 0 && !is_whole(x)));
    return select(moved.applies && picked, moved.value, x);
  }

  void change(Value at) {
    Inst inst = translated(at);
    std::vector<Term> operands;
    for (int k = 0; k < inst.arity(); ++k) {
      inst.args.at(k) = operand_of(at, k);
      operands.emplace_back(out, inst.args.at(k));
    }
    // The error of a sum or product is only found if nothing is contracted.
    inst.fast = false;
    const Term result(out, map[at] = out.append(inst));
    if (method_ == Method::narrow && inst.type == f64) {
      // Whole numbers stay, since they may be subscripts and counters.
      const Rounding moved = narrowed(result, double_gain_);
      map[at] =
          applied({moved.value, moved.applies && !is_whole(result) && is_chosen(at)}, result, at).value();
    }
    if (method_ != Method::perturb) return;

    // All elements take this branch alike, so a step that is not chosen costs almost nothing.
    const detail::Mutable value(result);
    detail::only_if(is_chosen(at), [&] {
      const Term& last_bits = inst.type == f32 ? single_bits_ : double_bits_;
      const Rounding rounding =
          totals_[at] ? perturbed_total(inst.op, operands[0], operands[1], result, gain(inst.type))
                      : perturbed(inst.op, operands, result, gain(inst.type), last_bits);
      value.set(applied(rounding, result, at));
    });
    map[at] = value.get().value();
  }

  Term applied(const Rounding& rounding, const Term& result, Value at) {
    Term applies = rounding.applies;
    if (counting_[at]) applies = applies && !is_nearly_whole(result);
    if (!awake_.empty()) applies = applies && awake_.back();
    return select(applies, rounding.value, result);
  }

  Method method_;
  const std::vector<bool>& exempt_;
  std::vector<analysis::Range> ranges_;
  std::vector<bool> counting_;
  std::vector<bool> totals_;
  /// What arithmetic reads in place of each old value, if that differs.
  std::vector<Value> as_input_;
  Term double_gain_;
  Term single_gain_;
  Term only_constant_;
  Term inputs_;
  Term double_bits_;
  Term single_bits_;
  /// For each step, and for each loop that is open.
  std::vector<Term> chosen_;
  std::vector<Term> awake_;
};

/// As passes::restructure, but sums over windows stay loops. Unrolled, and with a dozen instructions for each
/// of their own, they would take seconds to compile and leave no registers.
Kernel restructure_compactly(Kernel kernel) {
  using namespace passes;
  const auto lower_tiny_reduces = +[](const Kernel& k) {
    return lower_reduces(k, [](const Kernel&, Value, analysis::Range count) { return count.high > 16; });
  };
  for (const auto pass : {simplify, elide_snapshots, lower_snapshots}) kernel = pass(simplify(kernel));
  for (int round = 0; round < 2; ++round) {
    for (const auto pass :
         {lower_tiny_reduces, hoist_invariants, split_flat_index, unroll_loops, promote_locals}) {
      kernel = pass(simplify(kernel));
    }
  }
  return simplify(kernel);
}

}  // namespace

Rewritten change_rounding(Kernel kernel, Method method, const std::vector<bool>& exempt) {
  // The passes come first: they prove subscripts whole, and write out the additions of sums.
  const passes::KeepReduce keep = [method](const Kernel& k, Value reduce, analysis::Range) {
    const bool inexact = is_float(k[k.closer(reduce)].type) && may_reassociate(k[reduce].combine);
    return !inexact || (method != Method::perturb && method != Method::narrow);
  };
  kernel = passes::finish(restructure_compactly(std::move(kernel)), keep);
  RoundingChanger changer(kernel, method, exempt);
  Kernel changed = changer.run();
  return {std::move(changed), std::move(changer.steps)};
}

}  // namespace weft::auditing

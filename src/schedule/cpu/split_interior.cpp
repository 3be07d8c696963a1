#include "schedule/cpu/split_interior.h"

#include <algorithm>
#include <map>

#include "ir/invariant.h"
#include "ir/rare.h"
#include "passes/folder.h"
#include "passes/passes.h"

namespace weft::cpu {
namespace {

using analysis::Affine;
using analysis::Range;
using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Value;

/// A border is at most this thick, and an axis that is shorter has no interior to speak of.
constexpr std::int64_t thickest_border = 32;
/// A loop of no more steps may be a window.
constexpr std::int64_t longest_window = 128;
/// Differences of values within these bounds cannot wrap.
constexpr Range modest{-(std::int64_t{1} << 60), std::int64_t{1} << 60};

/// Which values a subscript is computed from, or the condition of a branch that accesses memory.
std::vector<bool> find_steering(const ir::Kernel& kernel) {
  const std::vector<bool> rare = ir::find_rare(kernel);
  std::vector<bool> steers(kernel.size());
  Value next_access = no_value;
  for (Value v = kernel.size(); v-- > 0;) {
    const Inst& inst = kernel[v];
    if (rare[v]) continue;
    if (is_access(inst.op)) next_access = v;
    if (is_access(inst.op) || (inst.op == Op::if_ && next_access < end_of(kernel, v)))
      steers[inst.args[0]] = true;
    if (steers[v] && is_scalar_op(inst.op))
      for_each_operand(inst, [&](Value operand) { steers[operand] = true; });
  }
  return steers;
}

/// An i64 as a group sees it.
struct Form {
  /// Its atoms are new values that are the same throughout the group's work.
  Affine fixed{};
  /// Its atoms are old values: the position along axis 0, and loops' counters.
  Affine moving{};

  [[nodiscard]] Form minus(const Form& other) const {
    return {fixed.minus(other.fixed), moving.minus(other.moving)};
  }
  [[nodiscard]] Form plus(std::int64_t number) const { return {fixed.plus(number), moving}; }
  [[nodiscard]] Form times(std::int64_t scale) const { return {fixed.times(scale), moving.times(scale)}; }
};

/// First computes, ahead of the body, all that is fixed for a group. Then copies the body without its tests.
class Splitter final : public passes::Rewriter {
 public:
  explicit Splitter(const ir::Kernel& kernel)
      : Rewriter(kernel),
        folder_(out),
        indices_(kernel),
        steers_(find_steering(kernel)),
        fixed_(kernel.size(), no_value),
        forms_(kernel.size()) {}

  std::optional<Interior> split() {
    for (const Value at : ir::find_dependencies(in, in.launch_values())) study(at);
    for (const Value extent : in.domain) out.kernel.domain.push_back(fixed_[extent]);
    if (in.padding != no_value) out.kernel.padding = fixed_[in.padding];
    const std::int64_t highest =
        std::clamp<std::int64_t>(indices_.range(in.domain[0]).high - 1, 0, ir::max_elements);
    for (Affine* end : {&lanes_.low, &lanes_.high}) {
      out.kernel.params.push_back({.bakeable = false, .bounded = true, .high = highest});
      *end = Affine::of(folder_.fold({.op = Op::param, .type = i64, .imm = out.kernel.params.size() - 1}));
    }
    for (Value at = 0; at < in.size(); ++at) study(at);
    if (!steers_lanes_) return std::nullopt;

    for (const auto& [terms, sum] : not_negative_) demands_.push_back(is_not_negative(sum));
    ir::Builder test = out;
    for (const Value demand : demands_) test.emit(Op::check, boolean, {demand});
    return Interior{std::move(test.kernel), run()};
  }

 private:
  struct Span {
    Affine low;
    Affine high;
  };
  /// What replaces an old value: an old operand times `scale`, plus a new value.
  struct Replacement {
    Value operand = no_value;
    std::int64_t scale = 1;
    Value addend = no_value;
  };

  Value emit(const Affine& sum) {
    Value total = folder_.integer(sum.constant);
    for (const auto& [atom, scale] : sum.terms)
      total = folder_.op(Op::add, total, folder_.op(Op::mul, atom, folder_.integer(scale)));
    return total;
  }

  Value is_not_negative(const Affine& sum) { return folder_.op(Op::le, folder_.integer(0), emit(sum)); }

  [[nodiscard]] Span span_of(const Form& form) const {
    Span span{form.fixed, form.fixed};
    for (const auto& [atom, scale] : form.moving.terms) {
      const Span& own = in[atom].op == Op::index ? lanes_ : counters_.at(atom);
      span = {span.low.plus(scale > 0 ? own.low : own.high, scale),
              span.high.plus(scale > 0 ? own.high : own.low, scale)};
    }
    return span;
  }

  /// Of demands that differ by a constant, as those of a stencil's taps do, only the strictest is kept.
  void demand_not_negative(const Form& form) {
    const Affine low = span_of(form).low;
    std::vector<std::pair<Value, std::int64_t>> terms;
    terms.reserve(low.terms.size());
    for (const auto& [atom, scale] : low.terms) terms.emplace_back(atom, scale);
    Affine& strictest = not_negative_.try_emplace(terms, low).first->second;
    strictest.constant = std::min(strictest.constant, low.constant);
  }

  [[nodiscard]] bool moves_with_lanes(const Form& form) const {
    return std::ranges::any_of(form.moving.terms,
                               [&](const auto& term) { return in[term.atom].op == Op::index; });
  }

  [[nodiscard]] bool has_long_loop(const Form& form) const {
    return std::ranges::any_of(form.moving.terms, [&](const auto& term) {
      return in[term.atom].op != Op::index && indices_.range(term.atom).high >= longest_window;
    });
  }

  /// Whether a value depends on the position, and only along axes that are long enough to have an interior.
  [[nodiscard]] bool follows_long_axes(Value value) const {
    const analysis::Sources& sources = indices_.sources(value);
    for (std::size_t axis = 0; axis < in.domain.size(); ++axis) {
      if (sources.has_axis(axis) && indices_.range(in.domain[axis]).high < thickest_border) return false;
    }
    return sources.axes != 0;
  }

  void set_fixed(Value at, Value value) {
    fixed_[at] = value;
    if (in[at].type != i64 || forms_[at]) return;
    const std::optional<std::int64_t> number = out.kernel.known(value);
    forms_[at] = {.fixed = number ? Affine{.constant = *number} : Affine::of(value)};
  }

  void replace(Value at, const Form& tested, const Replacement& replacement) {
    replacements_[at] = replacement;
    steers_lanes_ = steers_lanes_ || (steers_[at] && moves_with_lanes(tested));
    if (replacement.operand == no_value) return set_fixed(at, replacement.addend);
    Form form = forms_[replacement.operand].value().times(replacement.scale);
    if (replacement.addend != no_value) form.fixed = form.fixed.plus(Affine::of(replacement.addend));
    forms_[at] = form;
    if (form.moving.terms.empty()) set_fixed(at, emit(form.fixed));
  }

  void settle(Value at, const Form& tested, bool outcome) {
    replace(at, tested, {.addend = folder_.constant(boolean, ir::to_bits(outcome))});
  }

  /// `at` holds where the margin, which lies within `bounds`, is not negative.
  void resolve_order(Value at, const Form& margin, Range bounds) {
    if (has_long_loop(margin)) return;
    const bool seldom_fails = bounds.low >= -thickest_border && bounds.high > -4 * bounds.low;
    const bool seldom_holds = bounds.high < thickest_border && -bounds.low > 4 * (bounds.high + 1);
    if (seldom_fails || seldom_holds) {
      demand_not_negative(seldom_fails ? margin : margin.times(-1).plus(-1));
      settle(at, margin, seldom_fails);
    } else if (moves_with_lanes(margin)) {
      const Span span = span_of(margin);
      const Value holds = is_not_negative(span.low);
      demands_.push_back(folder_.op(Op::bit_or, holds, is_not_negative(span.high.times(-1).plus(-1))));
      replace(at, margin, {.addend = holds});
    }
  }

  void resolve_inequality(Value at, const Form& difference) {
    if (has_long_loop(difference) || !moves_with_lanes(difference)) return;
    const Span span = span_of(difference);
    demands_.push_back(folder_.op(Op::bit_or, is_not_negative(span.low.plus(-1)),
                                  is_not_negative(span.high.times(-1).plus(-1))));
    settle(at, difference, in[at].op == Op::ne);
  }

  /// A clamp usually gives the operand that follows the position.
  void resolve_clamp(Value at, Value a, Value b) {
    if (indices_.sources(a).axes == 0) std::swap(a, b);
    if (indices_.sources(b).axes != 0) return;
    const Form excess = forms_[a].value().minus(forms_[b].value());
    demand_not_negative(excess.times(in[at].op == Op::max ? 1 : -1));
    replace(at, excess, {.operand = a});
  }

  /// A remainder is the dividend less a fixed amount, as long as the quotient stays the same.
  void resolve_remainder(Value at, Value a, Value n) {
    const Form dividend = forms_[a].value();
    if (fixed_[n] == no_value || !moves_with_lanes(dividend) || indices_.range(n).high < thickest_border)
      return;
    const Span span = span_of(dividend);
    const Value low = emit(span.low);
    const Value rest = folder_.op(Op::rem, low, fixed_[n]);
    const Value limit = folder_.op(Op::select, is_not_negative(span.low), fixed_[n], folder_.integer(1));
    demands_.push_back(folder_.op(Op::lt, folder_.integer(0), fixed_[n]));
    demands_.push_back(folder_.op(Op::lt, folder_.op(Op::add, rest, emit(span.high.minus(span.low))), limit));
    replace(at, dividend, {.operand = a, .addend = folder_.op(Op::sub, rest, low)});
  }

  void resolve(Value at) {
    const Inst& inst = in[at];
    const Value a = inst.args[0];
    const Value b = inst.op == Op::abs ? a : inst.args[1];
    if (b == no_value || !forms_[a] || !forms_[b] || !follows_long_axes(at)) return;
    const Range x = indices_.range(a);
    const Range y = indices_.range(b);
    if (!x.within(modest) || !y.within(modest)) return;
    const Form first = forms_[a].value();
    const Form gap = forms_[b].value().minus(first);
    if (inst.op == Op::lt || inst.op == Op::le) {
      const std::int64_t strict = inst.op == Op::lt ? 1 : 0;
      resolve_order(at, gap.plus(-strict), {y.low - x.high - strict, y.high - x.low - strict});
    } else if (inst.op == Op::eq || inst.op == Op::ne) {
      resolve_inequality(at, gap);
    } else if (inst.op == Op::in_range) {
      demand_not_negative(first);
      demand_not_negative(gap.plus(-1));
      settle(at, gap, true);
    } else if (!steers_[at]) {
      // Arithmetic such as min(i, 5) has no usual outcome.
    } else if (inst.op == Op::min || inst.op == Op::max) {
      resolve_clamp(at, a, b);
    } else if (inst.op == Op::abs) {
      const std::int64_t sign = x.high >= -x.low ? 1 : -1;
      demand_not_negative(first.times(sign));
      replace(at, first, {.operand = a, .scale = sign});
    } else if (inst.op == Op::rem) {
      resolve_remainder(at, a, b);
    }
  }

  [[nodiscard]] static std::optional<Form> sum_of(Op op, const Form& a, const Form& b) {
    const auto is_number = [](const Form& form) {
      return form.fixed.terms.empty() && form.moving.terms.empty();
    };
    if (op == Op::neg) return a.times(-1);
    if (op == Op::add || op == Op::sub) return a.minus(op == Op::add ? b.times(-1) : b);
    if (op == Op::mul && is_number(b)) return a.times(b.fixed.constant);
    return std::nullopt;
  }

  void find_form(Value at) {
    const Inst& inst = in[at];
    const auto [a, b, c, unused] = inst.args;
    if (inst.op == Op::select) {
      if (fixed_[a] == no_value) return;
      if (const std::optional<bool> taken = folder_.truth_of(fixed_[a])) {
        forms_[at] = forms_[*taken ? b : c];
      } else if (forms_[b] && forms_[c] && forms_[b]->minus(*forms_[c]).moving.terms.empty()) {
        const Value chosen =
            folder_.op(Op::select, fixed_[a], emit(forms_[b]->fixed), emit(forms_[c]->fixed));
        forms_[at] = {Affine::of(chosen), forms_[b]->moving};
      }
    } else if (forms_[a] && (b == no_value || forms_[b]) && indices_.range(at).within(modest)) {
      forms_[at] = sum_of(inst.op, *forms_[a], *forms_[b == no_value ? a : b]);
    }
    if (forms_[at] && forms_[at]->fixed.terms.size() > analysis::max_affine_terms) forms_[at].reset();
  }

  void study(Value at) {
    Inst inst = in[at];
    if (fixed_[at] != no_value) return;
    if (inst.op == Op::for_ && forms_[inst.args[0]] && !moves_with_lanes(*forms_[inst.args[0]]))
      counters_[at] = {{}, span_of(*forms_[inst.args[0]]).high.plus(-1)};
    if (counters_.contains(at) || (inst.op == Op::index && inst.imm == 0)) {
      forms_[at] = {.moving = Affine::of(at)};
      return;
    }
    if (!is_pure(inst.op) || is_math(inst.op)) return;
    if (is_scalar_op(inst.op)) {
      resolve(at);
      if (replacements_.contains(at)) return;
      if (inst.type == i64) find_form(at);
    }
    // The test has no room for a library call, such as fmod.
    if (inst.op == Op::rem && is_float(inst.type)) return;
    for (Value& arg : std::span(inst.args).first(inst.arity())) {
      arg = fixed_[arg];
      if (arg == no_value) return;
    }
    set_fixed(at, folder_.fold(inst));
  }

  Value visit(Value at) override {
    const auto found = replacements_.find(at);
    if (found == replacements_.end()) return copy(at);
    const auto [operand, scale, addend] = found->second;
    map[at] = operand == no_value ? addend : out.mul(map[operand], out.integer(scale));
    if (operand != no_value && addend != no_value) map[at] = out.add(map[at], addend);
    return at + 1;
  }

  passes::Folder folder_;
  analysis::Indices indices_;
  std::vector<bool> steers_;
  /// For each old value that is fixed for a group, the new one ahead of the body.
  std::vector<Value> fixed_;
  std::vector<std::optional<Form>> forms_;
  Span lanes_;
  std::map<Value, Span> counters_;
  std::map<Value, Replacement> replacements_;
  /// The conditions that a group must meet. Those that are inequalities are filed under their terms.
  std::vector<Value> demands_;
  std::map<std::vector<std::pair<Value, std::int64_t>>, Affine> not_negative_;
  bool steers_lanes_ = false;
};

ir::Kernel tidied(std::string_view pass, ir::Kernel kernel) {
  return passes::checked("simplify", passes::simplify(passes::checked(pass, std::move(kernel))));
}

}  // namespace

std::optional<Interior> split_interior(const ir::Kernel& kernel) {
  if (kernel.domain.empty()) return std::nullopt;
  std::optional<Interior> split = Splitter(kernel).split();
  if (!split) return std::nullopt;
  // Windows that are free of gathers are cheap enough to unroll.
  const ir::Kernel plain = tidied("split_interior", std::move(split->kernel));
  const ir::Kernel unrolled = tidied("unroll_loops", passes::unroll_loops(plain));
  return Interior{tidied("split_interior", std::move(split->test)),
                  passes::checked("hoist_invariants", passes::hoist_invariants(unrolled))};
}

}  // namespace weft::cpu

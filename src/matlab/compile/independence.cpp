#include "matlab/compile/independence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "matlab/compile/building.h"
#include "matlab/compile/names.h"
#include "matlab/compile/reductions.h"
#include "matlab/syntax/liveness.h"
#include "matlab/values/known.h"

namespace weft::matlab {
namespace {

using namespace building;
using StatementKind = Statement::Kind;

/// c, if a subscript is `counter`, `counter + c`, `c + counter` or `counter - (-c)` for a whole number c.
std::optional<double> offset_from(const Expr& subscript, const std::string& counter) {
  const auto is_counter = [&](const Expr& x) { return x.kind == Expr::Kind::name && x.text == counter; };
  if (is_counter(subscript)) return 0;
  const bool adds = subscript.binary == BinaryOp::plus;
  if (subscript.kind != Expr::Kind::binary || (!adds && subscript.binary != BinaryOp::minus)) return {};
  const bool is_first = is_counter(subscript.operands[0]);
  if (!is_first && !(adds && is_counter(subscript.operands[1]))) return {};
  const Expr& other = subscript.operands[is_first ? 1 : 0];
  if (other.kind != Expr::Kind::constant || !other.value->is_array() || other.value->type() != f64) return {};
  const std::optional<double> amount = known_number(*other.value);
  if (!amount || *amount != std::floor(*amount)) return {};
  return adds ? *amount : -*amount;
}

/// If the variable is sliced, makes the body use `#variable`, which holds only the turn's slice.
std::optional<SlicedVariable> slice(Block& body, const std::string& variable,
                                    const std::vector<std::string>& counters, const Names& names) {
  std::vector<Expr*> uses;
  std::size_t measurements = 0;
  for_each_expr(body, [&](Expr& expr) {
    if (head_of(expr) == variable && expr.steps.size() == 1 && expr.steps[0].kind == Step::Kind::paren)
      uses.push_back(&expr);
    const Expr* measured = names.measured_by(expr);
    measurements += measured != nullptr && measured->text == variable ? 1 : 0;
  });
  if (uses.empty() || uses.size() + measurements != mentions_in(body).count(variable)) return {};
  const auto subscripts = [](Expr* use) -> std::vector<Expr>& { return use->steps[0].arguments; };
  const std::size_t rank = subscripts(uses[0]).size();
  for (Expr* use : uses) {
    if (subscripts(use).size() != rank || std::ranges::any_of(subscripts(use), may_be_list)) return {};
  }

  SlicedVariable sliced{variable, std::vector<std::optional<SlicedVariable::Axis>>(rank)};
  for (std::size_t level = 0; level < counters.size(); ++level) {
    bool is_found = false;
    for (std::size_t axis = 0; axis < rank && !is_found; ++axis) {
      const auto offset_in = [&](Expr* use) { return offset_from(subscripts(use)[axis], counters[level]); };
      const std::optional<double> offset = offset_in(uses[0]);
      is_found = offset && std::ranges::all_of(uses, [&](Expr* use) { return offset_in(use) == offset; });
      if (is_found) sliced.axes[axis] = {level, *offset};
    }
    if (!is_found) return {};
  }
  for (Expr* use : uses) {
    use->operands[0].text = "#" + variable;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (sliced.axes[axis]) subscripts(use)[axis] = number(1);
    }
  }
  return sliced;
}

/// Whether a range may differ between the turns of the loops around it.
bool varies(const Expr& range, const NameSet& assigned, const NameSet& keep_size, const Names& names) {
  Mentions mentions = mentions_in(range);
  for_each_part(range, [&](const Expr& part) {
    const Expr* measured = names.measured_by(part);
    if (measured != nullptr && keep_size.contains(measured->text))
      mentions.erase(mentions.find(measured->text));
  });
  return std::ranges::any_of(mentions, [&](const std::string& text) { return assigned.contains(text); });
}

}  // namespace

std::size_t depth_of_nest(const Statement& loop) {
  if (loop.kind != StatementKind::for_) return 0;
  return 1 + (loop.body.size() == 1 ? depth_of_nest(loop.body[0]) : 0);
}

std::variant<ParallelForm, std::string> parallel_form(const Function& home, const Outline& outline,
                                                      std::size_t levels) {
  const Names names(home);
  std::vector<const Statement*> nest{&outline.loop()};
  while (nest.size() < levels) nest.push_back(nest.back()->body.data());
  Block body = nest.back()->body;
  ParallelForm form{};
  form.weight = weight_of(body, home);

  bool leaves = false;
  for_each_statement(body, [&](Statement& statement, int loops) {
    leaves |=
        statement.kind == StatementKind::return_ || (statement.kind == StatementKind::break_ && loops == 0);
    if (statement.kind == StatementKind::continue_ && loops == 0) statement.kind = StatementKind::return_;
  });
  if (leaves) return "a turn may end the loop";
  const NameSet assigned = assigned_in(body);
  for (const Statement* loop : nest) {
    const Expr& counter = loop->expressions.front();
    if (counter.kind != Expr::Kind::name || assigned.contains(counter.text) ||
        std::ranges::count(form.counters, counter.text) > 0)
      return "the body assigns the loop's counter";
    if (loop != nest[0] && outline.read_after.contains(counter.text))
      return fmt::format("'{}' is read after the loop", counter.text);
    form.counters.push_back(counter.text);
  }

  // What a turn reads before it writes decides which variables are temporaries.
  const FunctionPtr plain = function_in(home, outline.inputs, {}, body);
  const Liveness& liveness = Liveness::of(*plain);
  NameSet keep_size;
  Block combining;
  for (const std::string& variable : assigned) {
    const bool is_carried = liveness.entry().has(liveness.find(variable).value_or(0));
    if (!is_carried && outline.read_after.contains(variable))
      return fmt::format("'{}' is read after the loop", variable);
    if (!is_carried) continue;
    if (std::optional<SlicedVariable> sliced = slice(body, variable, form.counters, names)) {
      keep_size.insert(variable);
      form.sliced.push_back(std::move(*sliced));
    } else if (std::optional<Reduction> found = split_reduction(body, variable, nest[0]->is_parfor, names)) {
      form.reductions.push_back({variable, found->has_partial});
      combining.push_back(std::move(found->combine));
    } else {
      return fmt::format("a turn may use what another wrote to '{}'", variable);
    }
  }

  Block ranges;
  std::vector<std::string> range_names;
  const NameSet changing = assigned_in(Block{*nest[0]});
  for (std::size_t level = 1; level < levels; ++level) {
    const Expr& range = nest[level]->expressions.back();
    if (varies(range, changing, keep_size, names)) return "an inner loop's range changes";
    ranges.push_back(assignment(range_names.emplace_back(fmt::format("#{}", level)), range));
  }
  form.ranges = function_in(home, outline.inputs, range_names, std::move(ranges));

  std::vector<std::string> parameters = outline.inputs;
  std::vector<std::string> results;
  results.reserve(form.sliced.size() + form.reductions.size());
  for (const SlicedVariable& each : form.sliced) results.push_back(parameters.emplace_back("#" + each.name));
  std::vector<std::string> terms = outline.inputs;
  std::vector<std::string> totals;
  for (const ReductionVariable& each : form.reductions) {
    results.push_back(terms.emplace_back(term_of(each.name)));
    terms.push_back(flag_of(each.name));
    totals.push_back(each.name);
  }
  terms.emplace_back("#turns");
  form.turn = function_in(home, parameters, results, std::move(body));
  form.combine = function_in(home, terms, totals,
                             {{.kind = StatementKind::for_,
                               .line = nest[0]->line,
                               .expressions = {name("#turn"), name("#turns")},
                               .body = std::move(combining)}});
  return form;
}

}  // namespace weft::matlab

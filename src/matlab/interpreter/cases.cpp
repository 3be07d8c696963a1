// Tracing an operation once for each case of its operands. variants.h has the idea.
#include <algorithm>

#include "array/trace.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/values/checks.h"

namespace weft::matlab {
namespace {

constexpr double max_combinations = 256;
/// Beyond this many, computing every case costs more than branching does.
constexpr double max_unbranched = 8;

/// Thrown where the cases' results cannot be merged without a branch.
struct NeedsBranch {};

/// Computes every case, and selects among the results.
Values unbranched(std::span<const Value> operands, const Interpreter::Operation& use, Depth depth) {
  const std::optional<Halves> halves = halve(operands, depth);
  if (!halves) return use(operands);
  Values results = unbranched(halves->first, use, depth);
  const Values others = unbranched(halves->second, use, depth);
  if (results.size() != others.size()) throw NeedsBranch{};
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (!results[k].is_defined() || !others[k].is_defined()) throw NeedsBranch{};
    results[k] = merged(halves->condition, results[k], others[k]);
  }
  return results;
}

/// Whether the code from an instruction on is short, and harmless for elements that do not need it.
bool is_cheap_and_total(const ir::Kernel& kernel, ir::Value first) {
  constexpr ir::Value few = 48;
  return kernel.size() - first <= few &&
         std::all_of(kernel.insts.begin() + first, kernel.insts.end(),
                     [](const ir::Inst& inst) { return ir::is_pure(inst.op) && !ir::is_math(inst.op); });
}

}  // namespace

bool Interpreter::is_speculable(const std::function<void()>& code) {
  detail::Trace& trace = detail::Trace::active();
  Session& session = *Session::current();
  const Scoped slots(slots_, slots_);
  const Scoped writes(session.writes, session.writes);
  const Scoped expression(session.expression, session.expression);
  const Values before = slots_;
  const detail::Region trial(trace, detail::Region::Kind::branch, trace.begin_block());
  try {
    code();
    return is_cheap_and_total(trace.kernel, trial.opener() + 1) &&
           std::ranges::equal(before, slots_, &Value::is);
  } catch (const NeedsBranch&) {
    return false;
  } catch (...) {
    defer_error();
    return false;
  }
}

Values Interpreter::by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                             const Value& replaced) {
  const double count = combinations(operands, depth);
  if (count == 1) return use(operands);
  if (count > max_combinations && operands.size() > 1) {
    unsupported("an operation on so many variables whose class differs between paths",
                "give each of them one class, as with double(x)");
  }
  // Operands may lie among the variables, which move.
  const Values all(operands.begin(), operands.end());
  const Operation located = [&, expression = Session::current()->expression,
                             site = detail::Operation::current().site](std::span<const Value> each) {
    Session::current()->expression = expression;
    detail::Operation::move_to(site);
    return use(each);
  };
  const auto holds_handle = [](const Value& a) {
    return a.variant() != nullptr && std::ranges::any_of(a.variant()->cases, &Value::is_handle, &Case::value);
  };
  // No later trace shares these layouts, since one expression may come here with different operands.
  const Scoped context(context_, deeper(context_, ++dispatches_));
  if (count <= max_unbranched && std::ranges::none_of(all, holds_handle) &&
      is_speculable([&] { (void)unbranched(all, located, depth); })) {
    return unbranched(all, located, depth);
  }
  return branch_by_cases(all, located, depth, replaced);
}

Values Interpreter::branch_by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                                    const Value& replaced) {
  const std::optional<Halves> halves = halve(operands, depth);
  if (!halves) return use(operands);
  const auto side = [&](std::uint64_t which, const Values& half) {
    return [&, which] {
      const Scoped context(context_, deeper(context_, which));
      return branch_by_cases(half, use, depth, replaced);
    };
  };
  return select_values(&dispatches_, halves->condition, side(0, halves->first), side(1, halves->second),
                       replaced);
}

Value by_case(const Value& a, const std::function<Value(const Value&)>& use) {
  if (a.variant() == nullptr) return use(a);
  return Interpreter::current()
      ->by_cases({&a, 1}, [&](std::span<const Value> x) { return Values{use(x[0])}; })
      .front();
}

Value Interpreter::either_way(const Array& condition, const std::function<Value()>& then,
                              const std::function<Value()>& otherwise, const Value& replaced) {
  const Scoped context(context_, deeper(context_, ++dispatches_));
  return select_values(
             &dispatches_, condition, [&] { return Values{then()}; }, [&] { return Values{otherwise()}; },
             replaced)
      .front();
}

}  // namespace weft::matlab

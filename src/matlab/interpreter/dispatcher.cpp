#include "matlab/interpreter/dispatcher.h"

#include <algorithm>

#include "array/trace.h"
#include "matlab/values/checks.h"

namespace weft::matlab {
namespace {

constexpr double max_combinations = 256;
/// Beyond this many, computing every case costs more than branching does.
constexpr double max_unbranched = 8;

/// Thrown where the cases' results cannot be merged without a branch.
struct NeedsBranch {};

/// Computes every case, and selects among the results.
Values unbranched(std::span<const Value> operands, const Dispatcher::Operation& use, Depth depth) {
  const std::optional<CaseSplit> split = split_cases(operands, depth);
  if (!split) return use(operands);
  Values results = unbranched(split->first, use, depth);
  const Values others = unbranched(split->second, use, depth);
  if (results.size() != others.size()) throw NeedsBranch{};
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (!results[k].is_defined() || !others[k].is_defined()) throw NeedsBranch{};
    results[k] = merged(split->condition, results[k], others[k]);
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

bool Dispatcher::is_speculable(const std::function<void()>& code) {
  detail::Trace& trace = detail::Trace::active();
  Session& session = context_.session();
  const auto variables = frames_.checkpoint();
  const frontend::WriteLog::Scope writes(session.writes);
  const ScopedValue point(session.point, session.point);
  const Values before = frames_.snapshot();
  const detail::Region trial(trace, detail::Region::Kind::branch, trace.begin_block());
  try {
    code();
    return is_cheap_and_total(trace.kernel, trial.opener() + 1) &&
           std::ranges::equal(before, frames_.snapshot(), &Value::is);
  } catch (const NeedsBranch&) {
    return false;
  } catch (...) {
    defer_error();
    return false;
  }
}

Values Dispatcher::by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                            const Value& replaced) {
  const double count = combinations(operands, depth);
  if (count == 1) return use(operands);
  if (count > max_combinations && operands.size() > 1) {
    unsupported("an operation on so many variables whose class differs between paths",
                "give each of them one class, as with double(x)");
  }
  // The operands are copied, since they may lie in slots that a branch moves.
  const Values all(operands.begin(), operands.end());
  const Operation located = [&, point = context_.session().point,
                             site = detail::Operation::current().site](std::span<const Value> each) {
    context_.session().point = point;
    detail::Operation::move_to(site);
    return use(each);
  };
  const auto holds_handle = [](const Value& a) {
    return a.variant() != nullptr && std::ranges::any_of(a.variant()->cases, &Value::is_handle, &Case::value);
  };
  // One expression may come here with different operands, so no later trace may reuse these layouts.
  const Context::Guard unique = context_.enter_unique();
  if (count <= max_unbranched && std::ranges::none_of(all, holds_handle) &&
      is_speculable([&] { (void)unbranched(all, located, depth); })) {
    return unbranched(all, located, depth);
  }
  return branch_by_cases(all, located, depth, replaced);
}

Values Dispatcher::branch_by_cases(std::span<const Value> operands, const Operation& use, Depth depth,
                                   const Value& replaced) {
  const std::optional<CaseSplit> split = split_cases(operands, depth);
  if (!split) return use(operands);
  const auto side = [&](std::uint64_t which, const Values& half) {
    return [&, which] {
      const Context::Guard inner = context_.enter(which);
      return branch_by_cases(half, use, depth, replaced);
    };
  };
  return branches_.select_values(context_.key(nullptr, Question::operand_case), split->condition,
                                 side(0, split->first), side(1, split->second), replaced);
}

Value Dispatcher::by_case(const Value& a, const std::function<Value(const Value&)>& use) {
  if (a.variant() == nullptr) return use(a);
  return by_cases({&a, 1}, [&](std::span<const Value> x) { return Values{use(x[0])}; }).front();
}

Value Dispatcher::either_way(const Array& condition, const std::function<Value()>& then,
                             const std::function<Value()>& otherwise, const Value& replaced) {
  const Context::Guard unique = context_.enter_unique();
  return branches_
      .select_values(
          context_.key(nullptr, Question::operand_case), condition, [&] { return Values{then()}; },
          [&] { return Values{otherwise()}; }, replaced)
      .front();
}

}  // namespace weft::matlab

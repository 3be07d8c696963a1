#include "backends/cpu/codegen/checks.h"

#include <algorithm>

#include "backends/cpu/codegen/arithmetic.h"

namespace weft::cpu {
namespace {

using ir::Op;
using ir::Value;

void write_frame(Writer& out, Node value, std::size_t offset) {
  out.store(value, out.byte_address(out.parameter(0), offset));
}

Node to_bits(Writer& out, DType type, Node value) {
  if (is_float(type)) value = out.convert(LLVMBitCast, value, out.value_type(type == f32 ? u32 : u64));
  return out.resize(value, out.value_type(u64), is_signed(type));
}

/// A conjunction, taken apart so that comparisons of affine values need no vector code.
class Condition {
 public:
  Condition(Group& group, const ir::Kernel& kernel, const std::vector<Pack>& values, Value root)
      : group_(group), out_(group.out), kernel_(kernel), values_(values) {
    add_terms(root, 0);
  }

  /// True only if the condition holds in every active lane.
  Node surely_holds() {
    Node result = out_.constant(boolean, 1);
    for (const Value term : terms_) result = out_.both(result, surely(term));
    return result;
  }

  /// Whether `surely_holds` is false only when some lane really fails.
  [[nodiscard]] bool is_exact() const {
    return group_.plan.width > 1 &&
           std::ranges::none_of(terms_, [&](Value term) { return is_monotonic(term); });
  }

  Nodes failing_lanes() {
    const auto holds = [&](unsigned p) {
      Node all = group_.vector(values_[terms_.front()], p);
      for (const Value term : std::span(terms_).subspan(1))
        all = out_.both(all, group_.vector(values_[term], p));
      return all;
    };
    return group_.active_where(group_.each_vector(holds), false);
  }

  /// What `holds_in_lane` needs.
  [[nodiscard]] std::vector<Pack> inputs() const {
    std::vector<Pack> packs;
    for (const Value term : terms_) {
      if (!is_monotonic(term)) {
        packs.push_back(values_[term]);
        continue;
      }
      packs.push_back(values_[kernel_[term].args[0]]);
      packs.push_back(values_[kernel_[term].args[1]]);
    }
    return packs;
  }

  Node holds_in_lane(const Nodes& scalars) {
    Node result = out_.constant(boolean, 1);
    auto next = scalars.begin();
    for (const Value term : terms_) {
      Node first = *next++;
      result = out_.both(result, is_monotonic(term) ? compare(term, first, *next++) : first);
    }
    return result;
  }

 private:
  void add_terms(Value v, int depth) {
    constexpr int deepest = 4;
    if (kernel_[v].op == Op::bit_and && values_[v].varying() && depth < deepest) {
      add_terms(kernel_[v].args[0], depth + 1);
      add_terms(kernel_[v].args[1], depth + 1);
    } else {
      terms_.push_back(v);
    }
  }

  /// A comparison that holds in every lane if it does in the first and the last, barring overflow.
  [[nodiscard]] bool is_monotonic(Value v) const {
    const ir::Inst& inst = kernel_[v];
    if (inst.op != Op::in_range && inst.op != Op::lt && inst.op != Op::le) return false;
    const Pack& a = values_[inst.args[0]];
    const Pack& b = values_[inst.args[1]];
    return values_[v].varying() && !a.varying() && !b.varying() && (a.uniform() || b.uniform()) &&
           (inst.op != Op::in_range || b.uniform());
  }

  Node compare(Value v, Node a, Node b) { return compute(out_, kernel_[v].op, i64, boolean, {a, b}); }

  Node is_moderate(Node x, std::int64_t limit) {
    return out_.compare(LLVMIntULT, out_.add(x, out_.integer(limit)), 2 * limit);
  }

  Node surely(Value v) {
    const Pack& pack = values_[v];
    if (pack.uniform()) return pack.scalar;
    if (!is_monotonic(v)) return group_.holds_throughout([&](unsigned p) { return group_.operand(pack, p); });

    const Pack& a = values_[kernel_[v].args[0]];
    const Pack& b = values_[kernel_[v].args[1]];
    const Pack& affine = a.uniform() ? b : a;
    const auto last = [&](const Pack& x) {
      return out_.add(x.scalar, out_.mul(out_.sub(group_.count, out_.integer(1)), group_.stride_of(x)));
    };
    Node result = out_.both(compare(v, a.scalar, b.scalar), compare(v, last(a), last(b)));
    result = out_.both(result, is_moderate(affine.stride, ir::max_elements));
    // An index that overflowed would be negative, and so out of range.
    return kernel_[v].op == Op::in_range ? result : out_.both(result, is_moderate(affine.scalar, 1LL << 61));
  }

  Group& group_;
  Writer& out_;
  const ir::Kernel& kernel_;
  const std::vector<Pack>& values_;
  std::vector<Value> terms_;
};

}  // namespace

Node read_frame(Writer& out, Type type, std::size_t offset) {
  Node value = out.load(type, out.byte_address(out.parameter(0), offset));
  out.annotate(value, "invariant.load");
  return value;
}

void emit_check(Group& group, const ir::Kernel& kernel, const std::vector<Pack>& values,
                const ir::Inst& check, const std::function<void()>& compute_report) {
  Writer& out = group.out;
  Condition condition(group, kernel, values, check.args[0]);
  const auto with_reported = [&](std::vector<Pack> packs) {
    compute_report();
    for (const Value v : std::span(check.args).subspan(1))
      packs.push_back(v != ir::no_value ? values[v] : Pack{.type = i64, .scalar = out.integer(0)});
    return packs;
  };
  const auto report = [&](Node lane, const Nodes& scalars) {
    write_frame(out, lane, offsetof(Frame, lane));
    write_frame(out, out.constant(u32, check.imm), offsetof(Frame, check));
    const auto reported = std::span(scalars).last(check.args.size() - 1);
    for (std::size_t k = 0; k < reported.size(); ++k) {
      const Value v = check.args.at(k + 1);
      write_frame(out, to_bits(out, v != ir::no_value ? kernel[v].type : i64, reported[k]),
                  offsetof(Frame, values) + k * sizeof(ir::Bits));
    }
  };
  if (const ir::Inst& test = kernel[check.args[0]];
      group.plan.width == 1 && test.op == Op::bit_or && kernel[test.args[0]].op == Op::bit_and) {
    // The test is `(a && b) || c`, as for a range whose ends are in bounds or that is empty. In scalar code,
    // two branches cost less than three flags.
    Block slow_path = out.new_block();
    Block passed = out.new_block();
    for (const Value end : std::span(kernel[test.args[0]].args).first(2))
      out.jump_unless(values[end].scalar, slow_path, Odds::likely);
    out.jump(passed);
    out.enter(slow_path);
    out.finish_if(out.invert(values[test.args[1]].scalar), Status::failed,
                  [&] { group.each_lane(with_reported({}), report); });
    out.continue_in(passed);
    return;
  }
  Node may_fail = out.invert(condition.surely_holds());
  // If the quick test is exact, no loop over the lanes is needed. LLVM takes quadratic time over many loops.
  if (condition.is_exact()) {
    out.finish_if(may_fail, Status::failed,
                  [&] { group.lowest_lane(condition.failing_lanes(), with_reported({}), report); });
    return;
  }
  out.when(may_fail, Odds::unlikely, [&] {
    group.each_lane(with_reported(condition.inputs()), [&](Node lane, const Nodes& scalars) {
      out.finish_if(out.invert(condition.holds_in_lane(scalars)), Status::failed,
                    [&] { report(lane, scalars); });
    });
  });
}

void require_capacity(Group& group, const Pack& count) {
  Writer& out = group.out;
  Node capacity = read_frame(out, out.value_type(i64), offsetof(Frame, capacity));
  const auto require = [&](Node needed) {
    out.finish_if(out.compare(LLVMIntSGT, needed, capacity), Status::outgrown,
                  [&] { write_frame(out, needed, offsetof(Frame, needed)); });
  };
  if (count.uniform()) {
    require(count.scalar);
    return;
  }
  Node fits = group.holds_throughout([&](unsigned p) {
    return out.compare(LLVMIntSLE, group.vector(count, p), out.splat(capacity, group.plan.width));
  });
  out.when(out.invert(fits), Odds::unlikely,
           [&] { group.each_lane({count}, [&](Node, const Nodes& x) { require(x[0]); }); });
}

void poll_cancellation(Writer& out) {
  Node now =
      out.load(out.value_type(u32), read_frame(out, out.pointer_type(), offsetof(Frame, cancellations)));
  LLVMSetOrdering(now, LLVMAtomicOrderingMonotonic);
  Node start = read_frame(out, out.value_type(u32), offsetof(Frame, cancellations_at_start));
  out.finish_if(out.compare(LLVMIntNE, now, start), Status::cancelled);
}

}  // namespace weft::cpu

#include "backends/cpu/codegen/emit.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/indices.h"
#include "backends/cpu/codegen/access.h"
#include "backends/cpu/codegen/checks.h"
#include "backends/cpu/codegen/gather.h"
#include "backends/cpu/codegen/interior.h"
#include "backends/cpu/codegen/narrow.h"
#include "backends/cpu/codegen/operations.h"
#include "backends/cpu/codegen/regions.h"
#include "backends/cpu/codegen/shuffled_access.h"
#include "ir/structure.h"
#include "support/error.h"

namespace weft::cpu {
namespace {

using ir::no_value;
using ir::Op;
using ir::Value;

/// The arithmetic that serves only to report failed checks.
std::vector<bool> find_reported_only(const ir::Kernel& kernel) {
  std::vector<bool> only(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) only[v] = is_scalar_op(kernel[v].op);
  for (Value v = kernel.size(); v-- > 0;) {
    const ir::Inst& inst = kernel[v];
    if (only[v]) continue;
    for (const Value arg : std::span(inst.args).first(inst.op == Op::check ? 1 : inst.arity()))
      only[arg] = false;
  }
  return only;
}

/// For each var, the point after which nothing can use it: its last use, or the end of the region around
/// that.
std::vector<Value> find_lifetimes(const ir::Kernel& kernel, const std::vector<Value>& parents) {
  std::vector<Value> ends(kernel.size());
  for (Value v = 0; v < kernel.size(); ++v) {
    if (kernel[v].op == Op::var) ends[v] = v;
    if (kernel[v].op != Op::read && kernel[v].op != Op::write) continue;
    const Value var = kernel[v].args[0];
    Value statement = v;
    while (parents[statement] != parents[var]) statement = parents[statement];
    ends[var] = end_of(kernel, statement) - 1;
  }
  return ends;
}

class Emitter {
 public:
  Emitter(Writer& out, const ir::Kernel& kernel, const Plan& plan, const Target& target)
      : out_(out),
        kernel_(kernel),
        plan_(plan),
        group_(out, plan, target),
        regions_(group_, kernel),
        values_(kernel.size()),
        reported_only_(find_reported_only(kernel)),
        position_(std::max<std::size_t>(kernel.domain.size(), 1)) {}

  void run() {
    read_arguments();
    place_locals();
    if (plan_.border) {
      border_ = std::make_unique<Emitter>(out_, plan_.border->kernel, plan_.border->plan, group_.target);
      border_->read_arguments();
      border_->place_locals();
    }
    if (plan_.strips) {
      run_strips(*plan_.strips);
    } else {
      each_group([&] { emit_group(); });
    }
    out_.finish(Status::done);
  }

 private:
  [[nodiscard]] const analysis::Stride& stride(Value v) const { return plan_.lanes.strides[v]; }

  /// Starts the group at a place in the row, and returns the place of the next.
  Node enter_group(Node first) {
    Node size = out_.integer(plan_.used_lanes());
    position_[plan_.lane_axis] =
        plan_.period == 1 ? first : out_.binary(LLVMUDiv, first, out_.integer(plan_.period));
    group_.count =
        plan_.group_size() == 1 ? size : out_.intrinsic("umin", {out_.sub(out_.parameter(2), first), size});
    return out_.add(first, size);
  }

  /// Runs a group of the interior, or else a smaller one of the border.
  Node interior_or_border(Node first, Node next) {
    params_.insert(params_.end(), {first, out_.add(first, out_.sub(group_.count, out_.integer(1)))});
    const auto interior = [&] {
      emit_group();
      return Nodes{next};
    };
    const auto border = [&] {
      border_->position_ = position_;
      Node after = border_->enter_group(first);
      border_->emit_group();
      return Nodes{after};
    };
    return out_.choose(emit_interior_test(out_, plan_.border->test, params_, position_), Odds::likely,
                       interior, border)[0];
  }

  void each_group(const std::function<void()>& body) {
    const auto below = [&](Node limit) {
      return [this, limit](Node x) { return out_.compare(LLVMIntSLT, x, limit); };
    };
    const auto run_group = [&](Node first) {
      Node next = enter_group(first);
      if (border_) return interior_or_border(first, next);
      body();
      return next;
    };
    const auto run_row = [&](Node row) {
      decode_row(row);
      out_.repeat(out_.parameter(1), run_group, below(out_.parameter(2)));
      return out_.add(row, out_.integer(1));
    };
    out_.repeat(out_.parameter(3), run_row, below(out_.parameter(4)));
  }

  void emit_group() {
    // LLVM takes quadratic time over a block, so a long one is cut by a branch that it cannot remove.
    constexpr Value longest_block = 256;
    for (Value v = 0, block = 0; v < kernel_.size(); ++v) {
      if (family_of(kernel_[v].op) == ir::Family::control) block = v;
      if (plan_.is_long && v - block > longest_block) {
        poll_cancellation(out_);
        block = v;
      }
      if (!reported_only_[v]) emit(v);
    }
  }

  void run_strips(const Strips& strips) {
    Node next_kept = out_.slot(out_.pointer_type());
    Node unfinished = out_.slot(out_.value_type(boolean));
    const auto any_unfinished = [&](Node /*number*/) {
      return out_.load(out_.value_type(boolean), unfinished);
    };
    const auto strip = [&](Node number) {
      params_.push_back(number);
      params_.push_back(read_frame(out_, out_.value_type(i64), offsetof(Frame, strip_shift)));
      out_.store(read_frame(out_, out_.pointer_type(), offsetof(Frame, kept)), next_kept);
      out_.store(out_.constant(boolean, 0), unfinished);
      each_group([&] {
        Node kept = out_.load(out_.pointer_type(), next_kept);
        out_.store(out_.byte_address(kept, plan_.kept_bytes), next_kept);
        for (const auto& [v, placement] : plan_.locals) {
          if (placement.kept_offset) locals_[v].base = out_.byte_address(kept, *placement.kept_offset);
        }
        emit_group();
        out_.store(out_.either(any_unfinished(number), values_[strips.unfinished].scalar), unfinished);
      });
      return out_.add(number, out_.integer(1));
    };
    out_.repeat(out_.integer(0), strip, any_unfinished);
  }

  /// Entry `number` of an array of 64-bit items that the frame points to.
  Node argument(std::size_t member, std::size_t number, Type type) {
    return out_.load(type, out_.byte_address(read_frame(out_, out_.pointer_type(), member), 8 * number));
  }

  void read_arguments() {
    std::size_t passed = plan_.strips ? plan_.strips->first_param : kernel_.params.size();
    if (plan_.border) passed = plan_.border->kernel.params.size();
    for (const ir::Param& param : std::span(kernel_.params).first(passed)) {
      Node bits = argument(offsetof(Frame, scalars), params_.size(), out_.value_type(u64));
      Type type = out_.value_type(param.type);
      params_.push_back(
          out_.convert(LLVMBitCast, out_.resize(bits, out_.integer_type(element_bits(type)), false), type));
    }
    for (const ir::BufferParam& buffer : kernel_.buffers) {
      buffers_.push_back({.type = buffer.type,
                          .base = argument(offsetof(Frame, buffers), buffers_.size(), out_.pointer_type()),
                          .constant = !buffer.written,
                          .padded = buffer.padded});
      if (plan_.streams[buffers_.size() - 1]) {
        buffers_.back().cached_address_bits =
            read_frame(out_, out_.value_type(u64), offsetof(Frame, cached_address_bits));
        if (plan_.rows_share_data && plan_.lane_axis == 0) buffers_.back().prefetch_distance = rows_ahead();
      }
    }
  }

  /// A narrow tile writes a short piece of each row, and the processor does not foresee the next.
  Node rows_ahead() {
    const std::int64_t rows = 2 * std::int64_t{plan_.jammed_axis == 1 ? plan_.jammed_rows : 1};
    return out_.mul(argument(offsetof(Frame, domain), 0, out_.value_type(i64)), out_.integer(rows));
  }

  void place_locals() {
    for (const auto& [v, placement] : plan_.locals) {
      Storage& local = locals_[v] = {.type = kernel_[v].type};
      if (placement.stack_values > 0) {
        const unsigned lanes = stride(v).uniform() ? 1 : plan_.group_size();
        local.base = out_.slot(out_.memory_type(local.type), placement.stack_values * lanes);
      } else if (placement.in_scratch()) {
        Node capacity = read_frame(out_, out_.value_type(i64), offsetof(Frame, capacity));
        local.base =
            out_.address(out_.value_type(u8), read_frame(out_, out_.pointer_type(), offsetof(Frame, scratch)),
                         out_.mul(capacity, out_.integer(placement.scratch_offset)));
      }
    }
  }

  void decode_row(Node row) {
    std::vector<std::size_t> axes;
    for (std::size_t axis = plan_.period > 1 ? plan_.lane_axis : 0; axis < kernel_.domain.size(); ++axis) {
      if (axis != plan_.lane_axis) axes.push_back(axis);
    }
    for (const std::size_t axis : axes) {
      position_[axis] = row;
      if (axis == axes.back()) break;
      const std::int64_t known = kernel_.known(kernel_.domain[axis]).value_or(0);
      Node extent =
          known > 0 ? out_.integer(known) : argument(offsetof(Frame, domain), axis, out_.value_type(i64));
      if (known <= 0 && axis == plan_.jammed_axis) {
        const std::int64_t jammed = plan_.jammed_rows;
        extent = out_.binary(LLVMUDiv, out_.add(extent, out_.integer(jammed - 1)), out_.integer(jammed));
      }
      position_[axis] = out_.binary(LLVMURem, row, extent);
      row = out_.binary(LLVMUDiv, row, extent);
    }
  }

  void emit(Value v) {
    const ir::Inst& inst = kernel_[v];
    const auto [a, b, c, unused] = inst.args;
    Pack& result = values_[v];
    result.type = inst.type;
    if (const auto periodic = plan_.periodic.find(v); periodic != plan_.periodic.end()) {
      result = repeat_across_lanes(group_, inst.type, periodic->second);
      return;
    }
    switch (inst.op) {
      case Op::constant: result.scalar = out_.constant(inst.type, inst.imm); break;
      case Op::param: result.scalar = params_[inst.imm]; break;
      case Op::index:
        result = stride(v).varying() ? folded_position(group_, position_[inst.imm])
                                     : Pack{.type = i64, .scalar = position_[inst.imm]};
        if (stride(v).affine()) result.stride = out_.integer(1);
        break;
      case Op::load:
        if (gathers_.contains(v)) emit_gather(group_, buffers_[inst.imm], gathers_.at(v), values_);
        // A gather also gives the values of the later loads in its run.
        if (!result.vectors.empty()) break;
        if (load_shuffled(v)) break;
        result = load_buffer(group_, buffers_[inst.imm], values_[a], stride(a));
        if (plan_.prefetched.contains(v)) prefetch_ahead(group_, buffers_[inst.imm], values_[a]);
        break;
      case Op::store: store(v); break;
      case Op::atomic: update_buffer(group_, buffers_[inst.imm], inst.combine, values_[a], values_[b]); break;
      case Op::var:
        declare(v);
        write(v, values_[a], false);
        break;
      case Op::read: result = read(a); break;
      case Op::write: write(a, values_[b], plan_.lanes.divergent[v]); break;
      case Op::local: break;
      case Op::reserve:
        if (plan_.locals.at(a).in_scratch()) require_capacity(group_, values_[b]);
        break;
      case Op::load_local: result = load_local(group_, locals_[a], stride(a).uniform(), values_[b]); break;
      case Op::store_local:
        store_local(group_, locals_[a], stride(a).uniform(), values_[b], values_[c],
                    plan_.lanes.divergent[v]);
        break;
      case Op::if_: regions_.begin_if(v, values_[a]); break;
      case Op::else_: regions_.begin_else(v, values_[kernel_[a].args[0]]); break;
      case Op::for_: result.scalar = regions_.begin_for(v, values_[a]); break;
      case Op::loop:
      case Op::block: regions_.begin(v); break;
      case Op::exit: regions_.exit(v, values_[b]); break;
      case Op::end: regions_.end(); break;
      case Op::check: emit_check(group_, kernel_, values_, inst, [&] { compute_report(inst); }); break;
      default: {
        ensure(is_scalar_op(inst.op), "the cpu back end was given a kernel that is not prepared");
        std::vector<Pack> operands;
        for (const Value arg : inst.args) {
          if (arg != no_value) operands.push_back(values_[arg]);
        }
        const std::optional<Pack> narrow = apply_narrow(group_, kernel_, indices_, v, operands);
        result = narrow ? *narrow : apply(group_, inst, stride(v), operands);
        for (unsigned p = 0; p < plan_.fused_vectors[v]; ++p) result.vectors[p] = fused_difference(p, a, b);
      }
    }
  }

  PatternedIndex patterned(Value index) {
    return {values_[index], plan_.patterns.at(index), [this, index](unsigned lane) {
              return value_in_lane(group_, kernel_, position_[plan_.lane_axis], values_, index, lane);
            }};
  }

  void store_together(const Record& record) {
    const ir::Inst& first = kernel_[record.stores.front()];
    std::vector<Pack> fields;
    fields.reserve(record.stores.size());
    for (const Value store : record.stores) fields.push_back(values_[kernel_[store].args[1]]);
    store_record(group_, buffers_[first.imm], values_[first.args[0]],
                 value_in_lane(group_, kernel_, position_[plan_.lane_axis], values_, first.args[0], 0),
                 fields, record.is_packed);
  }

  /// Returns whether the load follows a pattern or is part of a bundle.
  bool load_shuffled(Value v) {
    const ir::Inst& inst = kernel_[v];
    const Storage& buffer = buffers_[inst.imm];
    if (plan_.pattern_of(inst) != nullptr) {
      values_[v] = load_pattern(group_, buffer, patterned(inst.args[0]));
      return true;
    }
    const auto found = plan_.bundles.find(v);
    if (found == plan_.bundles.end()) return false;
    const auto [leader, column] = found->second;
    if (v == leader)
      transposed_[v] = load_transposed(group_, buffer, values_[inst.args[0]], -std::int64_t{column});
    values_[v] = transposed_[leader][column];
    return true;
  }

  void compute_report(const ir::Inst& check) {
    std::set<Value> needed;
    for (std::vector pending(check.args.begin() + 1, check.args.end()); !pending.empty();) {
      const Value v = pending.back();
      pending.pop_back();
      if (v == no_value || !reported_only_[v] || !needed.insert(v).second) continue;
      pending.insert(pending.end(), kernel_[v].args.begin(), kernel_[v].args.end());
    }
    for (const Value v : needed) emit(v);
  }

  /// b * -1 + a has the bits of a - b. The fence keeps LLVM from seeing that.
  Node fused_difference(unsigned vector, Value a, Value b) {
    Node subtrahend = group_.vector(values_[b], vector);
    Node minus_one = out_.intrinsic("arithmetic.fence", {out_.float_like(subtrahend, -1)});
    return out_.intrinsic("fma", {subtrahend, minus_one, group_.vector(values_[a], vector)});
  }

  /// A variable's Pack holds the slots of its members.
  void declare(Value var) {
    for (; !live_vars_.empty() && live_vars_.begin()->first < var; live_vars_.erase(live_vars_.begin())) {
      const Pack& dead = values_[live_vars_.begin()->second];
      for (Node slot : dead.varying() ? dead.vectors : Nodes{dead.scalar, dead.stride}) {
        if (slot != nullptr) out_.release(slot);
      }
    }
    live_vars_.emplace(lifetimes_[var], var);
    Pack& slots = values_[var];
    if (stride(var).varying()) {
      slots.vectors = group_.each_vector([&](unsigned) { return out_.slot(group_.vector_type(slots.type)); });
      return;
    }
    slots.scalar = out_.slot(out_.value_type(slots.type));
    if (stride(var).affine()) slots.stride = out_.slot(out_.value_type(i64));
  }

  Pack read(Value var) {
    const Pack& slots = values_[var];
    Pack value{.type = slots.type};
    if (slots.varying()) value.vectors = group_.load_vectors(group_.vector_type(slots.type), slots.vectors);
    if (slots.scalar != nullptr) value.scalar = out_.load(out_.value_type(slots.type), slots.scalar);
    if (slots.stride != nullptr) value.stride = out_.load(out_.value_type(i64), slots.stride);
    return value;
  }

  void write(Value var, const Pack& value, bool blend) {
    const Pack& slots = values_[var];
    if (slots.varying()) {
      group_.store_vectors(
          blend ? group_.blend(group_.vectors(value), read(var).vectors) : group_.vectors(value),
          slots.vectors);
    }
    if (slots.scalar != nullptr) out_.store(value.scalar, slots.scalar);
    if (slots.stride != nullptr) out_.store(group_.stride_of(value), slots.stride);
  }

  /// The two parts of a complex number are stored together, when the second is ready.
  void store(Value v) {
    const ir::Inst& inst = kernel_[v];
    const Storage& buffer = buffers_[inst.imm];
    if (const auto record = plan_.records.find(v); record != plan_.records.end()) {
      if (v == record->second.last) store_together(record->second);
    } else if (plan_.pattern_of(inst) != nullptr) {
      store_pattern(group_, buffer, patterned(inst.args[0]), values_[inst.args[1]]);
    } else if (waiting_store_ != no_value) {
      const ir::Inst& first = kernel_[std::exchange(waiting_store_, no_value)];
      store_pairs(group_, buffer, values_[first.args[0]], values_[first.args[1]], values_[inst.args[1]]);
    } else if (stride(inst.args[0]).step == 2 && next_store_follows(v)) {
      waiting_store_ = v;
    } else {
      store_buffer(group_, buffer, values_[inst.args[0]], stride(inst.args[0]), values_[inst.args[1]]);
    }
  }

  /// Whether the next effect is a store just after this one's place.
  [[nodiscard]] bool next_store_follows(Value v) const {
    const ir::Inst& store = kernel_[v];
    const auto next =
        std::find_if(kernel_.insts.begin() + v + 1, kernel_.insts.end(), [&](const ir::Inst& inst) {
          return !is_pure(inst.op) && inst.op != Op::read && (inst.op != Op::load || inst.imm == store.imm);
        });
    if (next == kernel_.insts.end() || next->op != Op::store || next->imm != store.imm) return false;
    return indices_.difference(next->args[0], store.args[0]) == 1;
  }

  Writer& out_;
  const ir::Kernel& kernel_;
  const Plan& plan_;
  analysis::Indices indices_{kernel_};
  std::map<Value, Gather> gathers_ = find_gathers(kernel_, indices_, plan_);
  Group group_;
  Regions regions_;
  std::vector<Pack> values_;
  std::vector<bool> reported_only_;
  std::vector<Value> lifetimes_ = find_lifetimes(kernel_, plan_.lanes.parent);
  /// The vars that have slots, by the ends of their lifetimes.
  std::multimap<Value, Value> live_vars_;
  /// Of lane 0, along each axis.
  Nodes position_;
  Nodes params_;
  std::vector<Storage> buffers_;
  std::map<Value, Storage> locals_;
  Value waiting_store_ = no_value;
  /// The columns of each bundle, by its leader.
  std::map<Value, std::vector<Pack>> transposed_;
  std::unique_ptr<Emitter> border_;
};

}  // namespace

void emit_kernel(Writer& out, const ir::Kernel& kernel, const Plan& plan, const Target& target) {
  // Without these, LLVM splits 512-bit vectors, and a large frame could step over the stack's guard page.
  out.set_attribute("prefer-vector-width", std::to_string(target.vector_bits));
  out.set_attribute("probe-stack", "inline-asm");
  if (plan.keeps_order) out.set_attribute(keeps_order_attribute, "");
  if (plan.is_long) out.set_attribute(long_attribute, "");
  if (plan.vectorizes_loops) out.set_attribute(vectorize_attribute, "");
  Emitter(out, kernel, plan, target).run();
}

}  // namespace weft::cpu

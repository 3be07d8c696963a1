#include "backends/reference/interpreter.h"

#include <algorithm>
#include <cmath>

#include "ir/sum_order.h"
#include "ir/whole.h"
#include "platform/host_memory.h"
#include "support/error.h"

namespace weft::reference {
namespace {

using ir::Bits;
using ir::Inst;
using ir::Op;
using ir::Value;
using runtime::Outcome;

Bits combine(Op op, DType type, Bits a, Bits b) { return ir::evaluate(op, type, type, std::array{a, b}); }

class Interpreter {
 public:
  Interpreter(const ir::Kernel& kernel, const runtime::Arguments& arguments)
      : kernel_(kernel),
        arguments_(arguments),
        values_(kernel.size()),
        arrays_(kernel.size()),
        position_(arguments.domain.size()) {
    steps_.reserve(kernel.size());
    for (const Inst& inst : kernel.insts) {
      Step& step = steps_.emplace_back();
      if (!is_scalar_op(inst.op)) continue;
      step.meaning = scalar_op(inst.op).meaning;
      step.operand = kernel[inst.args.at(inst.arity() - 1)].type;
      for (int k = 0; k < inst.arity(); ++k) step.args.at(k) = inst.args.at(k);
    }
  }

  Outcome run() {
    do {
      for (Value at = cancelled() ? stop : 0; at < kernel_.size();) {
        const Step& step = steps_[at];
        if (step.meaning == nullptr) {
          at = execute(at);
          continue;
        }
        const std::array x{values_[step.args[0]], values_[step.args[1]], values_[step.args[2]]};
        values_[at] = step.meaning(step.operand, kernel_[at].type, x.data());
        ++at;
      }
    } while (outcome_.status == Outcome::Status::done && next_element());
    return outcome_;
  }

 private:
  /// A scalar operation, decoded.
  struct Step {
    decltype(ir::ScalarOp::meaning) meaning = nullptr;
    DType operand = boolean;
    std::array<Value, 3> args{};
  };
  static constexpr Value stop = ir::no_value;

  bool next_element() {
    ++element_;
    for (std::size_t axis = 0; axis < position_.size(); ++axis) {
      if (++position_[axis] < arguments_.domain[axis]) return true;
      position_[axis] = 0;
    }
    return false;
  }

  bool cancelled() {
    if (!arguments_.cancellation.requested()) return false;
    outcome_.status = Outcome::Status::cancelled;
    return true;
  }

  [[nodiscard]] std::int64_t integer(Value value) const {
    return ir::from_bits<std::int64_t>(values_[value]);
  }

  [[nodiscard]] std::int64_t within(Value at, std::int64_t index, std::size_t extent) const {
    if (static_cast<std::size_t>(index) < extent) return index;
    fail(
        Code::internal,
        "internal error in Weft: at element {}, instruction %{} reaches index {} of {}; please report it\n{}",
        element_, at, index, extent, to_string(kernel_));
  }

  void access(Value at, const Inst& inst) {
    void* data = arguments_.buffers[inst.imm];
    const std::int64_t index =
        within(at, integer(inst.args[0]), arguments_.bytes[inst.imm] / size_of(inst.type));
    if (inst.op == Op::load) {
      values_[at] = ir::read_bits(data, index, inst.type);
      return;
    }
    Bits value = values_[inst.args[1]];
    if (inst.op == Op::atomic)
      value = combine(inst.combine, inst.type, ir::read_bits(data, index, inst.type), value);
    ir::write_bits(data, index, inst.type, value);
  }

  Bits& slot(Value at, const Inst& inst) {
    std::vector<Bits>& local = arrays_[inst.args[0]];
    return local[within(at, integer(inst.args[1]), local.size())];
  }

  void reserve(const Inst& inst) {
    std::vector<Bits>& local = arrays_[inst.args[0]];
    const std::int64_t count = integer(inst.args[1]);
    if (count <= std::ssize(local)) return;
    // A vector that must move doubles its room.
    const bool moves = static_cast<std::size_t>(count) > local.capacity();
    if (moves && (count > 2 * ir::max_elements || !platform::host_has_room(2 * count * sizeof(Bits)))) {
      fail(Code::out_of_memory, "out of memory on reference: element {} needs a local array of {} values",
           element_, count);
    }
    // Not zero, so that a read of what was never written is likely to be noticed.
    local.resize(count, ir::convert(85, u8, inst.type));
  }

  void snapshot(Value at, const Inst& inst) {
    const std::vector<Bits>& local = arrays_[inst.args[0]];
    const std::int64_t count = within(at, std::max<std::int64_t>(integer(inst.args[1]), 0), local.size() + 1);
    arrays_[at].assign(local.begin(), local.begin() + count);
  }

  /// Adds a term to its partial result. See ir/sum_order.h.
  void fold(const Inst& yield) {
    const Value reduce = yield.args[0];
    const Op op = kernel_[reduce].combine;
    const std::int64_t k = integer(reduce);
    const bool sequential = integer(kernel_[reduce].args[0]) <= ir::sequential_terms;
    const std::int64_t in_blocks = k / ir::block_terms * ir::block_partials + k % ir::block_partials;
    const std::int64_t p = ir::is_pairwise(kernel_, reduce) ? k : sequential ? 0 : in_blocks;
    std::vector<Bits>& partials = arrays_[reduce];
    if (p == std::ssize(partials)) partials.push_back(identity_of(op, yield.type));
    partials[p] = combine(op, yield.type, partials[p], values_[yield.args[1]]);
    // Until the reduce ends, its result is that of a plain loop.
    Bits& in_order = values_[kernel_.closer(reduce)];
    in_order = sequential || k == 0 ? partials[0] : combine(op, yield.type, in_order, values_[yield.args[1]]);
  }

  /// Combines a reduce's partial results, and returns the instruction after it.
  Value combine_partials(Value reduce) {
    const Value yield = kernel_.closer(reduce);
    const Op op = kernel_[reduce].combine;
    const DType type = kernel_[yield].type;
    std::vector<Bits>& partials = arrays_[reduce];
    for (std::size_t count = partials.size(); count > 1; count = (count + 1) / 2) {
      for (std::size_t k = 0; k < count; k += 2) {
        partials[k / 2] = k + 1 < count ? combine(op, type, partials[k], partials[k + 1]) : partials[k];
      }
    }
    const Bits combined = partials.empty() ? identity_of(op, type) : partials[0];
    if (!ir::is_redone_in_order(kernel_, reduce) ||
        std::isfinite(ir::from_bits<double>(ir::convert(combined, type, f64)))) {
      values_[yield] = combined;
    }
    partials.clear();
    return yield + 1;
  }

  /// Starts the step that the counter of a for_ or reduce names, if there is one.
  Value iterate(Value opener) {
    if (integer(opener) < integer(kernel_[opener].args[0])) return cancelled() ? stop : opener + 1;
    return kernel_[opener].op == Op::reduce ? combine_partials(opener) : kernel_.closer(opener) + 1;
  }

  Value close(Value at, Value opener) {
    if (kernel_[opener].op == Op::loop) return cancelled() ? stop : opener + 1;
    if (kernel_[opener].op != Op::for_ && kernel_[opener].op != Op::reduce) return at + 1;
    ++values_[opener];
    return iterate(opener);
  }

  void report(const Inst& check) {
    outcome_ = {.status = Outcome::Status::failed,
                .element = element_,
                .check = static_cast<std::uint32_t>(check.imm)};
    for (int k = 1; k < check.arity(); ++k) outcome_.values.at(k - 1) = values_[check.args.at(k)];
  }

  /// Runs anything but a scalar operation, and returns the next instruction.
  Value execute(Value at) {
    const Inst& inst = kernel_[at];
    switch (inst.op) {
      case Op::constant: values_[at] = inst.imm; break;
      case Op::param: values_[at] = arguments_.scalars[inst.imm]; break;
      case Op::index: values_[at] = ir::to_bits(position_[inst.imm]); break;
      case Op::load:
      case Op::store:
      case Op::atomic: access(at, inst); break;
      case Op::var:
      case Op::read: values_[at] = values_[inst.args[0]]; break;
      case Op::write: values_[inst.args[0]] = values_[inst.args[1]]; break;
      case Op::local: arrays_[at].clear(); break;
      case Op::reserve: reserve(inst); break;
      case Op::snapshot: snapshot(at, inst); break;
      case Op::load_local: values_[at] = slot(at, inst); break;
      case Op::store_local: slot(at, inst) = values_[inst.args[2]]; break;
      case Op::if_: return (values_[inst.args[0]] != 0 ? at : kernel_.closer(at)) + 1;
      case Op::else_: return kernel_.closer(at) + 1;
      case Op::for_:
      case Op::reduce: values_[at] = 0; return iterate(at);
      case Op::exit: return (values_[inst.args[1]] != 0 ? kernel_.closer(inst.args[0]) : at) + 1;
      case Op::yield: fold(inst); [[fallthrough]];
      case Op::end: return close(at, inst.args[0]);
      case Op::check:
        if (values_[inst.args[0]] != 0) break;
        report(inst);
        return stop;
      default: break;
    }
    return at + 1;
  }

  const ir::Kernel& kernel_;
  const runtime::Arguments& arguments_;
  std::vector<Step> steps_;
  std::vector<Bits> values_;
  /// The contents of each local, and the partial results of each reduce.
  std::vector<std::vector<Bits>> arrays_;
  std::vector<std::int64_t> position_;
  std::int64_t element_ = 0;
  Outcome outcome_;
};

}  // namespace

Outcome interpret(const ir::Kernel& kernel, const runtime::Arguments& arguments) {
  for (std::size_t k = 0; k < kernel.params.size(); ++k) {
    ensure(within_bounds(kernel.params[k], arguments.scalars[k]), "a scalar breaks its param's bounds");
  }
  return Interpreter(kernel, arguments).run();
}

}  // namespace weft::reference

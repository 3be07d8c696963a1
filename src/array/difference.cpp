#include "array/difference.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// A sum of multiples of values, in wrapping arithmetic.
class LinearForm {
 public:
  LinearForm(const Lowering& trace, bool through_casts) : trace_(&trace), through_casts_(through_casts) {}

  void add(Value value, std::uint64_t factor) {
    const ir::Inst& inst = trace_->kernel[value];
    const auto [a, b, c, d] = inst.args;
    if (const auto number = known(value)) {
      constant_ += factor * *number;
    } else if (--budget_ < 0) {
      add_term(value, factor);
    } else if (inst.op == Op::add || inst.op == Op::sub) {
      add(a, factor);
      add(b, inst.op == Op::add ? factor : -factor);
    } else if (inst.op == Op::neg) {
      add(a, -factor);
    } else if (const auto scale = inst.op == Op::mul ? (known(a) ? known(a) : known(b)) : std::nullopt) {
      add(known(a) ? b : a, factor * *scale);
    } else if (through_casts_ && widens(inst)) {
      add(a, factor);
    } else {
      add_term(value, factor);
    }
  }

  [[nodiscard]] std::optional<std::int64_t> as_constant() const {
    if (std::ranges::any_of(terms_, [](const auto& term) { return term.second != 0; })) return std::nullopt;
    return static_cast<std::int64_t>(constant_);
  }

 private:
  [[nodiscard]] std::optional<ir::Bits> known(Value value) const {
    const ir::Inst& inst = trace_->kernel[value];
    if (inst.op == Op::constant) return inst.imm;
    return inst.op == Op::param ? std::optional(trace_->argument(inst.imm)) : std::nullopt;
  }

  [[nodiscard]] bool widens(const ir::Inst& inst) const {
    if (inst.op != Op::cast && inst.op != Op::bitcast) return false;
    const DType from = trace_->type_of(inst.args[0]);
    return is_integer(from) && size_of(from) <= size_of(inst.type);
  }

  /// Whether two values are computed in the same way from the same things.
  bool equal(Value a, Value b) {
    if (a == b) return true;
    const ir::Inst& x = trace_->kernel[a];
    const ir::Inst& y = trace_->kernel[b];
    if (x.type != y.type || --budget_ < 0) return false;
    if (known(a) || known(b)) return known(a) == known(b);
    const bool pure = ir::is_scalar_op(x.op) || (x.op == Op::load && !trace_->kernel.buffers[x.imm].written);
    return pure && x.op == y.op && x.imm == y.imm &&
           std::ranges::equal(x.args, y.args, [this](Value p, Value q) { return equal(p, q); });
  }

  void add_term(Value value, std::uint64_t factor) {
    const auto found =
        std::ranges::find_if(terms_, [&](const auto& term) { return equal(term.first, value); });
    if (found != terms_.end()) {
      found->second += factor;
    } else {
      terms_.emplace_back(value, factor);
    }
  }

  const Lowering* trace_;
  bool through_casts_;
  /// Steps left: shared subexpressions could otherwise take exponential time.
  int budget_ = 500;
  std::uint64_t constant_ = 0;
  std::vector<std::pair<Value, std::uint64_t>> terms_;
};

}  // namespace

std::optional<std::int64_t> known_difference(const Lowering& trace, Value a, Value b, bool through_casts) {
  LinearForm form(trace, through_casts);
  form.add(a, 1);
  form.add(b, ~std::uint64_t{0});
  return form.as_constant();
}

}  // namespace weft::detail

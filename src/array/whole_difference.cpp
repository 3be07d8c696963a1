#include "array/whole_difference.h"

#include <algorithm>
#include <cmath>

#include "array/trace.h"

namespace weft::detail {
namespace {

using ir::Op;

/// A number plus multiples of values that the host does not know.
class Combination {
 public:
  explicit Combination(const Trace& trace) : trace_(trace) {}

  void add(ir::Value value, double factor) {
    const ir::Inst& inst = trace_.kernel[value];
    const bool exact_type = inst.type == f64 || inst.type == i64;
    if (const auto known = number(value); known && *known == std::floor(*known)) {
      offset_ += factor * *known;
    } else if (--budget_ < 0 || !exact_type) {
      add_term(value, factor);
    } else if (inst.op == Op::add || inst.op == Op::sub) {
      add(inst.args[0], factor);
      add(inst.args[1], inst.op == Op::add ? factor : -factor);
    } else if (inst.op == Op::neg) {
      add(inst.args[0], -factor);
    } else if (inst.op == Op::cast && trace_.type_of(inst.args[0]) == i64) {
      add(inst.args[0], factor);
    } else if (inst.op != Op::mul || !(add_multiple(inst.args[0], inst.args[1], factor) ||
                                       add_multiple(inst.args[1], inst.args[0], factor))) {
      add_term(value, factor);
    }
  }

  [[nodiscard]] std::optional<Extent> result() const {
    const bool cancels = std::ranges::all_of(terms_, [](const Term& term) { return term.factor == 0; });
    if (!cancels || !(std::abs(offset_) < 0x1p48)) return {};
    const auto whole = static_cast<std::int64_t>(offset_);
    return fixed_ ? Extent::fixed(whole) : Extent(whole);
  }

 private:
  struct Term {
    ir::Value value;
    double factor;
  };

  std::optional<double> number(ir::Value value) {
    const ir::Inst& inst = trace_.kernel[value];
    if (inst.op != Op::constant && inst.op != Op::param) return {};
    fixed_ = fixed_ && inst.op == Op::constant;
    const ir::Bits bits = inst.op == Op::constant ? inst.imm : trace_.argument(inst.imm);
    return ir::from_bits<double>(ir::convert(bits, inst.type, f64));
  }

  bool add_multiple(ir::Value count, ir::Value value, double factor) {
    const auto known = number(count);
    if (!known || *known != std::floor(*known)) return false;
    add(value, factor * *known);
    return true;
  }

  void add_term(ir::Value value, double factor) {
    for (Term& term : terms_) {
      if (equal(term.value, value)) {
        term.factor += factor;
        return;
      }
    }
    terms_.push_back({value, factor});
  }

  /// The trace shares nothing, so x(k) written twice is two loads.
  bool equal(ir::Value a, ir::Value b) {
    if (a == b) return true;
    if (a == ir::no_value || b == ir::no_value || --budget_ < 0) return false;
    const ir::Inst& x = trace_.kernel[a];
    const ir::Inst& y = trace_.kernel[b];
    if (!is_expression(x.op) || x.op != y.op || x.type != y.type) return false;
    if (x.op == Op::param && x.imm != y.imm) return x.type == i64 && number(a) == number(b);
    return x.imm == y.imm &&
           std::ranges::equal(x.args, y.args, [&](ir::Value p, ir::Value q) { return equal(p, q); });
  }

  const Trace& trace_;
  std::vector<Term> terms_;
  double offset_ = 0;
  bool fixed_ = true;
  int budget_ = 256;
};

}  // namespace

std::optional<Extent> whole_difference(const Array& a, const Array& b) {
  const NodePtr x = a.node();
  const NodePtr y = b.node();
  if (x->form != Node::Form::value || y->form != Node::Form::value) return {};
  Combination difference(*Trace::current());
  difference.add(x->value.re, 1);
  difference.add(y->value.re, -1);
  return difference.result();
}

}  // namespace weft::detail

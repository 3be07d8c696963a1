#include "analysis/signs.h"

#include <cmath>
#include <limits>
#include <vector>

namespace weft::analysis {
namespace {

using ir::Op;

/// For a bool, `is_set` says that it is true, and `is_clear` that it is false. For a float, `is_clear` says
/// that `x < 0` is false, which -0 and NaN satisfy too.
struct Sign {
  bool is_clear = false;
  bool is_set = false;
  /// Of a float: it is clear, and not -0 either.
  bool is_positive = false;
  /// Of a float that the host knows. Otherwise NaN, which fails every comparison.
  double number = std::numeric_limits<double>::quiet_NaN();
};

Sign known(ir::Bits bits, DType type) {
  if (type == boolean) return {.is_clear = bits == 0, .is_set = bits != 0};
  if (!is_float(type)) return {};
  const auto number = ir::from_bits<double>(ir::convert(bits, type, f64));
  return {.is_clear = !(number < 0), .is_positive = !std::signbit(number), .number = number};
}

Sign of_bool(const ir::Kernel& kernel, const ir::Inst& inst, const Sign& a, const Sign& b) {
  switch (inst.op) {
    case Op::bit_not: return {.is_clear = a.is_set, .is_set = a.is_clear};
    case Op::bit_and: return {.is_clear = a.is_clear || b.is_clear, .is_set = a.is_set && b.is_set};
    case Op::bit_or: return {.is_clear = a.is_clear && b.is_clear, .is_set = a.is_set || b.is_set};
    case Op::lt: return {.is_clear = is_float(kernel[inst.args[0]].type) && a.is_clear && b.number <= 0};
    default: return {};
  }
}

bool is_not_negative(const ir::Kernel& kernel, const ir::Inst& inst, const Sign& a, const Sign& b) {
  switch (inst.op) {
    case Op::abs:
    case Op::sqrt:
    case Op::exp:
    case Op::hypot: return true;
    case Op::mul: return inst.args[0] == inst.args[1] || (a.is_clear && b.is_clear);
    case Op::add:
    case Op::min: return a.is_clear && b.is_clear;
    // Dividing by -0 gives a negative.
    case Op::div: return a.is_clear && b.is_positive;
    // It skips a NaN, so one side alone must be a number.
    case Op::max: return a.number >= 0 || b.number >= 0 || (a.is_clear && b.is_clear);
    case Op::cast: return is_float(kernel[inst.args[0]].type) && a.is_clear;
    case Op::yield: return kernel[inst.args[0]].combine == Op::add && b.is_clear;
    default: return false;
  }
}

bool is_positive(const ir::Kernel& kernel, const ir::Inst& inst, const Sign& a, const Sign& b) {
  switch (inst.op) {
    case Op::abs:
    case Op::exp: return true;
    case Op::sqrt: return a.is_positive;
    case Op::cast: return is_float(kernel[inst.args[0]].type) && a.is_positive;
    case Op::add:
    case Op::mul:
    case Op::div: return a.is_positive && b.is_positive;
    default: return false;
  }
}

}  // namespace

bool checks_hold_by_sign(const ir::Kernel& kernel, std::span<const ir::Bits> scalars,
                         const std::vector<bool>& positive) {
  std::vector<Sign> signs(kernel.size());
  for (ir::Value at = 0; at < kernel.size(); ++at) {
    const ir::Inst& inst = kernel[at];
    const Sign a = inst.args[0] != ir::no_value ? signs[inst.args[0]] : Sign{};
    const Sign b = inst.args[1] != ir::no_value ? signs[inst.args[1]] : Sign{};
    if (inst.op == Op::check && !a.is_set) return false;
    if (inst.op == Op::constant || inst.op == Op::param) {
      signs[at] = known(inst.op == Op::param ? scalars[inst.imm] : inst.imm, inst.type);
    } else if (inst.type == boolean) {
      signs[at] = of_bool(kernel, inst, a, b);
    } else if (is_float(inst.type)) {
      signs[at].is_positive = inst.op == Op::load ? positive[inst.imm] : is_positive(kernel, inst, a, b);
      signs[at].is_clear = signs[at].is_positive || is_not_negative(kernel, inst, a, b);
    }
  }
  return true;
}

}  // namespace weft::analysis

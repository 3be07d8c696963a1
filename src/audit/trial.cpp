#include "audit/trial.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "array/fusion.h"
#include "array/trace.h"
#include "ir/sum_order.h"
#include "ops/generate.h"
#include "ops/sizes.h"
#include "platform/fork.h"
#include "runtime/context.h"
#include "runtime/kernel_cache.h"
#include "support/lru_cache.h"
#include "support/thread_context.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::auditing {
namespace {

using namespace detail;
using ir::Op;
using Role = Experiment::Role;

constexpr std::size_t most_inputs = 16;

std::string_view noun_for(Op op) {
  switch (op) {
    case Op::add: return "addition";
    case Op::sub: return "subtraction";
    case Op::mul: return "multiplication";
    case Op::div: return "division";
    case Op::cast: return "conversion to single";
    default: return ir::name_of(op);
  }
}

/// The rewriting runs the passes, which would cost a short kernel more than all its launches.
std::shared_ptr<const Rewritten> find_rewritten(const ir::Kernel& kernel, Method method,
                                                const std::vector<bool>& exempt) {
  constexpr std::size_t most_kept = 256;
  static auto& kept = *new LruCache<runtime::Key, std::shared_ptr<const Rewritten>>(most_kept);
  std::string identity = runtime::to_hex(runtime::key_of(kernel)) + static_cast<char>(method);
  identity.append(exempt.begin(), exempt.end());
  for (const ir::Inst& inst : kernel.insts) {
    identity.append(std::bit_cast<std::array<char, sizeof inst.site>>(inst.site).data(), sizeof inst.site);
  }
  const runtime::Key key = runtime::key_of(identity);
  auto lock = platform::lock_state();
  if (const auto* found = kept.find(key)) return *found;
  lock.unlock();
  auto rewritten = std::make_shared<const Rewritten>(change_rounding(kernel, method, exempt));
  lock.lock();
  kept.insert(key, rewritten);
  return rewritten;
}

/// The factor on one operation's noise that models the error of a sum of `count` terms.
///
/// A sum from left to right is as wrong as if each term were off by about sqrt(count) / 2 ulps, if the
/// rounding errors have random signs, and by count / 2 if they agree. Noise in the inputs must allow for any
/// other program, so for the worst order it uses the latter.
Term spread_of(Role role, Method method, Order order, const Term& count) {
  constexpr double margin = 1.0 / 16;  // The margin that the noise of inputs has anyway is not needed twice.
  const Term usual = maximum(sqrt(count) * 0.5, 1);
  if (role == Role::result) return count.like(1);
  if (role == Role::operand) return method == Method::perturb_inputs ? maximum(usual * 0.25, 1) : usual;
  if (method == Method::perturb_inputs)
    return maximum((order == Order::worst ? count * 0.5 : sqrt(count)) * margin, 1);
  return role == Role::scattered ? maximum(count * 0.25, 1) : usual;
}

}  // namespace

double Disturbance::gain() const {
  if (method < Method::narrow) return gain_for(mirrored ? -ulps : ulps, seed);
  return decoy ? gain_for(256 * (mirrored ? -0.7 : 0.7), seed) : 1;
}

void Trial::note_array(std::size_t bytes) {
  if (profile.arrays.size() < most_inputs) profile.arrays.insert(bytes);
}

void Trial::note_inputs(const ir::Kernel& kernel, const runtime::Inputs& inputs) {
  for (const ir::Inst& inst : kernel.insts) {
    if (inst.type == f64 && inst.op == Op::load) note_array(inputs.buffers[inst.imm]->bytes());
    if (inst.type != f64 || (inst.op != Op::constant && inst.op != Op::param)) continue;
    const double x =
        std::abs(ir::from_bits<double>(inst.op == Op::param ? inputs.scalars[inst.imm] : inst.imm));
    const bool is_inexact = x > 1e-37 && x < 1e38 && static_cast<float>(x) != x;
    if (is_inexact && profile.constants.size() < most_inputs) profile.constants.insert(x);
  }
}

bool Trial::chooses(const SourceLocation& site, std::string_view operation) {
  Step step{site.file, site.line, std::string(operation)};
  if (disturbance_.only != nullptr) return disturbance_.only->contains(step);
  steps.insert(std::move(step));
  return true;
}

std::optional<runtime::Failure> Trial::launch(runtime::Context& device, const ir::Kernel& kernel,
                                              const runtime::Inputs& inputs,
                                              std::span<const SourceLocation> sites) {
  ++events;
  std::vector<bool> exempt;
  for (const SourceLocation& site : sites) exempt.push_back(site == outside);
  const auto is_rounding = [&](const ir::Inst& inst) {
    if (exempt[inst.site] || (method() >= Method::narrow && inst.type != f64)) return false;
    if (inst.op == Op::yield) return is_float(inst.type) && may_reassociate(kernel[inst.args[0]].combine);
    return is_scalar_op(inst.op) && rounds(inst.op, kernel[inst.args[0]].type, inst.type);
  };
  if (method() == Method::none) {
    note_inputs(kernel, inputs);
    profile.uses_single |= std::ranges::any_of(
        kernel.insts, [&](const ir::Inst& inst) { return inst.type == f32 && is_rounding(inst); });
  }
  if (method() == Method::none || std::ranges::none_of(kernel.insts, is_rounding)) {
    return runtime::launch(device, kernel, inputs);
  }

  const auto variant = device.kernels().find(kernel, runtime::key_of(kernel), inputs.scalars);
  const auto rewritten = find_rewritten(variant->assumptions.applied_to(kernel), method(), exempt);
  const Rewritten& changed = *rewritten;
  runtime::Inputs more = inputs;
  const double gain = disturbance_.gain();
  more.scalars.push_back(ir::to_bits(gain));
  more.scalars.push_back(ir::to_bits(static_cast<float>(gain)));
  more.scalars.push_back(ir::to_bits(disturbance_.only_constant));
  more.scalars.push_back(disturbance_.only_bytes ? 0 : ~ir::Bits{0});
  for (std::size_t k = 0; k < std::min<std::size_t>(inputs.buffers.size(), Rewritten::other_inputs); ++k) {
    if (inputs.buffers[k]->bytes() == disturbance_.only_bytes) more.scalars.back() |= ir::Bits{1} << k;
  }
  bool any_chosen = method() == Method::perturb_inputs || method() == Method::narrow_constants;
  for (std::size_t k = 0; k < changed.steps.size(); ++k) {
    if (k % 64 == 0) more.scalars.push_back(0);
    const auto [site, op] = changed.steps[k];
    if (!chooses(site != 0 ? sites[site] : Operation::current().site, noun_for(op))) continue;
    more.scalars.back() |= ir::Bits{1} << (k % 64);
    any_chosen = true;
  }
  return any_chosen ? runtime::launch(device, changed.kernel, more) : runtime::launch(device, kernel, inputs);
}

ir::Bits Trial::evaluate(Op op, DType operand, DType result, std::span<const ir::Bits> x) {
  const ir::Bits plain = ir::evaluate(op, operand, result, x);
  if (!rounds(op, operand, result) || Operation::current().site == outside) return plain;
  ++events;
  profile.uses_single |= result == f32;
  if (method() == Method::none || method() == Method::narrow_data || disturbance_.only_constant != 0)
    return plain;
  if (method() != Method::perturb && method() != Method::perturb_inputs && result != f64) return plain;

  // The same code as in kernels, with every value known.
  ir::Builder code;
  std::vector<Term> operands;
  for (const ir::Bits bits : x.first(ir::scalar_op(op).arity))
    operands.emplace_back(code, code.constant(operand, bits));
  const Term value(code, code.constant(result, plain));
  const Term gain = value.like(disturbance_.gain());
  const bool is_noise = method() == Method::perturb || method() == Method::perturb_inputs;
  const Rounding moved =
      is_noise ? perturbed(op, operands, value, gain, last_bits_for(gain)) : narrowed(value, gain);
  // Any product or quotient on the host may be a count.
  Term applies = op == Op::mul || op == Op::div ? moved.applies && !is_nearly_whole(value) : moved.applies;
  if (!is_noise) applies = applies && !is_whole(value);
  fold_exactly(code.kernel);
  if (code.kernel[applies.value()].imm == 0) return plain;
  if (method() != Method::perturb_inputs && !chooses(Operation::current().site, noun_for(op))) return plain;
  return code.kernel[moved.value.value()].imm;
}

Array Trial::disturb(Role role, const Array& a, const Array& count) {
  const char* const asked = Operation::current().name;
  if (role == Role::scattered) return disturb_as("addition", role, a, count);
  if (asked != nullptr && asked != std::string_view("audit")) return disturb_as(asked, role, a, count);
  return disturb_as(role == Role::factor ? "matrix product" : "library call", role, a, count);
}

// The host's own rounding cannot be changed. Noise in the values that it reads at least shows how well
// conditioned its computation is.
Array Trial::hand_over(const Array& a) {
  const NodePtr node = a.node();
  const bool is_computed = node->form != Node::Form::literal || node->literal.origin == Literal::Origin::data;
  const bool is_real = is_float(part_type(a.dtype()));
  // A single integer or truth value only steers the program, so reading it does not count as work on the
  // host.
  if (!is_computed || a.numel() < (is_real ? 1 : 2)) return a;
  ++profile.reads;
  const Untraced untraced;
  if (disturbance_.method == Method::none) {
    const ScopedValue suspended(thread_context.experiment, nullptr);
    profile.last_read = eval(a);
    profile.has_noiseless_inputs |=
        a.numel() > 1 && (!is_real || all_of(real(a) == floor(real(a))).item<bool>());
  }
  const Operation operation("audit", {});
  return disturb_as("work on the host", Role::result, a, constant(1, i64));
}

void Trial::note_unseen(std::string_view function, bool handed_over) {
  profile.unseen.emplace(function);
  profile.has_noiseless_inputs |= !handed_over;
}

Array Trial::disturb_as(std::string_view name, Role role, const Array& a, const Array& count) {
  ++events;
  const Method how = method();
  const DType part = part_type(a.dtype());
  const bool is_known = count.node()->form == Node::Form::literal;
  const auto terms = static_cast<std::int64_t>(count.node()->literal.re);
  const bool few = is_known && terms <= ir::sequential_terms;
  profile.scattered |= role == Role::scattered;
  profile.uses_single |= part == f32;
  if (is_float(part) && !few && (role == Role::summand || role == Role::factor)) {
    profile.long_single_sums |= part == f32;
    profile.longest_sum =
        std::max<std::int64_t>(profile.longest_sum, is_known ? terms : ir::sequential_terms + 1);
  }
  if (!is_float(part) || a.node()->form != Node::Form::array) return a;
  if (role == Role::operand || role == Role::factor) {
    const std::size_t bytes = static_cast<std::size_t>(a.numel()) * size_of(a.dtype());
    note_array(bytes);
    if (disturbance_.only_bytes.value_or(bytes) != bytes) return a;
  }
  if (how == Method::none) return a;
  // Weft's own additions are perturbed in its kernels, and it adds few terms from left to right anyway.
  if (role == Role::summand && (how != Method::perturb_inputs || few)) return a;
  if (how == Method::narrow_constants || (how == Method::narrow_data && role == Role::result)) return a;
  if ((how == Method::narrow || how == Method::narrow_data) && part != f64) return a;
  if (how != Method::perturb_inputs && !chooses(Operation::current().site, name)) return a;

  // Narrowing a library's input would miss the rounding inside the library, so noise of single precision's
  // size is added instead.
  const bool narrows =
      how == Method::narrow_data || (how == Method::narrow && (role == Role::factor || role == Role::result));
  const double unit =
      how == Method::narrow && !narrows ? gain_for(0x1p29 / 2, disturbance_.seed) : disturbance_.gain();
  const auto as_argument = [](DType type, double number) {
    return make_literal(type,
                        {.re = ir::convert(ir::to_bits(number), f64, type), .origin = Literal::Origin::data});
  };
  // The operations that add the noise must themselves be computed as they are written.
  const ScopedValue exempt(thread_context.request.site, outside);
  const bool salted = role == Role::operand;
  const bool spares_exact = !salted && !disturbance_.exact_terms_too;
  const bool running = role == Role::summand && count.node()->form == Node::Form::array;
  const Order order = disturbance_.order;
  const auto change = [=](const Term& x, const Term& length, const Term& unit_gain, const Term& position) {
    const Term spread = spread_of(role, how, order, length.to(part));
    // Along a running sum the spread grows. Only powers of two leave equal terms with noise of one sign.
    const Term gain = unit_gain * (running ? power_below(spread * 1.5) : spread);
    const auto moved = [&](const Term& y) {
      const Rounding r = narrows ? narrowed(y, unit_gain)
                                 : perturbed_input(y, gain, salted ? std::optional(position) : std::nullopt);
      return select(spares_exact ? r.applies && !looks_exact(y) : r.applies, r.value, y).value();
    };
    return Term(x.out(), Scalar{moved(x.real()), is_complex(x.type()) ? moved(x.imag()) : ir::no_value});
  };
  return map_terms(a.dtype(), arithmetic_work, change, a, count, as_argument(part, unit),
                   salted ? with_shape(positions(count_of(a)), extents_of(a)) : constant(0, i64));
}

}  // namespace weft::auditing

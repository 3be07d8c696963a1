#include "audit/trial.h"

#include <algorithm>
#include <map>

#include "array/fusion.h"
#include "ir/sum_order.h"
#include "ops/generate.h"
#include "ops/sizes.h"
#include "runtime/context.h"
#include "runtime/kernel_cache.h"

namespace weft::auditing {
namespace {

using namespace detail;
using ir::Op;
using Role = Experiment::Role;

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
const Rewritten& find_rewritten(const ir::Kernel& kernel, Method method, const std::vector<bool>& exempt) {
  constexpr std::size_t most_kept = 256;
  thread_local std::map<runtime::Key, Rewritten> kept;
  std::string identity = runtime::to_hex(runtime::key_of(kernel)) + static_cast<char>(method);
  identity.append(exempt.begin(), exempt.end());
  for (const ir::Inst& inst : kernel.insts) {
    identity.append(std::bit_cast<std::array<char, sizeof inst.site>>(inst.site).data(), sizeof inst.site);
  }
  const runtime::Key key = runtime::key_of(identity);
  if (const auto found = kept.find(key); found != kept.end()) return found->second;
  if (kept.size() == most_kept) kept.clear();
  return kept.emplace(key, change_rounding(kernel, method, exempt)).first->second;
}

/// Operations that are built while it lives are computed as they are written.
class Exempt {
 public:
  Exempt() { Operation::move_to(Experiment::outside); }
  Exempt(const Exempt&) = delete;
  Exempt& operator=(const Exempt&) = delete;
  ~Exempt() { Operation::move_to(site_); }

 private:
  Site site_ = Operation::current().site;
};

/// How many times the noise of one operation stands for what happens to one of `count` values.
///
/// A sum from left to right errs as if each term did by about sqrt(count) / 2 last places, if their signs are
/// random, and by count / 2 if they agree. Inputs are shaken to allow for other programs, so by the latter
/// for the worst order.
Term spread_of(Role role, Method method, Order order, const Term& count) {
  constexpr double margin = 1.0 / 16;  // The margin that the noise of inputs has anyway is not needed twice.
  const Term usual = maximum(sqrt(count) * 0.5, 1);
  if (role == Role::result) return count.like(1);
  if (role == Role::operand) return method == Method::shake_inputs ? maximum(usual * 0.25, 1) : usual;
  if (method == Method::shake_inputs)
    return maximum((order == Order::worst ? count * 0.5 : sqrt(count)) * margin, 1);
  return role == Role::scattered ? maximum(count * 0.25, 1) : usual;
}

}  // namespace

bool Trial::chooses(const Site& site, std::string_view operation) {
  Step step{site.file, site.line, std::string(operation)};
  if (disturbance_.only != nullptr) return disturbance_.only->contains(step);
  steps.insert(std::move(step));
  return true;
}

std::optional<runtime::Failure> Trial::launch(runtime::Context& device, const ir::Kernel& kernel,
                                              const runtime::Inputs& inputs, std::span<const Site> sites) {
  ++events;
  std::vector<bool> exempt;
  for (const Site& site : sites) exempt.push_back(site == outside);
  const auto is_rounding = [&](const ir::Inst& inst) {
    if (exempt[inst.site] || (method() >= Method::narrow && inst.type != f64)) return false;
    if (inst.op == Op::yield) return is_float(inst.type) && kernel[inst.args[0]].combine <= Op::mul;
    return is_scalar_op(inst.op) && rounds(inst.op, kernel[inst.args[0]].type, inst.type);
  };
  if (method() == Method::none || std::ranges::none_of(kernel.insts, is_rounding)) {
    return runtime::launch(device, kernel, inputs);
  }

  const auto variant = device.kernels().find(kernel, inputs.scalars);
  const Rewritten& changed = find_rewritten(variant->assumptions.applied_to(kernel), method(), exempt);
  runtime::Inputs more = inputs;
  const double gain = disturbance_.gain();
  more.scalars.push_back(ir::to_bits(gain));
  more.scalars.push_back(ir::to_bits(static_cast<float>(gain)));
  bool any_chosen = method() != Method::perturb;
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
  if (method() == Method::none || method() == Method::narrow_data) return plain;
  if (method() != Method::perturb && method() != Method::shake_inputs && result != f64) return plain;

  // The same code as in kernels, with every value known.
  ir::Builder code;
  std::vector<Term> operands;
  for (const ir::Bits bits : x.first(ir::scalar_op(op).arity))
    operands.emplace_back(code, code.constant(operand, bits));
  const Term value(code, code.constant(result, plain));
  const Term gain = value.like(disturbance_.gain());
  const bool is_noise = method() == Method::perturb || method() == Method::shake_inputs;
  const Rounding moved =
      is_noise ? perturbed(op, operands, value, gain, last_bits_for(gain)) : narrowed(value);
  // Any product or quotient on the host may be a count.
  const Term applies =
      op == Op::mul || op == Op::div ? moved.applies && !is_nearly_whole(value) : moved.applies;
  fold_exactly(code.kernel);
  if (code.kernel[applies.value()].imm == 0) return plain;
  if (method() == Method::perturb && !chooses(Operation::current().site, noun_for(op))) return plain;
  return code.kernel[moved.value.value()].imm;
}

Array Trial::disturb(Role role, const Array& a, const Array& count) {
  ++events;
  const Method how = method();
  const DType part = part_type(a.dtype());
  scattered = scattered || role == Role::scattered;
  const bool few =
      count.node()->form == Node::Form::literal && count.node()->literal.re <= ir::sequential_terms;
  if (part == f32 && !few && (role == Role::summand || role == Role::factor)) long_single_sums = true;
  if (how == Method::none || !is_float(part) || a.node()->form != Node::Form::array) return a;
  // Weft's own additions are perturbed in its kernels, and it adds few terms from left to right anyway.
  if (role == Role::summand && (how != Method::shake_inputs || few)) return a;
  if (how == Method::narrow_constants || (how == Method::narrow_data && role == Role::result)) return a;
  if ((how == Method::narrow || how == Method::narrow_data) && part != f64) return a;
  const Request request = Operation::current();
  const std::string_view name = role == Role::scattered ? "addition"
                                : role == Role::factor  ? "matrix product"
                                                        : "library call";
  const bool named =
      role != Role::scattered && request.name != nullptr && request.name != std::string_view("audit");
  if (how == Method::perturb && !chooses(request.site, named ? request.name : name)) return a;

  // Where narrowing the inputs would miss the rounding that follows, noise of single's size stands for
  // narrowing.
  const bool narrows =
      how == Method::narrow_data || (how == Method::narrow && (role == Role::factor || role == Role::result));
  const double unit = how == Method::narrow ? gain_for(0x1p29 / 2, disturbance_.seed) : disturbance_.gain();
  const auto as_argument = [](DType type, double number) {
    return make_literal(type,
                        {.re = ir::convert(ir::to_bits(number), f64, type), .origin = Literal::Origin::data});
  };
  const Exempt exempt;
  const bool salted = role == Role::operand;
  const bool spares_exact = !salted && !disturbance_.exact_terms_too;
  const bool running = role == Role::summand && count.node()->form == Node::Form::array;
  const Order order = disturbance_.order;
  const auto change = [=](const Term& x, const Term& terms, const Term& unit_gain, const Term& position) {
    const Term spread = spread_of(role, how, order, terms.to(part));
    // Along a running sum the spread grows. Only powers of two leave equal terms with noise of one sign.
    const Term gain = unit_gain * (running ? power_below(spread * 1.5) : spread);
    const auto moved = [&](const Term& y) {
      const Rounding r =
          narrows ? narrowed(y) : shaken(y, gain, salted ? std::optional(position) : std::nullopt);
      return select(spares_exact ? r.applies && !looks_exact(y) : r.applies, r.value, y).value();
    };
    return Term(x.out(), Scalar{moved(x.real()), is_complex(x.type()) ? moved(x.imag()) : ir::no_value});
  };
  return map_terms(a.dtype(), arithmetic_work, change, a, count, as_argument(part, unit),
                   salted ? with_shape(positions(count_of(a)), extents_of(a)) : constant(0, i64));
}

}  // namespace weft::auditing

#include "analysis/indices.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/constraints.h"
#include "analysis/lanes.h"
#include "ir/invariant.h"
#include "ir/structure.h"

namespace weft::analysis {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Value;

std::vector<Sources> find_sources(const ir::Kernel& kernel) {
  std::vector<Sources> all(kernel.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (Value at = 0; at < kernel.size(); ++at) {
      const Inst& inst = kernel[at];
      Sources found{.axes = inst.op == Op::index ? std::uint64_t{1} << inst.imm : 0,
                    .memory = inst.op == Op::load || inst.op == Op::local};
      for_each_operand(inst, [&](Value operand) {
        found = {found.axes | all[operand].axes, found.memory || all[operand].memory};
      });
      all[at] = {found.axes | all[at].axes, found.memory || all[at].memory};
      if (inst.op != Op::write && inst.op != Op::store_local) continue;
      changed = changed || all[inst.args[0]] != all[at];
      all[inst.args[0]] = all[at];
    }
  }
  return all;
}

}  // namespace

Value Indices::parent(Value at) const {
  if (parents_.empty()) parents_ = find_parents(kernel_);
  return parents_[at];
}

const std::vector<Range>& Indices::ranges() const {
  if (ranges_.empty()) ranges_ = find_ranges(kernel_);
  return ranges_;
}

const Sources& Indices::sources(Value value) const {
  if (sources_.empty()) sources_ = find_sources(kernel_);
  return sources_[value];
}

bool Indices::is_launch_constant(Value value) const {
  if (launch_constants_.empty()) launch_constants_ = find_uniforms(kernel_);
  return launch_constants_[value];
}

Affine Indices::exact_form(Value value) const {
  Affine sum = form(value);
  return !sum.wrapped && sum.is_exact(ranges()) ? sum : Affine::of(value);
}

LoopStrides Indices::strides_in(Value loop) const {
  const Value end = kernel_.closer(loop);
  std::set<Value> written;
  for (Value at = loop; at < end; ++at) {
    if (kernel_[at].op == Op::write || kernel_[at].op == Op::store_local) written.insert(kernel_[at].args[0]);
  }
  strides_.resize(kernel_.size());
  strides_[loop] = Stride::by(1);
  for (Value at = loop + 1; at < end; ++at) {
    const Inst& inst = kernel_[at];
    const bool rereads = inst.op == Op::load ? kernel_.buffers[inst.imm].written
                                             : (inst.op == Op::read || inst.op == Op::load_local) &&
                                                   written.contains(inst.args[0]);
    if (rereads) {
      strides_[at] = Stride::irregular();
    } else if (!is_loop(inst.op)) {
      strides_[at] = stride_of(kernel_, inst, strides_);
    }
  }
  const auto inside = std::span(strides_).subspan(loop, end - loop);
  LoopStrides found(loop, {inside.begin(), inside.end()});
  std::ranges::fill(inside, Stride{});
  return found;
}

const std::vector<Stride>& Indices::strides_along(std::size_t axis) const {
  std::vector<Stride>& strides = axis_strides_[axis];
  if (strides.empty()) strides = classify_lanes(kernel_, axis).strides;
  return strides;
}

Value Indices::value_on_entry(Value var, Value loop) const {
  Value at = loop;
  while (at > var && !(kernel_[at].op == Op::write && kernel_[at].args[0] == var)) --at;
  for (Value region = parent(loop); region != parent(at); region = parent(region)) {
    if (region == no_value || is_loop(kernel_[region].op)) return no_value;
  }
  return kernel_[at].args.at(at == var ? 0 : 1);
}

/// Two steps that are both unknown are taken to be equal, since they are mostly an array's leading dimension.
bool Indices::slides_along(Value loop, std::size_t axis) const {
  const LoopStrides steps = strides_in(loop);
  const std::vector<Stride>& neighbours = strides_along(axis);
  return std::any_of(&kernel_[loop], &kernel_[kernel_.closer(loop)], [&](const Inst& inst) {
    return inst.op == Op::load && steps[inst.args[0]].affine() &&
           steps[inst.args[0]] == neighbours[inst.args[0]];
  });
}

bool Indices::holds_at(Value at, const Affine& not_negative) const {
  Constraints known(kernel_, ranges(), [this](Value value) { return exact_form(value); });
  for (Value before = 0; before < at; ++before) {
    const Inst& inst = kernel_[before];
    if (opens_region(inst.op) && kernel_.closer(before) <= at) {
      // The loop continues at the closer, which may open an else_.
      before = kernel_.closer(before) - 1;
      continue;
    }
    known.define(before);
    if (inst.op == Op::if_ || inst.op == Op::check) known.assume(inst.args[0], true);
    if (inst.op == Op::else_) known.assume(kernel_[inst.args[0]].args[0], false);
    if (inst.op == Op::exit) known.assume(inst.args[1], false);
  }
  return known.proves_not_negative(not_negative);
}

/// The indices are equal where one sum of their terms is 0. Terms that are fixed throughout the loop cancel,
/// and the others may take any values on each side. There is no solution if the sum's bounds leave out 0 (the
/// Banerjee test), or if the scales' common divisor does not divide the constant (the GCD test).
bool Indices::may_overlap(Value a, Value b, Value loop) const {
  if (kernel_[a].imm != kernel_[b].imm) return false;
  const Affine x = form(kernel_[a].args[0]);
  const Affine y = form(kernel_[b].args[0]);
  const auto changing_part = [&](const Affine& sum) {
    Affine part = sum;
    part.constant = 0;
    std::erase_if(part.terms, [&](const Affine::Term& term) {
      return term.atom < loop || is_leaf(kernel_[term.atom].op);
    });
    return part;
  };
  const Affine changing_x = changing_part(x);
  const Affine changing_y = changing_part(y);
  const Affine fixed = x.minus(changing_x).minus(y.minus(changing_y));
  if (fixed.wrapped) return true;

  const auto [low_x, high_x] = changing_x.extremes(ranges());
  const auto [low_y, high_y] = changing_y.extremes(ranges());
  const auto [low, high] = fixed.extremes(ranges());
  const Range gap = range_between(low + low_x - high_y, high + high_x - low_y);
  if (!gap.contains(0)) return false;

  std::uint64_t divisor = 0;
  const auto magnitude = [](std::int64_t n) { return n < 0 ? 0 - static_cast<std::uint64_t>(n) : n; };
  for (const Affine* sum : {&fixed, &changing_x, &changing_y}) {
    for (const Affine::Term& term : sum->terms) divisor = std::gcd(divisor, magnitude(term.scale));
  }
  // A sum that may wrap is only known modulo 2^64.
  if (!gap.known()) divisor &= 0 - divisor;
  return divisor == 0 || magnitude(fixed.constant) % divisor == 0;
}

}  // namespace weft::analysis

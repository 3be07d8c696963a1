#include "backends/simt/emitter.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/simt/atomics.h"
#include "backends/simt/expression.h"
#include "ir/rare.h"
#include "passes/rewriter.h"
#include "support/error.h"

namespace weft::simt {

using ir::Inst;
using ir::Op;
using schedule::Mapping;

Emitter::Emitter(const ir::Kernel& kernel, const schedule::Grid& grid)
    : kernel_(kernel),
      grid_(grid),
      ranges_(analysis::find_ranges(kernel)),
      guarded_(is(Mapping::tiles) && std::ranges::count(kernel.insts, Op::check, &Inst::op) != 0) {
  for (const analysis::LocalSize& local : schedule::place_locals(kernel)) locals_.emplace(local.local, local);
}

std::string Emitter::run() {
  if (is(Mapping::batches)) {
    write_batches();
    return std::move(text_);
  }
  write_frame();
  is(Mapping::squares) ? write_squares() : write_range(0, kernel_.size());
  if (guarded_) line("if (!ok) ATOMIC_MIN_32((GLOBAL u32*){}, 0u);", argument(Slot::Kind::record));
  return std::move(text_);
}

void Emitter::append(std::string_view text) {
  if (text.starts_with('}')) --depth_;
  text_.append(2 * depth_, ' ').append(text).append("\n");
  if (text.ends_with('{')) ++depth_;
}

std::string Emitter::argument(Slot::Kind kind, std::uint64_t number) {
  return name_of(*used_.insert({kind, number}).first);
}

unsigned Emitter::axes_of(Value value) const {
  return grid_.varies.empty() ? 0 : grid_.varies[value] & ~schedule::with_data;
}

void Emitter::for_copies(unsigned axes, const Action& action) {
  if (one_copy_) return action();
  for (copy_[1] = 0; copy_[1] < ((axes & schedule::along_others) != 0 ? grid_.width : 1); ++copy_[1]) {
    for (copy_[0] = 0; copy_[0] < ((axes & schedule::along_first) != 0 ? grid_.width : 1); ++copy_[0])
      action();
  }
  copy_ = {};
}

void Emitter::for_copies_of(Value value, const Action& action) { for_copies(axes_of(value), action); }

std::string Emitter::name(Value value, std::string_view prefix) const {
  std::string text = fmt::format("{}{}", prefix, value);
  if ((axes_of(value) & schedule::along_first) != 0) text += fmt::format("_x{}", copy_[0]);
  if ((axes_of(value) & schedule::along_others) != 0) text += fmt::format("_y{}", copy_[1]);
  return text;
}

void Emitter::write_range(Value first, Value last) {
  while (first < last) first = is(Mapping::runs) ? write_around_runs(first) : write_instruction(first);
}

Emitter::Value Emitter::write_instruction(Value at) {
  const Inst& inst = kernel_[at];
  if (!opens_region(inst.op)) {
    if (is(Mapping::wide) && !is_scalar_op(inst.op) && !is_leaf(inst.op) && axes_of(at) != 0) {
      write_vector_access(at);
    } else {
      // An atomic counts once for each element, even if they all agree.
      const bool for_each_element = inst.op == Op::atomic && is(Mapping::tiles);
      for_copies(for_each_element ? ~0U : axes_of(at), [&] { write_statement(at); });
    }
    return at + 1;
  }

  const Value closer = kernel_.closer(at);
  if (is(Mapping::tiles) && !one_copy_ && ir::opens_rare(kernel_, at)) {
    for_copies_of(at, [&] {
      one_copy_ = true;
      write_instruction(at);
      one_copy_ = false;
    });
    return closer + 1;
  }
  switch (inst.op) {
    case Op::reduce: write_reduce(at); return closer + 1;
    case Op::for_: write_loop(at, {name(inst.args[0])}, [] {}); break;
    default:
      if (inst.op == Op::if_) line("if ({}) {{", at == grid_.guard ? "true" : name(inst.args[0]));
      if (inst.op != Op::if_)
        append(inst.op == Op::else_ ? "} else {" : inst.op == Op::loop ? "for (;;) {" : "{");
      write_range(at + 1, closer);
      if (kernel_[closer].op == Op::else_) return closer;
      append("}");
  }
  if (exited_.contains(at)) line("after{}:;", at);
  return closer + 1;
}

void Emitter::write_statement(Value at) {
  const Inst& inst = kernel_[at];
  const auto operand = [&](std::size_t k) { return name(inst.args.at(k)); };
  const auto buffer = [&] { return argument(Slot::Kind::buffer, inst.imm); };
  switch (inst.op) {
    case Op::store:
      if (const std::string staged = staged_element(at); !staged.empty())
        return line("{} = {};", staged, operand(1));
      return write_effect(fmt::format("{}[{}] = {};", buffer(), operand(0), operand(1)));
    case Op::atomic:
      return write_effect(fmt::format("{}({}, {}, {});", atomic_name(inst.combine, inst.type), buffer(),
                                      operand(0), operand(1)));
    case Op::var: return line("{} {} = {};", c_type(inst.type), name(at), operand(0));
    case Op::write: return line("{} = {};", operand(0), operand(1));
    case Op::local: return write_local(at);
    case Op::store_local: return line("{} = {};", local_element(inst), operand(2));
    case Op::reserve:
      if (locals_.at(inst.args[0]).in_scratch) write_stop(at);
      return;
    case Op::check: return write_stop(at);
    case Op::exit:
      exited_.insert(inst.args[0]);
      return line("if ({}) goto after{};", operand(1), inst.args[0]);
    default: return line("const {} {} = {};", c_type(inst.type), name(at), value_of(at));
  }
}

std::string Emitter::value_of(Value at) {
  const Inst& inst = kernel_[at];
  switch (inst.op) {
    case Op::constant: return literal(inst.imm, inst.type);
    case Op::param: return from_word(argument(Slot::Kind::scalar, inst.imm), inst.type);
    case Op::index: return index(inst.imm);
    case Op::load: return loaded(at);
    case Op::read: return name(inst.args[0]);
    case Op::load_local: return local_element(inst);
    default: ensure(is_scalar_op(inst.op), "an instruction has no C form"); return computed(inst);
  }
}

std::string Emitter::computed(const Inst& inst) const {
  std::vector<std::string> x;
  ir::for_each_operand(inst, [&](Value operand) { x.push_back(name(operand)); });
  // The vendors' compilers may never contract, so that one kernel can hold both strict and fast code.
  if (inst.fast && is_float(inst.type) && (inst.op == Op::add || inst.op == Op::sub)) {
    for (const std::size_t side : {0, 1}) {
      const Inst& product = kernel_[inst.args.at(side)];
      if (product.op != Op::mul || !product.fast) continue;
      const auto sign = [&](std::size_t k) { return inst.op == Op::sub && k == 1 ? "-" : ""; };
      return fmt::format("fma({}{}, {}, {}{})", sign(side), name(product.args[0]), name(product.args[1]),
                         sign(1 - side), x[1 - side]);
    }
  }
  return expression(inst.op, kernel_[inst.args.at(x.size() - 1)].type, inst.type, x);
}

std::string Emitter::staged_element(Value access) const {
  const auto staged = std::ranges::find(grid_.staged, access, &schedule::Staged::access);
  if (staged == grid_.staged.end()) return {};
  if (is(Mapping::runs)) return fmt::format("tile{}[THREAD][step{}]", staged->slot, staged->loop);
  if (is(Mapping::squares)) return fmt::format("tile{}[lane0][lane1 + turn]", staged->slot);
  return tile_element(*staged, fmt::format("step{}", staged->loop));
}

std::string Emitter::loaded(Value at) {
  const std::string staged = staged_element(at);
  return staged.empty() ? fetched(kernel_[at]) : staged;
}

std::string Emitter::fetched(const Inst& load) {
  const std::string element =
      fmt::format("{}[{}]", argument(Slot::Kind::buffer, load.imm), name(load.args[0]));
  return guarded_ ? fmt::format("ok ? {} : 0", element) : element;
}

void Emitter::write_vector_access(Value at) {
  const Inst& inst = kernel_[at];
  const std::size_t bytes = size_of(inst.type);
  const std::string vector = fmt::format(fmt::runtime(bytes == 8   ? "VECTOR_64({})"
                                                      : bytes == 4 ? "uint{}"
                                                      : bytes == 2 ? "ushort{}"
                                                                   : "uchar{}"),
                                         grid_.width);
  const std::string buffer = argument(Slot::Kind::buffer, inst.imm);
  const auto member = [&] { return fmt::format("vector{}.{}", at, std::string_view("xyzw").at(copy_[0])); };
  if (inst.op == Op::load) {
    line("const {0} vector{1} = ((GLOBAL const {0}*){2})[cell];", vector, at, buffer);
    for_copies_of(
        at, [&] { line("const {} {} = {};", c_type(inst.type), name(at), from_word(member(), inst.type)); });
  } else {
    line("{} vector{};", vector, at);
    for_copies_of(at, [&] { line("{} = {};", member(), to_word(name(inst.args[1]), inst.type)); });
    line("((GLOBAL {}*){})[cell] = vector{};", vector, buffer, at);
  }
}

void Emitter::write_effect(const std::string& statement) {
  if (is(Mapping::groups)) return line("if (THREAD == 0) {}", statement);
  if (is(Mapping::runs) || is(Mapping::squares)) return line("if (inside) {}", statement);
  if (!is(Mapping::tiles)) return append(statement);
  line("if ({}inside0_{} && inside1_{}) {}", guarded_ ? "ok && " : "", copy_[0], copy_[1], statement);
}

void Emitter::write_local(Value at) {
  const analysis::LocalSize& local = locals_.at(at);
  if (!local.in_scratch) return line("{} {}[{}];", stored_type(local.type), name(at), local.size);
  // The slice's threads interleave their values, so that neighbours touch neighbouring places.
  line("GLOBAL {0}* const {1} = (GLOBAL {0}*)({2} + {3} * count * {4}) + place;", stored_type(local.type),
       name(at), argument(Slot::Kind::scratch), argument(Slot::Kind::capacity), scratch_bytes_);
  scratch_bytes_ += size_of(local.type);
}

std::string Emitter::local_element(const Inst& inst) const {
  return fmt::format("{}[{}{}]", name(inst.args[0]), name(inst.args[1]),
                     locals_.at(inst.args[0]).in_scratch ? " * (i64)count" : "");
}

void Emitter::write_stop(Value at) {
  const Inst& inst = kernel_[at];
  if (guarded_) return line("ok = ok && {};", name(inst.args[0]));
  const bool outgrown = inst.op == Op::reserve;
  if (outgrown) {
    line("if ({} > (i64){}) {{", name(inst.args[1]), argument(Slot::Kind::capacity));
  } else {
    line("if (!{}) {{", name(inst.args[0]));
  }
  if (is_cooperative(grid_.mapping)) {
    line("ATOMIC_MIN_32((GLOBAL u32*){}, 0u);", argument(Slot::Kind::record));
  } else {
    std::array<std::string, 3> values{"0", "0", "0"};
    for (int k = 1; k < inst.arity(); ++k) {
      values.at(k - 1) = to_word(name(inst.args.at(k)), kernel_[inst.args.at(k)].type);
    }
    line("stop({}, count, place, {:d}, {}u, {});", argument(Slot::Kind::record), outgrown, inst.imm,
         fmt::join(values, ", "));
  }
  append("return;");
  append("}");
}

}  // namespace weft::simt

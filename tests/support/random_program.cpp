#include <algorithm>

#include "support/random_values.h"

namespace weft::test {
namespace {

class Generator : RandomValues {
 public:
  Generator(std::uint64_t seed, bool math_functions)
      : RandomValues(seed, math_functions), may_fail_(chance(25)) {}

  Program generate() {
    add_domain();
    budget_ = one_of({6, 15, 30, 50});
    statements(budget_);
    observe(0, 0);
    for (std::size_t k = 0; k < buffer_sizes_.size(); ++k) {
      const DType type = b_.kernel.buffers[k].type;
      for (ir::Bits& bits : program_.buffers.emplace_back(buffer_sizes_[k])) {
        bits = b_.kernel.buffers[k].written ? ir::convert(between(1, 3), i64, type) : any_bits(type);
      }
    }
    program_.kernel = std::move(b_.kernel);
    return std::move(program_);
  }

 private:
  struct Local {
    Value local;
    /// How many values are written: an i64, or a var if the local grows.
    Value size;
    /// The size if it is known, else 0.
    std::int64_t fixed_size;
  };
  struct Storage {
    std::vector<Value> vars;
    std::vector<Local> locals;
    /// The regions that an exit may leave.
    std::vector<Value> targets;
    /// The innermost reduce, or 0. Nothing declared before it may change.
    Value reduce = 0;
    /// How many times the current region may run, over the whole domain.
    std::int64_t runs = 1;
  };
  static constexpr std::int64_t max_runs = 40000;

  void add_domain() {
    const int rank = one_of({0, 1, 1, 1, 1, 1, 2, 2, 2, 3});
    element_ = b_.integer(0);
    for (int axis = 0; axis < rank; ++axis) {
      std::int64_t extent = one_of({1, 2, 3, 4, 5, 8, 9, 17, 33, 64, 65, 51, 16 * 9, 19 * 7, 20 * 51});
      if (axis > 0) extent = between(1, elements_ > 100 ? 2 : 5);
      if (chance(2)) extent = 0;
      const Value index = b_.axis(host_integer(extent));
      element_ = axis == 0 ? index : b_.add(element_, b_.mul(index, host_integer(elements_)));
      keep(Small{index, 0, std::max<std::int64_t>(extent - 1, 0)});
      elements_ *= extent;
    }
    storage_.runs = std::max<std::int64_t>(elements_, 1);
    keep(Small{element_, 0, storage_.runs - 1});
    add_load();
  }

  /// Stores a value in a place of its own for each element.
  void output(Value value) {
    const DType type = b_.type_of(value);
    if (!outputs_.contains(type)) outputs_[type] = new_buffer(type, true);
    const std::uint32_t buffer = outputs_[type];
    std::int64_t& size = buffer_sizes_[buffer];
    const std::int64_t stride = chance(85) ? 1 : 2;
    const Value start = host_integer(size);
    const Value index = b_.add(b_.mul(element_, b_.integer(stride)), start);
    size += stride * elements_;
    // Adding to what is there shows every pass through a loop.
    const Op mix = type == boolean ? Op::bit_xor : Op::add;
    if (chance(15)) value = b_.op(mix, b_.load(buffer, index), value);
    b_.store(buffer, index, value);
  }

  /// Makes some of what a region computed matter.
  void observe(std::size_t first_value, std::size_t first_var) {
    if (storage_.reduce != 0) return;
    for (std::size_t k = first_value; k < scope_.values.size(); ++k) {
      if (k + 1 == scope_.values.size() || chance(30)) output(scope_.values[k]);
    }
    for (std::size_t k = first_var; k < storage_.vars.size(); ++k) {
      if (chance(80)) output(b_.read(storage_.vars[k]));
    }
  }

  /// Runs `body` in a scope that is repeated up to `trips` times.
  template <class F>
  void nested(std::int64_t trips, F body) {
    const Scope outer_scope = scope_;
    const Storage outer_storage = storage_;
    storage_.runs *= std::max<std::int64_t>(trips, 1);
    body();
    if (chance(50)) observe(outer_scope.values.size(), outer_storage.vars.size());
    scope_ = outer_scope;
    storage_ = outer_storage;
  }

  /// A trip count up to about `wanted`, which may vary by element and may be negative.
  Small count(std::int64_t wanted) {
    const std::int64_t most = std::min(wanted, max_runs / storage_.runs);
    if (most < 1 || chance(55)) return {host_integer(most), most, most};
    const Value position = position_below(host_integer(most + 2));
    if (chance(50)) return {b_.sub(position, b_.integer(1)), -1, most};
    return {b_.sub(host_integer(most), position), -1, most};
  }

  void add_if() {
    b_.begin_if(condition());
    nested(1, [&] { statements(between(1, 5)); });
    if (chance(50)) {
      b_.begin_else();
      nested(1, [&] { statements(between(1, 4)); });
    }
    b_.end();
  }

  void add_for() {
    const Small trips = count(one_of({-1, 0, 1, 2, 3, 3, 4, 6, 9, 12, 35, 70}));
    const Value counter = b_.begin_for(trips.value);
    nested(trips.high, [&] {
      storage_.targets.push_back(counter);
      keep(Small{counter, 0, std::max<std::int64_t>(trips.high - 1, 0)});
      statements(between(1, 6));
    });
    b_.end();
  }

  void add_loop() {
    const Small trips = count(between(1, 9));
    const DType type = one_of({i64, f64, i32});
    const Value steps = b_.var(b_.number(type, 0));
    const Value loop = b_.begin_loop();
    nested(trips.high, [&] {
      const Value step = keep(b_.read(steps));
      b_.exit(loop, b_.op(Op::le, b_.cast(trips.value, type), step));
      b_.write(steps, b_.add(step, b_.number(type, 1)));
      if (type == f64) scope_.wholes.push_back(step);
      storage_.targets.push_back(loop);
      statements(between(1, 5));
    });
    b_.end();
    keep(b_.read(steps));
  }

  void add_block() {
    const Value block = b_.begin_block();
    nested(1, [&] {
      storage_.targets.push_back(block);
      statements(between(1, 5));
    });
    b_.end();
  }

  void add_exit() {
    if (storage_.targets.empty()) return;
    const Value target = recent(storage_.targets);
    b_.exit(target, chance(15) ? b_.truth(true) : condition());
  }

  void add_reduce() {
    const DType type = any_type();
    Op op = one_of({Op::add, Op::add, Op::add, Op::mul, Op::min, Op::max, Op::bit_and, Op::bit_or});
    if (!scalar_op(op).accepts(type)) op = type == boolean ? one_of({Op::bit_and, Op::bit_or}) : Op::add;
    const Small terms = count(one_of({0, 1, 3, 6, 12, 49, 49, 128, 129, 161, 2048, 2049, 6200, 14400}));
    const Value counter = b_.begin_reduce(op, terms.value);
    Value term = ir::no_value;
    nested(terms.high, [&] {
      storage_.reduce = counter;
      storage_.targets.clear();
      keep(Small{counter, 0, std::max<std::int64_t>(terms.high - 1, 0)});
      statements(between(0, 3));
      add_load();
      term = value(type);
    });
    keep(b_.yield(term));
  }

  void use_var() {
    if (storage_.vars.empty() || chance(20)) {
      const bool whole = !scope_.wholes.empty() && chance(40);
      storage_.vars.push_back(b_.var(whole ? recent(scope_.wholes) : value(any_type())));
      return;
    }
    const Value var = recent(storage_.vars);
    const DType type = b_.type_of(var);
    if (var < storage_.reduce || chance(35)) {
      keep(b_.read(var));
      if (is_float(type)) scope_.wholes.push_back(scope_.values.back());
      return;
    }
    Value next =
        type != boolean && chance(30) ? b_.number(type, static_cast<double>(between(-2, 3))) : value(type);
    if (type != boolean && chance(60)) {
      const Value old = b_.read(var);
      next = b_.op(one_of({Op::add, Op::add, Op::sub, Op::mul, Op::max}), old, next);
    }
    b_.write(var, next);
  }

  Value size_of_local(const Local& local) {
    return b_.kernel[local.size].op == Op::var ? b_.read(local.size) : local.size;
  }

  void fill(Value local, Value first, Value count) {
    const DType type = b_.type_of(local);
    const Value base = value(type);
    const Value k = b_.begin_for(count);
    const Value position = b_.add(first, k);
    b_.store_local(local, position,
                   b_.op(type == boolean ? Op::bit_xor : Op::add, base, b_.cast(position, type)));
    b_.end();
  }

  void add_local() {
    const std::int64_t most = storage_.runs < 2000 ? one_of({1, 2, 3, 3, 5, 16, 90}) : 3;
    const bool fixed = chance(55);
    Value size = host_integer(most);
    if (!fixed) {
      size = position_below(size);
      size = b_.add(size, b_.integer(1));
    }
    const Value local = b_.local(any_type(), size);
    fill(local, b_.integer(0), size);
    storage_.locals.push_back({local, fixed || chance(30) ? size : b_.var(size), fixed ? most : 0});
  }

  void grow(const Local& local) {
    const Value old = b_.read(local.size);
    const Value extra = position_below(b_.integer(one_of({2, 5, 80})));
    const Value size = b_.op(Op::min, b_.add(old, extra), b_.integer(300));
    b_.reserve(local.local, size);
    fill(local.local, old, b_.sub(size, old));
    b_.write(local.size, size);
  }

  void use_local() {
    if (storage_.locals.empty() || chance(12)) {
      add_local();
      return;
    }
    const Local local = recent(storage_.locals);
    const DType type = b_.type_of(local.local);
    const bool writable = b_.kernel[local.local].op == Op::local && local.local > storage_.reduce;
    const Value size = size_of_local(local);
    if (storage_.runs < 2000 && chance(20)) {
      storage_.locals.push_back({b_.emit(Op::snapshot, type, {local.local, size}), size, local.fixed_size});
    } else if (writable && size != local.size && storage_.runs < 2000 && chance(40)) {
      grow(local);
    }
    const bool constant = local.fixed_size > 0 && chance(70);
    const Value index = constant ? host_integer(between(0, local.fixed_size - 1)) : position_below(size);
    if (writable && chance(50)) {
      b_.store_local(local.local, index, value(type));
    } else {
      keep(b_.load_local(local.local, index));
    }
  }

  /// The result must not depend on the order, so floats are whole, small and not -0.
  void add_atomic() {
    if (storage_.reduce != 0 || atomics_++ >= 3) return;
    const DType type = one_of({i32, i64, u32, u64, f32, f64});
    const std::uint32_t buffer = new_buffer(type, true);
    buffer_sizes_[buffer] = between(1, 9);
    const Value index = position_below(b_.integer(buffer_sizes_[buffer]));
    const Value operand = is_float(type) ? b_.cast(b_.cast(value(i32), i8), type) : value(type);
    b_.atomic(one_of({Op::add, Op::min, Op::max}), buffer, index, operand);
  }

  /// A bounds check with the load that it guards, or a check of anything.
  void add_check() {
    if (storage_.reduce != 0) return;
    if (may_fail_ && chance(30)) {
      const Value either = condition();
      const Value holds = b_.op(Op::bit_or, either, condition());
      const Value shown = value(any_type());
      b_.emit(Op::check, boolean, {holds, shown, element_, either}, checks_++);
      return;
    }
    const Small x = recent(scope_.smalls);
    const bool tight = may_fail_ && chance(40);
    const std::int64_t size = std::max<std::int64_t>(x.high - x.low + (tight ? between(-2, 1) : 1), 0);
    const Value index = b_.sub(x.value, host_integer(x.low + (tight ? between(0, 1) : 0)));
    const Value extent = host_integer(size);
    b_.emit(Op::check, boolean, {b_.op(Op::in_range, index, extent), index, extent}, checks_++);
    load_at(index, size);
  }

  void statements(std::int64_t count) {
    static constexpr auto kinds =
        std::to_array<std::pair<void (Generator::*)(), int>>({{&Generator::add_scalar_op, 24},
                                                              {&Generator::add_small, 8},
                                                              {&Generator::add_whole, 9},
                                                              {&Generator::add_load, 8},
                                                              {&Generator::use_var, 14},
                                                              {&Generator::use_local, 9},
                                                              {&Generator::add_exit, 5},
                                                              {&Generator::add_check, 3},
                                                              {&Generator::add_atomic, 1},
                                                              {&Generator::add_if, 6},
                                                              {&Generator::add_for, 6},
                                                              {&Generator::add_loop, 2},
                                                              {&Generator::add_block, 2},
                                                              {&Generator::add_reduce, 3}});
    constexpr int without_regions = 80;
    for (; count > 0 && (budget_-- > 0 || !b_.open_regions().empty()); --count) {
      std::int64_t draw = between(0, budget_ > 0 && b_.open_regions().size() < 5 ? 99 : without_regions);
      const auto* kind = kinds.begin();
      while ((draw -= kind->second) >= 0) ++kind;
      (this->*kind->first)();
    }
  }

  bool may_fail_;
  Storage storage_;
  Value element_ = ir::no_value;
  std::int64_t elements_ = 1;
  std::int64_t budget_ = 0;
  std::uint64_t checks_ = 0;
  int atomics_ = 0;
  std::map<DType, std::uint32_t> outputs_;
};

}  // namespace

Program random_program(std::uint64_t seed, bool math_functions) {
  return Generator(seed, math_functions).generate();
}

}  // namespace weft::test

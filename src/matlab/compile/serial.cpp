#include "matlab/compile/serial.h"

#include <algorithm>

#include "array/evaluate.h"
#include "matlab/arrayfun/arrayfun.h"
#include "matlab/compile/placement.h"
#include "matlab/compile/results.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/values/known.h"
#include "matlab/values/scalars.h"
#include "ops/pick.h"

namespace weft::matlab {

using detail::Trace;

std::int64_t SerialRun::turn() const {
  std::int64_t turn = 0;
  if (turn_) turn_->peek(&turn, 0, sizeof turn);
  return turn;
}

Array SerialRun::draw(Distribution distribution, ir::Value used, const Extents& shape) {
  NodePtr& pool = pools_.at(static_cast<std::size_t>(distribution));
  if (!pool) pool = on_current_device({host_.draw(distribution, pool_)}).front().array().node();
  Trace& trace = Trace::active();
  const Extent first = Extent::traced(trace.read(used));
  const Extent count = count_of(shape);
  const ir::Value next = trace.number_of(first + count);
  trace.check(trace.op(Op::le, next, trace.runtime_size(pool_)), {},
              [](const detail::Fault&) { throw OutOfDraws{}; });
  trace.write(used, next);
  const detail::Storage numbers = trace.bind(detail::evaluate(pool), f64, false);
  if (detail::is_single(shape)) return detail::make_value(f64, trace.get(numbers, first.value()), shape);
  const detail::Storage copy = trace.make_local(f64, trace.size_of(count));
  const ir::Value k = trace.begin_for(trace.size_of(count));
  trace.put(copy, k, trace.get(numbers, trace.add(first.value(), k)));
  trace.end();
  return detail::local_array(copy, shape);
}

Values SerialRun::attempt(const Function& function, const Values& args) {
  const std::vector<Global> globals = watch.globals();
  std::vector<Reader> readers;
  std::array<std::function<std::int64_t()>, 2> used_counts;
  std::function<std::int64_t()> statements;
  {
    Trace trace(detail::default_device());
    const detail::Storage progress = trace.bind(turn_, i64, true);
    const std::array used{trace.var(trace.integer(0)), trace.var(trace.integer(0))};
    const ir::Value tally = trace.var(trace.integer(0));
    const auto store_count = [&](ir::Value variable) {
      return store_integer(trace, Extent::traced(trace.read(variable)).array());
    };
    watch.restart();
    watch.on_statement = [&] { trace.write(tally, trace.add(trace.read(tally), trace.integer(1))); };
    watch.on_turn = [&](const Extent& position) {
      trace.put(progress, trace.integer(0), {trace.number_of(position)});
    };
    watch.draw = [&](Distribution distribution, const Extents& shape) {
      return draw(distribution, used.at(static_cast<std::size_t>(distribution)), shape);
    };
    Session session(trace, lessons_.assumptions);
    Interpreter interpreter(lessons_.callees, &session, run_mapper, &watch);
    for (const Value& output : interpreter.outputs_of(function, args, globals)) {
      require_returnable(output, args, globals);
      readers.push_back(store_result(trace, output, lessons_.room));
    }
    for (std::size_t k = 0; k < used.size(); ++k) {
      if (pools_.at(k)) used_counts.at(k) = store_count(used.at(k));
    }
    statements = store_count(tally);
    watch.restart();
    trace.run();
  }
  Values outputs;
  outputs.reserve(readers.size());
  for (const Reader& read : readers) outputs.push_back(read());
  statements_ = static_cast<double>(statements());
  if (pools_[0] || pools_[1]) host_.rewind();
  for (std::size_t k = 0; k < used_counts.size(); ++k) {
    if (!used_counts.at(k)) continue;
    const auto count = used_counts.at(k)();
    (void)host_.draw(static_cast<Distribution>(k), count);
    draws_ = std::max(draws_, count);
  }
  return outputs;
}

Values SerialRun::run(const Function& function, const Values& args) {
  const DeviceScope scope(serial_device());
  const detail::Operation operation("loop", {});
  const Values placed = on_current_device(args);
  turn_ = detail::allocate(detail::default_device(), i64, {});
  detail::poke(*turn_, i64, 0, {});
  for (const Value& arg : placed) {
    if (arg.is_array() && arg.numeric().host)
      lessons_.room = std::max(lessons_.room, 2 * arg.count().known());
  }
  while (true) {
    try {
      Values outputs;
      lessons_.assumptions.retry([&] { outputs = attempt(function, placed); });
      return outputs;
    } catch (const OutOfRoom& shortage) {
      lessons_.room = 2 * shortage.needed;
    }
  }
}

}  // namespace weft::matlab

#include "matlab/compile/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "array/trace.h"
#include "matlab/arrayfun/arrayfun.h"
#include "matlab/compile/placement.h"
#include "matlab/compile/serial.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/indexing.h"
#include "matlab/values/checks.h"
#include "matlab/values/known.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/scalars.h"
#include "ops/random.h"
#include "weft/shape.h"

namespace weft::matlab {
namespace {

constexpr double least_turns = 16;
/// A turn that takes the interpreter less time than this is no faster for leaving its terms to a second pass.
constexpr double least_time_with_terms = 10;
constexpr double most_terms = 1 << 24;

std::optional<Turns> as_turns(const Value& range) {
  if (!range.is_array() || range.type() != f64 || range.is_empty()) return {};
  const auto& progression = range.numeric().range;
  const std::optional<double> first =
      progression ? literal_number(Array(progression->first)) : known_number(range);
  const std::optional<double> step = progression ? literal_number(Array(progression->step)) : 1;
  if (!first || !step || *first != std::floor(*first) || *step != std::floor(*step)) return {};
  return Turns{*first, *step, range.count().known()};
}

Array permuted(const Array& array, const Axes& order) {
  return std::ranges::is_sorted(order) ? array : permute(array, order);
}

/// While it lives, the device's random numbers follow from the state of the host's.
class SeededByHost {
 public:
  explicit SeededByHost(Host& host) : host_(host), before_(detail::random_position()) {
    const double seed = known_number(host.draw(Distribution::uniform, 1)).value_or(0);
    detail::seed_random(ir::to_bits(seed));
    start_ = detail::random_position();
  }
  SeededByHost(const SeededByHost&) = delete;
  SeededByHost& operator=(const SeededByHost&) = delete;
  ~SeededByHost() {
    if (detail::random_position() == start_) host_.rewind();
    detail::rewind_random(before_);
  }

 private:
  Host& host_;
  std::uint64_t before_;
  std::uint64_t start_ = 0;
};

class Grid {
 public:
  Grid(const Outline& outline, const ParallelForm& form, Values inputs, std::vector<Turns> levels)
      : outline_(outline),
        form_(form),
        inputs_(std::move(inputs)),
        levels_(std::move(levels)),
        axes_(levels_.size()) {
    // Neighbouring elements write neighbouring memory.
    std::iota(axes_.rbegin(), axes_.rend(), 0);
    if (form.sliced.empty()) return;
    for (int next = 0; const auto& axis : form.sliced[0].axes) {
      if (axis) axes_[axis->level] = next++;
    }
  }

  /// Gives each slice, and then each term and its flag, for all turns. The grid's axes come last.
  std::vector<Array> map(Watch& watch, Lessons& lessons, std::span<const Global> globals) {
    std::vector<Operand> counters;
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      Extents shape(levels_.size(), Extent::fixed(1));
      shape[static_cast<std::size_t>(axes_[level])] = levels_[level].count;
      counters.emplace_back(detail::with_shape(levels_[level].value().array(), shape));
    }
    const auto element = [&](std::span<const Array> values) {
      const detail::Operation operation("loop", {});
      Session session(detail::Trace::active(), lessons.assumptions);
      Interpreter interpreter(lessons.callees, &session, run_mapper, &watch);
      watch.restart();
      std::vector<Array> results = trace_turn(interpreter, values, globals);
      watch.restart();
      return results;
    };
    std::vector<Array> results;
    lessons.assumptions.retry([&] {
      results = frontend::map_function(element, counters, form_.sliced.size() + 2 * form_.reductions.size());
    });
    return results;
  }

  /// Puts the slices in their places.
  void merge(std::size_t number, const Array& slices) {
    const SlicedVariable& sliced = form_.sliced[number];
    const auto others = static_cast<int>(sliced.axes.size() - levels_.size());
    Axes order;
    Values subscripts;
    bool ascends = true;
    for (int next = 0; const auto& axis : sliced.axes) {
      order.push_back(axis ? others + axes_[axis->level] : next++);
      if (!axis) {
        subscripts.push_back(Value::colon());
        continue;
      }
      Turns positions = levels_[axis->level];
      positions.first += axis->offset;
      ascends = ascends && positions.step == 1;
      subscripts.push_back(positions.value());
    }
    Value& whole = variable(sliced.name);
    const Value block = like(whole, permuted(slices, order));
    if (ascends && same(block.count(), whole.count())) {
      whole = reshaped(block, whole.shape());
    } else {
      assign(whole, subscripts, block);
    }
  }

  /// Combines the terms in the order of the turns.
  void reduce(std::span<const Array> terms, Host& host, Lessons& lessons) {
    Axes order;
    for (std::size_t level = levels_.size(); level-- > 0;) order.push_back(axes_[level]);
    const Extent count = count_of(terms[0].node()->shape);
    Values args(inputs_.size());
    for (const ReductionVariable& reduction : form_.reductions)
      args[position_of(reduction.name)] = variable(reduction.name);
    for (std::size_t k = 0; k < terms.size(); ++k) {
      const Value column = detail::with_shape(eval(permuted(terms[k], order)), {count});
      args.push_back(k % 2 == 0 && are_characters_[k / 2] ? column.as_char() : column);
    }
    args.push_back(Turns{.count = count.known()}.value());
    const Values totals = SerialRun(host, lessons, 0).run(*form_.combine, args);
    for (std::size_t k = 0; k < form_.reductions.size(); ++k) variable(form_.reductions[k].name) = totals[k];
  }

  Value& variable(const std::string& name) { return inputs_[position_of(name)]; }

 private:
  [[nodiscard]] std::size_t position_of(const std::string& name) const {
    return static_cast<std::size_t>(std::ranges::find(outline_.inputs, name) - outline_.inputs.begin());
  }

  std::vector<Array> trace_turn(Interpreter& interpreter, std::span<const Array> counters,
                                std::span<const Global> globals) {
    Values args = inputs_;
    for (std::size_t level = 0; level < counters.size(); ++level)
      args[position_of(form_.counters[level])] = counters[level];
    for (const SlicedVariable& sliced : form_.sliced) {
      Values subscripts;
      for (const auto& axis : sliced.axes) {
        subscripts.push_back(!axis ? Value::colon()
                             : axis->offset == 0
                                 ? Value(counters[axis->level])
                                 : Value(exact(Op::add, counters[axis->level], axis->offset)));
      }
      args.push_back(index(variable(sliced.name), subscripts, sliced.name));
    }
    const Values outputs = interpreter.outputs_of(*form_.turn, args, globals);

    std::vector<Array> results;
    for (const SlicedVariable& sliced : form_.sliced) {
      const Value& before = args[inputs_.size() + results.size()];
      const Value& after = outputs[results.size()];
      if (!is_same_class(before, after) || !same(before.shape(), after.shape()))
        throw Abandoned{fmt::format("a turn may change the class or size of '{}'", sliced.name)};
      Extents shape;
      for (std::size_t axis = 0; axis < sliced.axes.size(); ++axis) {
        if (!sliced.axes[axis]) shape.push_back(extent_of(after.shape(), axis));
      }
      results.push_back(detail::with_shape(operand(after), shape));
    }
    are_characters_.clear();
    for (const ReductionVariable& reduction : form_.reductions) {
      const Value& output = outputs[form_.sliced.size() + are_characters_.size()];
      const MaybeUnset* maybe_unset = output.maybe_unset();
      const Value term = maybe_unset != nullptr ? maybe_unset->value
                         : output.is_defined()  ? output
                                                : Value::number(0);
      const bool is_single =
          term.is_array() && (term.is_scalar() || (!is_known(term.shape()) && maybe_unset == nullptr &&
                                                   assume(equals(term.count(), 1), are_characters_.size())));
      if (!is_single || (reduction.has_partial && term.type() != f64))
        throw Abandoned{fmt::format("the terms of '{}' are not scalars of one class", reduction.name)};
      are_characters_.push_back(term.is_char());
      results.push_back(detail::with_shape(term.element(0), {}));
      results.push_back(detail::with_shape(
          maybe_unset != nullptr ? Array(maybe_unset->is_set) : fixed_truth(output.is_defined()), {}));
    }
    return results;
  }

  const Outline& outline_;
  const ParallelForm& form_;
  Values inputs_;
  std::vector<Turns> levels_;
  /// The axis of the grid for each level.
  std::vector<int> axes_;
  std::vector<bool> are_characters_;
};

}  // namespace

std::optional<ParallelResult> run_in_parallel(const Outline& outline, const ParallelForm& form,
                                              const Values& inputs, const Turns& turns, Host& host,
                                              Lessons& lessons) {
  const bool is_parfor = outline.loop().is_parfor;
  const bool has_terms = !form.reductions.empty();
  if (has_terms ? !is_parfor && form.weight.time < least_time_with_terms : form.sliced.empty()) return {};
  const detail::Operation operation("loop", {});
  const Values placed = on_current_device(inputs);
  Watch watch(host, lessons);
  watch.has_gpu_arrays = std::ranges::any_of(inputs, has_gpu_array);
  std::vector<Global> globals = watch.globals();
  for (Global& global : globals) {
    if (std::ranges::count(outline.outputs, global.name) > 0)
      throw Abandoned{fmt::format("it assigns the global variable '{}'", global.name)};
    global.is_declared = false;
    global.is_read_only = true;
  }

  std::vector<Turns> levels{turns};
  double inner = 1;
  for (const Value& range :
       Interpreter(lessons.callees, nullptr, run_mapper, &watch).outputs_of(*form.ranges, placed, globals)) {
    if (levels.size() == form.counters.size()) break;
    const std::optional<Turns> level = as_turns(range);
    if (!level) return {};
    levels.push_back(*level);
    inner *= static_cast<double>(level->count);
  }
  watch.restart();
  if (has_terms) levels[0].count = std::min(turns.count, static_cast<std::int64_t>(most_terms / inner));
  const double elements = inner * static_cast<double>(levels[0].count);
  if (elements < least_turns) return {};
  watch.large = std::max(watch.large, static_cast<std::int64_t>(std::min(16 * elements, 0x1p48)));
  watch.device_draws = is_parfor;

  Grid grid(outline, form, placed, levels);
  for (const SlicedVariable& sliced : form.sliced) {
    if (!grid.variable(sliced.name).is_array())
      throw Abandoned{fmt::format("'{}' is not a numeric array before the loop", sliced.name)};
  }
  for (const ReductionVariable& reduction : form.reductions) {
    const Value& total = grid.variable(reduction.name);
    if (reduction.has_partial && (!total.is_array() || total.type() != f64)) return {};
  }
  std::vector<Array> results;
  {
    std::optional<SeededByHost> seeded;
    if (is_parfor) seeded.emplace(host);
    results = grid.map(watch, lessons, globals);
  }
  for (std::size_t k = 0; k < form.sliced.size(); ++k) grid.merge(k, results[k]);
  if (has_terms) grid.reduce(std::span(results).subspan(form.sliced.size()), host, lessons);
  grid.variable(form.counters[0]) = Value::number(levels[0].last());

  ParallelResult result{{}, levels[0].count, elements};
  for (const std::string& output : outline.outputs) result.outputs.push_back(grid.variable(output));
  return result;
}

}  // namespace weft::matlab

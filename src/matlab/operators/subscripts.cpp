#include "matlab/operators/subscripts.h"

#include <algorithm>
#include <cmath>

#include "array/experiment.h"
#include "array/fusion.h"
#include "matlab/operators/arguments.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "ops/fold.h"
#include "weft/elementwise.h"
#include "weft/reduce.h"

namespace weft::matlab {
namespace {

using detail::Pick;

constexpr std::string_view invalid_id = "Octave:invalid-index";
constexpr std::string_view beyond_id = "Octave:index-out-of-bounds";

/// Shows one subscript among the others, as in "a(_,3)".
std::string written(std::string_view name, const SubscriptContext& context, const std::string& subscript) {
  std::string text = name.empty() ? "index (" : fmt::format("{}(", name);
  for (std::size_t k = 0; k < context.count; ++k)
    text += (k > 0 ? "," : "") + (k == context.position ? subscript : "_");
  return text + ")";
}

std::string invalid_text(std::string_view name, const SubscriptContext& context,
                         const std::string& subscript) {
  return written(name, context, subscript) + ": subscripts must be either integers 1 to (2^63)-1 or logicals";
}

std::string number_text(double x) {
  const std::string text = fmt::format("{:g}", x);
  if (x == std::floor(x)) return std::abs(x) < 0x1p63 ? fmt::format("{:.0f}", x) : text;
  // As Octave does, it shows why 2.9999999 is not 3.
  return text.find_first_of(".ne") != std::string::npos ? text
                                                        : fmt::format("{}{:+g}", text, x - std::round(x));
}

/// Checks subscripts against one extent.
class Checker {
 public:
  Checker(const Extent& extent, const SubscriptContext& context)
      : limit_(context.use == SubscriptContext::Use::writing ? Extent::fixed(ir::max_elements) : extent),
        context_(context) {}

  [[nodiscard]] Array inside(const Array& positions) const {
    return exact(Op::in_range, positions, limit_.array());
  }

  /// `subscripts` are what the user wrote. Returns whether the check was left to the kernel.
  [[nodiscard]] bool require(const Array& condition, const Array& subscripts) const {
    if (literal_truth(condition) == true) return false;
    std::vector<Array> values{subscripts, limit_.array()};
    const auto traced = std::ranges::find_if_not(context_.shape, &Extent::is_known);
    const auto traced_axis = static_cast<std::size_t>(traced - context_.shape.begin());
    if (traced != context_.shape.end()) values.push_back(traced->array());
    return check(
        condition, values,
        [context = context_, name = std::string(context_.name), traced_axis](const detail::Fault& fault) {
          const double x = fault.real(0);
          const std::string text = number_text(x);
          if (!(x >= 1 && x < 0x1p63 && x == std::floor(x)))
            return Error(std::string(invalid_id), invalid_text(name, context, text));
          if (context.use == SubscriptContext::Use::writing) {
            return Error("Octave:out-of-memory",
                         "out of memory or dimension too large for Octave's index type");
          }
          if (context.use == SubscriptContext::Use::deleting) {
            return Error(std::string(beyond_id),
                         fmt::format("A({}) = []: index out of bounds: value {} out of bound {}",
                                     context.count == 1 ? "I" : "..,I,..", text, fault.integer(1)));
          }
          Extents shape = context.shape;
          if (traced_axis < shape.size()) shape[traced_axis] = fault.integer(2);
          if (context.count == shape.size()) shape[context.position] = fault.integer(1);
          return Error(std::string(beyond_id),
                       fmt::format("{}: out of bound {} (dimensions are {})", written(name, context, text),
                                   fault.integer(1), size_text(shape)));
        });
  }

  [[nodiscard]] const Extent& limit() const { return limit_; }

 private:
  Extent limit_;
  const SubscriptContext& context_;
};

/// Subscripts as positions, and whether each is a whole number.
struct Converted {
  explicit Converted(const Array& subscripts)
      : from_one(convert(subscripts, i64)),
        positions(exact(Op::sub, from_one, 1)),
        whole(is_float(subscripts.dtype()) ? exact(Op::eq, convert(from_one, subscripts.dtype()), subscripts)
                                           : fixed_truth(true)) {}

  Array from_one;
  Array positions;
  Array whole;
};

Pick pick_one(const Array& subscript, const Checker& checker) {
  const Converted converted(subscript);
  const bool guarded = checker.require(both(converted.whole, checker.inside(converted.positions)), subscript);
  return {.first = Extent(converted.positions), .guarded = guarded};
}

/// The step of a range, if it is known to be whole and not 0.
std::optional<Extent> whole_step(const Value& subscript) {
  const auto& range = subscript.numeric().range;
  const double step = range ? literal_number(Array(range->step)).value_or(0) : 0;
  if (!range || step == 0 || step != std::floor(step) || std::abs(step) > 0x1p31) return {};
  return Extent(convert(Array(range->step), i64));
}

Pick pick_span(const Progression& range, const Extent& step, const Checker& checker) {
  const Array start(range.first);
  const Converted first(start);
  // With a long step, the distance to the last position could overflow. So the count is capped at one that is
  // already out of bounds.
  const std::int64_t enough = ir::max_elements / std::abs(step.known()) + 2;
  const Extent count =
      std::abs(step.known()) < 1 << 14 ? range.count : Extent::combine(Op::min, range.count, enough);
  const Array last = exact(Op::add, first.positions, ((count - Extent::fixed(1)) * step).array());
  const Array first_fits = both(first.whole, checker.inside(first.positions));
  const Array fits = either(equals(range.count, 0), both(first_fits, checker.inside(last)));
  const bool guarded =
      checker.require(fits, choose(first_fits, convert(exact(Op::add, last, 1), f64), convert(start, f64)));
  return {.shape = {range.count}, .first = Extent(first.positions), .step = step, .guarded = guarded};
}

Pick pick_list(const Array& subscripts, const Checker& checker) {
  const Array flat(
      detail::for_reuse(detail::with_shape(subscripts, {count_of(subscripts.node()->shape)}).node()));
  const Converted converted(flat);
  const bool guarded = checker.require(both(converted.whole, checker.inside(converted.positions)), flat);
  Pick pick = Pick::listed(converted.positions);
  pick.guarded = guarded;
  return pick;
}

/// Keeps a checked list in its subscript, so that the next use (see plain.h) needs no check.
void remember_positions(const Value& subscript, const Selection& selection, const Checker& checker) {
  const NodePtr& list = selection.pick.list;
  // The next run of an audit may compute other positions.
  if (list->form != detail::Node::Form::array || detail::Experiment::current() != nullptr) return;
  list->note_below(checker.limit().known());
  subscript.numeric().positions = list;
  subscript.numeric().are_distinct = selection.pick.distinct;
}

Pick pick_mask(const Value& mask, const Checker& checker) {
  const Array short_enough =
      either(equals(mask.count(), checker.limit()), exact(Op::le, mask.count(), checker.limit()));
  Pick pick =
      mask.is_scalar() ? Pick::whole(Extent(convert(operand(mask), i64))) : Pick::masked(mask.array());
  if (literal_truth(short_enough) == true) return pick;
  const Array positions = pick.list ? Array(pick.list) : all_zeros(i64, pick.shape);
  pick.guarded = checker.require(checker.inside(positions), exact(Op::add, positions, 1));
  return pick;
}

Extents mask_shape(const Extents& mask, const Extent& count) {
  if (detail::is_single(mask)) return {count, count};
  if (const auto axis = vector_axis(mask)) return vector_along(*axis, count);
  const Array is_row =
      mask.size() == 2 ? both(equals(mask[0], 1), negation(equals(count, 1))) : fixed_truth(false);
  if (assume(negation(is_row))) return vector_along(0, count);
  const Extent one = Extent::fixed(1);
  return {choose(is_row, one, count), choose(is_row, count, one)};
}

std::vector<std::int64_t> known_positions(const std::vector<double>& numbers, bool is_mask,
                                          const Checker& checker) {
  std::vector<std::int64_t> positions;
  double largest = 0;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (is_mask && numbers[k] == 0) continue;
    const double x = is_mask ? static_cast<double>(k + 1) : numbers[k];
    if (!(x >= 1 && x < 0x1p63 && x == std::floor(x))) (void)pick_one(operand(Value::number(x)), checker);
    largest = std::max(largest, x);
    positions.push_back(static_cast<std::int64_t>(x) - 1);
  }
  if (!positions.empty()) (void)pick_one(operand(Value::number(largest, Origin::host)), checker);
  return positions;
}

}  // namespace

bool Selection::is_known() const {
  return positions || (!pick.list && pick.first.is_known() && detail::is_known(pick.shape));
}

Extent Selection::reach() const {
  if (positions) {
    const std::int64_t top = positions->empty() ? 0 : std::ranges::max(*positions) + 1;
    return is_fixed ? Extent::fixed(top) : Extent(top);
  }
  const Extent zero = Extent::fixed(0);
  const Extent one = Extent::fixed(1);
  if (pick.list) {
    const Array top = detail::fold(Op::max, exact(Op::add, Array(pick.list), 1), detail::Folding(pick.shape));
    const Extent needed = Extent::combine(Op::max, Extent(top), zero);
    if (!in_kernel()) pick.list->note_below(needed.known());
    return needed;
  }
  const bool rising = !pick.shape.empty() && pick.step.known() > 0;
  const Extent top = (rising ? pick.first + (count() - one) * pick.step : pick.first) + one;
  return choose(equals(count(), 0), zero, top);
}

bool is_colon(const Value& subscript) {
  return subscript.kind() == Value::Kind::colon ||
         (subscript.is_char() && subscript.is_scalar() && known_text(subscript) == ":");
}

Selection select(const Value& subscript, const Extent& extent, const SubscriptContext& context) {
  if (is_colon(subscript)) {
    return {.pick = Pick::whole(extent),
            .shape = vector_along(0, extent),
            .is_colon = true,
            .is_fixed = extent.is_fixed()};
  }
  if (!subscript.is_array()) {
    raise(invalid_id, "{}", invalid_text(context.name, context, fmt::format("<{}>", subscript.class_name())));
  }
  if (is_complex(subscript.type())) {
    check(is_real(subscript), invalid_id,
          written(context.name, context, "<complex>") +
              ": subscripts must be real (forgot to initialize i or j?)");
    return select(real(operand(subscript)), extent, context);
  }
  const Checker checker(extent, context);
  const bool is_mask = subscript.type() == boolean;
  Selection selection{.shape = subscript.shape(), .is_fixed = is_fixed(subscript)};
  if (subscript.is_scalar() && !is_mask) {
    selection.pick = pick_one(operand(subscript), checker);
  } else if (const auto step = is_mask ? std::nullopt : whole_step(subscript)) {
    selection.pick = pick_span(*subscript.numeric().range, *step, checker);
  } else if (const auto numbers = known_numbers(subscript)) {
    selection.positions = known_positions(*numbers, is_mask, checker);
    const std::int64_t count = std::ssize(*selection.positions);
    const bool distinct =
        std::ranges::adjacent_find(*selection.positions, std::greater_equal{}) == selection.positions->end();
    selection.pick = {.shape = {selection.is_fixed ? Extent::fixed(count) : Extent(count)},
                      .distinct = distinct,
                      .guarded = !extent.is_known()};
  } else {
    selection.pick = is_mask ? pick_mask(subscript, checker) : pick_list(subscript.array(), checker);
    if (!is_mask && !in_kernel()) remember_positions(subscript, selection, checker);
  }
  if (is_mask) selection.shape = mask_shape(subscript.shape(), selection.count());
  return selection;
}

Values on_host(std::span<const Value> subscripts) {
  Values known(subscripts.begin(), subscripts.end());
  for (Value& subscript : known) {
    if (!subscript.is_array() || is_known(subscript)) continue;
    std::vector<NodePtr> elements;
    for (const double x : required_numbers(subscript, "a subscript of a cell array or struct array")) {
      elements.push_back(constant(x, subscript.type()).node());
    }
    subscript = collect(subscript.type(), subscript.shape(), std::move(elements));
  }
  return known;
}

Extents folded(const Extents& shape, std::size_t count) {
  Extents result = shape;
  result.resize(count, Extent::fixed(1));
  if (count < shape.size())
    result.back() = count_of(Extents(shape.begin() + std::ssize(result) - 1, shape.end()));
  return result;
}

detail::Picks picks_of(const Selections& selections) {
  detail::Picks picks;
  for (const Selection& selection : selections) {
    picks.push_back(selection.pick);
    if (!selection.positions) continue;
    const auto list = std::make_shared<std::vector<std::int64_t>>(*selection.positions);
    const Value positions = Value::host(i64, {std::ssize(*list)}, {list, list->data()},
                                        selection.is_fixed ? Origin::fixed : Origin::host);
    picks.back().list = detail::with_shape(positions.array(), selection.pick.shape).node();
  }
  return picks;
}

std::vector<std::size_t> positions_of(const Selections& selections, const Extents& shape) {
  std::vector<std::size_t> positions{0};
  std::int64_t stride = 1;
  for (std::size_t axis = 0; axis < selections.size(); stride *= shape[axis++].known()) {
    const Selection& selection = selections[axis];
    std::vector<std::size_t> next;
    for (std::int64_t k = 0; k < selection.count().known(); ++k) {
      const std::int64_t at = selection.positions
                                  ? (*selection.positions)[static_cast<std::size_t>(k)]
                                  : selection.pick.first.known() + k * selection.pick.step.known();
      for (const std::size_t inner : positions) next.push_back(inner + static_cast<std::size_t>(at * stride));
    }
    positions = std::move(next);
  }
  return positions;
}

Extents vector_along(std::size_t axis, const Extent& count) {
  Extents shape(std::max<std::size_t>(axis + 1, 2), Extent::fixed(1));
  shape[axis] = count;
  return shape;
}

}  // namespace weft::matlab

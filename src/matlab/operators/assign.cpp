// Writing through subscripts, which may grow the target.
#include <algorithm>

#include "array/difference.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/indexing.h"
#include "matlab/operators/plain.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/classes.h"
#include "matlab/values/containers.h"
#include "matlab/values/error.h"
#include "matlab/values/maybe_empty.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/numeric.h"
#include "matlab/values/scalars.h"
#include "matlab/values/session.h"
#include "ops/sizes.h"
#include "weft/elementwise.h"

namespace weft::matlab {
namespace {

constexpr std::string_view resize_id = "Octave:invalid-resize";
constexpr std::string_view resize_text =
    "Invalid resizing operation or ambiguous assignment to an out-of-bounds array element";

Extents without_ones(Extents shape) {
  erase_if(shape, [](const Extent& extent) { return extent.is(1); });
  return shape;
}

/// Where an assignment writes, and the target's shape before and after it.
class Plan {
 public:
  Plan(const Value& target, std::span<const Value> subscripts, const Extents& source) : target_(target) {
    subscripts.size() == 1 ? plan_linear(subscripts.front()) : plan_by_axes(subscripts, source);
    if (grows()) detail::check_sizes(after);
  }

  [[nodiscard]] bool is_linear() const { return selections.size() == 1; }
  [[nodiscard]] bool grows() const { return !same(before, after); }
  [[nodiscard]] Extents counts() const {
    Extents shape;
    for (const Selection& selection : selections) shape.push_back(selection.count());
    return shape;
  }
  /// The target's shape when all is done.
  [[nodiscard]] Extents result() const {
    return grows() || before.size() >= target_.shape().size() ? after : target_.shape();
  }
  /// Whether the old elements keep their linear positions.
  [[nodiscard]] bool appends() const {
    const auto first =
        std::ranges::mismatch(before, after, [](const Extent& a, const Extent& b) { return same(a, b); }).in1;
    return is_linear() || first == before.end() ||
           std::all_of(first + 1, before.end(), [](const Extent& e) { return e.is(1); });
  }

  /// The axis along which a whole array grows, if the picks are exactly what it gains.
  [[nodiscard]] std::optional<std::size_t> appended_axis(const detail::Picks& picks) const {
    if (before.size() != after.size() || count_of(before).is(0)) return {};
    std::optional<std::size_t> axis;
    for (std::size_t k = 0; k < before.size(); ++k) {
      if (same(before[k], after[k])) continue;
      if (axis) return {};
      axis = k;
    }
    for (std::size_t k = 0; axis && k < picks.size(); ++k) {
      const std::size_t along = is_linear() ? *axis : k;
      const Extent first = along == *axis ? before[along] : Extent(0);
      const bool covers = same(picks[k].first, first) && same(count_of(picks[k].shape), after[along] - first);
      if (picks[k].list || !picks[k].step.is(1) || !covers) return {};
    }
    return axis;
  }

  Selections selections;
  Extents before;
  Extents after;

 private:
  /// The extent that an axis needs. Most assignments stay inside, and code that can rely on that is faster.
  [[nodiscard]] Extent grown(const Extent& extent, const Value& subscript, std::size_t axis) const {
    if (!in_kernel() && subscript.is_array() && subscript.type() == boolean &&
        subscript.count().known() <= extent.known())
      return extent;
    const Extent reach = selections[axis].reach();
    if (in_kernel() && !extent.is_known() && subscript.is_scalar() && subscript.type() == f64) {
      const auto beyond = detail::whole_difference(operand(subscript), convert(extent.array(), f64));
      if (beyond) return beyond->known() > 0 ? reach : extent;
    }
    const bool started_empty = extent.is(0) || maybe_empty_of(target_) != nullptr;
    const Array inside = exact(Op::le, reach, extent);
    if (started_empty ? literal_truth(inside) == true : assume(inside, axis)) return extent;
    return Extent::combine(Op::max, extent, reach);
  }

  void plan_linear(const Value& subscript) {
    before = after = target_.shape();
    const Extent count = target_.count();
    selections.push_back(select(subscript, count, {{}, before, 0, 1, SubscriptContext::Use::writing}));
    if (selections.front().is_colon) return;
    const Extent needed = grown(count, subscript, 0);
    if (same(needed, count)) return;
    const Array stays = equals(needed, count);
    const Array row = before.size() == 2 ? exact(Op::le, before[0], Extent::fixed(1)) : fixed_truth(false);
    const Array column = before.size() == 2 ? equals(before[1], 1) : fixed_truth(false);
    check(either(stays, either(row, column)), resize_id, std::string(resize_text));
    const Extent one = Extent::fixed(1);
    if (before[0].is(1) || literal_truth(row) == true) {
      after = vector_along(1, needed);
    } else if (before[1].is(1) && assume(either(either(stays, negation(row)), equals(needed, 1)))) {
      after = vector_along(0, needed);
    } else {
      after[0] = choose(stays, before[0], choose(row, one, needed));
      after[1] = choose(stays, before[1], choose(row, needed, one));
    }
  }

  /// When the target is `[]`, a colon takes its extent from the right-hand side.
  static Extents inferred(std::span<const Value> subscripts, const Extents& source) {
    const auto is_scalar = [](const Value& subscript) {
      return !is_colon(subscript) && subscript.is_scalar();
    };
    const auto spans = std::ssize(subscripts) - std::ranges::count_if(subscripts, is_scalar);
    const bool aligned = spans == std::ssize(source) || std::ranges::all_of(subscripts, is_colon);
    const Extents offered = aligned ? source : without_ones(source);
    Extents shape;
    for (std::size_t next = 0; const Value& subscript : subscripts) {
      shape.push_back(is_scalar(subscript) ? Extent::fixed(0) : extent_of(offered, next++));
    }
    return shape;
  }

  void plan_by_axes(std::span<const Value> subscripts, const Extents& source) {
    const std::size_t count = subscripts.size();
    before = folded(target_.shape(), count);
    const MaybeEmpty* maybe_empty = maybe_empty_of(target_);
    if (maybe_empty != nullptr && !std::ranges::all_of(subscripts, is_colon)) {
      before = folded(maybe_empty->otherwise, count);
      for (std::size_t axis = 0; axis < count; ++axis) {
        if (!is_colon(subscripts[axis]))
          before[axis] = choose(Array(maybe_empty->when), Extent::fixed(0), before[axis]);
      }
    }
    Extents spanned = is_0x0(target_) ? inferred(subscripts, source) : before;
    for (std::size_t axis = 0; maybe_empty != nullptr && axis < count; ++axis) {
      if (!is_colon(subscripts[axis])) continue;
      const Extent wanted = inferred(subscripts, source)[axis];
      const Array as_usual = either(negation(Array(maybe_empty->when)), equals(wanted, before[axis]));
      if (!before[axis].is_known() || !assume(as_usual, axis))
        spanned[axis] = choose(Array(maybe_empty->when), wanted, before[axis]);
    }
    SubscriptContext context{{}, before, 0, count, SubscriptContext::Use::writing};
    for (; context.position < count; ++context.position) {
      const std::size_t axis = context.position;
      selections.push_back(select(subscripts[axis], spanned[axis], context));
      after.push_back(selections.back().is_colon ? spanned[axis]
                                                 : grown(before[axis], subscripts[axis], axis));
    }
    if (count < target_.shape().size() && grows()) {
      for (std::size_t axis = 0; axis < count; ++axis)
        check(equals(before[axis], after[axis]), resize_id, std::string(resize_text));
      after = before;
    }
    while (after.size() > 2 && after.back().is(1) && before.back().is(1) && selections.back().count().is(1)) {
      selections.pop_back();
      before.pop_back();
      after.pop_back();
    }
  }

  Value target_;
};

/// Whether the right-hand side has the size of what is selected.
Array conforms(const Plan& plan, const Extents& source) {
  const Extents wanted = without_ones(plan.counts());
  const Extents given = without_ones(source);
  Array counts_agree = equals(count_of(wanted), count_of(given));
  if (plan.is_linear()) return counts_agree;
  const Array nothing = both(equals(count_of(wanted), 0), counts_agree);
  if (wanted.size() != given.size()) return is_known(wanted) && is_known(given) ? nothing : counts_agree;
  NodePtr agree = fixed_truth(true).node();
  for (std::size_t k = 0; k < wanted.size(); ++k)
    agree = both(Array(agree), equals(wanted[k], given[k])).node();
  return either(Array(agree), nothing);
}

void require_conforming(const Plan& plan, const Extents& source) {
  if (detail::is_single(source)) return;
  const Extents wanted = plan.counts();
  check(either(conforms(plan, source), equals(count_of(source), 1)), "Octave:nonconformant-args",
        {count_of(wanted).array(), count_of(source).array()}, [wanted, source](const detail::Fault& fault) {
          const auto text = [](Extents shape, std::int64_t count) {
            if (const auto axis = vector_axis(shape)) shape[*axis] = count;
            return size_text(normalized(shape));
          };
          return fmt::format("=: nonconformant arguments (op1 is {}, op2 is {})",
                             text(wanted, fault.integer(0)), text(source, fault.integer(1)));
        });
}

/// The right-hand side in the shape of the picks, or as a scalar.
Array fitted(const Array& value, const Extents& shape) {
  const Extent count = count_of(value.node()->shape);
  if (count.is(1)) return value;
  if (assume(equals(count, count_of(shape)))) return detail::with_shape(value, shape);
  const Array positions =
      exact(Op::min, detail::positions(count_of(shape)), (count - Extent::fixed(1)).array());
  detail::Pick repeating = detail::Pick::listed(positions);
  repeating.guarded = true;
  return detail::with_shape(detail::take(value, {repeating}), shape);
}

/// Writes items on the host. Each element has `width` of them.
template <class T>
std::vector<T> written(const Plan& plan, std::vector<T> items, const std::vector<T>& source,
                       std::size_t width, const T& filler) {
  const Extents seen = plan.is_linear() ? Extents{count_of(plan.after)} : plan.after;
  const auto copy = [&](const std::vector<std::size_t>& positions, const std::vector<T>& from,
                        std::vector<T>& to) {
    for (std::size_t k = 0; k < positions.size() * width; ++k)
      to[positions[k / width] * width + k % width] = from[k % from.size()];
  };
  if (plan.grows()) {
    Selections old;
    for (const Extent& extent : plan.is_linear() ? Extents{count_of(plan.before)} : plan.before) {
      old.push_back({.pick = detail::Pick::whole(extent)});
    }
    std::vector<T> larger(static_cast<std::size_t>(count_of(plan.after).known()) * width, filler);
    copy(positions_of(old, seen), items, larger);
    items = std::move(larger);
  }
  copy(positions_of(plan.selections, seen), source, items);
  return items;
}

Value assigned_container(const Value& target, std::span<const Value> subscripts, const Value& value) {
  const bool cells = target.is_cell() || (!target.is_struct() && value.is_cell());
  const bool fresh = target.is_array() && target.is_empty();
  if (cells ? !fresh && !target.is_cell() : (!fresh && !target.is_struct()) || !value.is_struct()) {
    raise("", "operator = undefined for '{}' by '{}' operations", target.class_name(), value.class_name());
  }
  Container source =
      cells && !value.is_cell() ? Container{false, scalar_shape(), {}, {value}} : value.container();
  Container result = fresh ? Container{!cells, target.shape(), {}, {}} : target.container();
  if (!cells) {
    std::vector<std::string> fields = result.fields;
    std::ranges::copy_if(source.fields, std::back_inserter(fields),
                         [&](const std::string& field) { return !field_number(result, field); });
    result = with_fields(result, fields);
    source = with_fields(source, fields);
  }
  const Plan plan(target, on_host(subscripts), source.shape);
  require_conforming(plan, source.shape);
  result.items = written(plan, std::move(result.items), source.items, width_of(result), Value::empty());
  result.shape = plan.result();
  return Value(std::move(result));
}

/// The target keeps its class, unless that cannot hold the value's kind of number.
DType assigned_type(const Value& target, const Value& value) {
  const DType type = target.type();
  const bool plain = target.is_char() || type == boolean;
  if (is_complex(value.type())) return plain ? c128 : is_integer(type) ? value.type() : complex_type(type);
  const bool widens = value.type() == f32 || (target.is_char() && is_integer(arithmetic_type(value)));
  return plain && widens ? f64 : type;
}

/// The old elements, with zeros where the target grows.
Array padded(const Array& old, const Plan& plan) {
  if (!plan.grows()) return detail::with_shape(old, plan.before);
  if (count_of(plan.before).is(0)) return all_zeros(old.dtype(), plan.after);
  Extents shape = plan.is_linear() ? Extents{count_of(plan.before)} : plan.before;
  const Extents goal = plan.is_linear() ? Extents{count_of(plan.after)} : plan.after;
  NodePtr result = detail::with_shape(old, shape).node();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (same(shape[axis], goal[axis])) continue;
    shape[axis] = goal[axis] - shape[axis];
    result = detail::concatenate_along({Array(result), all_zeros(old.dtype(), shape)}, axis).node();
    shape[axis] = goal[axis];
    result = detail::with_shape(Array(result), shape).node();
  }
  return detail::with_shape(Array(result), plan.after);
}

/// Writes to the local array that holds the target, or to a new one.
Value written_locally(Session& session, const Value& target, const Plan& plan, const detail::Picks& picks,
                      const Array& value) {
  std::uint32_t growing = 0;
  std::uint32_t resizable = 0;
  for (std::size_t axis = 0; axis < plan.after.size(); ++axis) {
    const bool changes = !same(plan.after[axis], plan.before[axis]);
    growing |= (changes || !same(plan.after[axis], extent_of(target.shape(), axis)) ? 1U : 0U) << axis;
    resizable |= (changes && !plan.after[axis].is_known() ? 1U : 0U) << axis;
  }
  const frontend::Backing* backing = session.current_backing(target);
  const bool in_place = backing != nullptr && backing->rank == plan.after.size() &&
                        (growing & ~backing->resizable) == 0 && plan.appends();
  const auto variable = in_place
                            ? backing->variable
                            : std::make_shared<detail::Variable>(padded(target.array(), plan), resizable);
  if (in_place && growing != 0) {
    const NodePtr source = variable->detached(value.node());
    const Extent old_count = count_of(plan.before);
    variable->resize(plan.after);
    const auto added = detail::Pick::span(old_count, count_of(plan.after) - old_count, Extent::fixed(1));
    detail::put(*variable, {added}, constant(0, target.type()));
    detail::put(*variable, picks, Array(source));
  } else {
    detail::put(*variable, picks, value);
  }
  session.writes.add(*variable);
  const Value result = backed_by(session.writes.read(variable, in_place ? backing->resizable : resizable));
  return plan.after.size() < target.shape().size() ? reshaped(result, plan.result()) : result;
}

/// Whether it is `a(mask) = scalar`, which needs no list of positions.
bool is_masked_fill(const Value& target, std::span<const Value> subscripts, const Value& value) {
  const Value& mask = subscripts.front();
  return subscripts.size() == 1 && value.is_scalar() && mask.is_array() && mask.type() == boolean &&
         !is_known(mask) && same(mask.count(), target.count());
}

void assign_array(Value& target, std::span<const Value> subscripts, const Value& given) {
  // Only a floating target keeps its class when it takes a complex value.
  if (is_complex(given.type()) && kind_of(target.type()) < Kind::real &&
      decide(is_real(given),
             "storing a value that is complex for some elements only in an integer, logical or char array "
             "cannot run in a kernel; convert the array to double first")) {
    return assign_array(target, subscripts, real(given.array()));
  }
  const DType type = assigned_type(target, given);
  const bool characters = target.is_char() && type == u8;
  const auto finish = [&](const Value& result) {
    target = characters ? result.as_char() : as_result(result);
  };
  const Value value = to_class(as_element(given), type);
  Value old = target.type() == type ? target : to_class(target, type);
  if (is_masked_fill(target, subscripts, value)) {
    const Array mask = detail::with_shape(subscripts.front().array(), old.shape());
    const Array filled = detail::expand(choose(mask, operand(value), old.array()), old.shape());
    return finish(Value(Numeric{.type = type,
                                .shape = old.shape(),
                                .node = filled.node(),
                                .maybe_empty = old.numeric().maybe_empty}));
  }

  std::optional<Plan> plan(std::in_place, old, subscripts, value.shape());
  require_conforming(*plan, value.shape());
  Session* session = Session::of_current_trace();
  const Extents shape = plan->result();
  const bool known =
      is_known(old) && is_known(value) && std::ranges::all_of(plan->selections, &Selection::is_known);
  const bool in_registers = session != nullptr && session->current_backing(old) == nullptr &&
                            is_known(value.shape()) && is_known(old.shape()) &&
                            std::ranges::all_of(plan->selections, &Selection::is_fixed);
  if (is_known(shape) && (is_listable(normalized(shape)) ? known || in_registers : known && characters)) {
    return finish(collect(type, normalized(shape),
                          written(*plan, elements_of(old), elements_of(value), 1, constant(0, type).node())));
  }
  if (count_of(plan->counts()).is(0) && !plan->grows()) return finish(old);

  const detail::Picks picks = picks_of(plan->selections);
  const Array source = fitted(operand(value), detail::shape_of(picks));
  if (session != nullptr) {
    const Value result = written_locally(*session, old, *plan, picks, source);
    // Writing nothing leaves `[]` as it is.
    const MaybeEmpty* maybe_empty = maybe_empty_of(old);
    const bool may_stay = maybe_empty != nullptr && plan->is_linear() && !subscripts.front().is_scalar();
    return finish(may_stay ? empty_where(both(Array(maybe_empty->when), equals(result.count(), 0)), result)
                           : result);
  }

  if (const auto axis = plan->appended_axis(picks); axis && old.shape().size() <= shape.size()) {
    Extents added = plan->after;
    added[*axis] = plan->after[*axis] - plan->before[*axis];
    const Array part = detail::with_shape(detail::fit_to(source, detail::shape_of(picks)), added);
    return finish(detail::concatenate_along({old.array(), part}, *axis));
  }

  // Every other reference is released, so that the write can happen in place.
  NodePtr node = padded(old.array(), *plan).node();
  const bool same_elements = !plan->grows() && target.type() == type;
  plan.reset();
  old = Value();
  if (same_elements) target = Value();
  try {
    detail::put(node, picks, source);
  } catch (...) {
    if (same_elements) finish(detail::with_shape(Array(node), shape));
    throw;
  }
  finish(detail::with_shape(Array(node), shape));
}

}  // namespace

void assign(Value& target, std::span<const Value> subscripts, const Value& value) {
  if (subscripts.empty()) raise("", "invalid empty index in indexed assignment");
  value.require_usable();
  if (plain_assign(target, subscripts, value)) return;
  Value fresh = Value::empty();
  if (!target.is_defined() && value.is_array())
    fresh = like(value, Value::host(value.type(), {0, 0}, nullptr, Origin::fixed));
  Value& changed = target.is_defined() ? target : fresh;
  if (changed.is_array() && value.is_array()) {
    assign_array(changed, subscripts, value);
  } else {
    changed = assigned_container(changed, subscripts, value);
  }
  if (&changed == &fresh) target = fresh;
}

}  // namespace weft::matlab

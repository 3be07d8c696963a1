#include "ops/scatter.h"

#include <limits>

#include "array/evaluate.h"
#include "array/job.h"
#include "array/map.h"

namespace weft::detail {
namespace {

using ir::Op;
using ir::Value;

/// For each position that a list names, the last entry that names it. Other positions are left unset.
struct LastWriters {
  LastWriters(const NodePtr& list, const Extent& extent, runtime::Context& device)
      : type(count_of(list->shape).known() <= std::numeric_limits<std::int32_t>::max() ? i32 : i64),
        buffer(allocate(device, type, {extent})) {
    for (const bool clearing : {true, false}) {
      Job job(device, list->shape, Reason::alone);
      job.read(list, Use::own_element);
      job.uses(buffer);
      job.uses(size_of(type) << 1U | (clearing ? 1U : 0U));
      job.run([&](Lowering& out, Index& index) {
        const Value position = out.element(list, index).re;
        const std::uint32_t id = out.bind(buffer, type, true).id;
        clearing ? out.store(id, position, out.number(type, 0))
                 : out.atomic(Op::max, id, position, out.cast(index.linear(out), type));
      });
    }
  }

  [[nodiscard]] Value wins(Lowering& out, const NodePtr& list, std::span<const Value> at) const {
    Index entry(list->shape, std::vector(at.begin(), at.end()));
    const Value position = out.element(list, entry).re;
    const Value winner = out.cast(out.get(out.bind(buffer, type, false), position).re, i64);
    return out.op(Op::eq, winner, entry.linear(out));
  }

  DType type;
  runtime::BufferPtr buffer;
};

}  // namespace

void scatter(const runtime::BufferPtr& buffer, const Extents& whole, const Picks& picks, const NodePtr& value,
             Visibility visibility) {
  if (const auto position = value->form == Node::Form::literal ? known_position(picks, whole) : std::nullopt)
    return poke(*buffer, value->type, *position, value->literal);
  runtime::Context& device = buffer->context();
  const bool uniform = is_single(value->shape);
  const Extents shape = shape_of(picks);
  const NodePtr fitted = value->form == Node::Form::literal || same(value->shape, shape)
                             ? value
                             : expand(Array(value), shape).node();

  Job job(device, shape, Reason::alone);
  job.linear = picks.size() == 1;
  job.in_place = visibility == Visibility::visible;
  job.read(fitted, Use::own_element);
  job.uses(buffer);
  job.uses(whole);
  job.uses(numbers_of(picks));
  SmallVector<std::optional<LastWriters>, 2> winners(picks.size());
  for (std::size_t k = 0; k < picks.size(); ++k) {
    const Pick& pick = picks[k];
    const bool may_repeat = !pick.distinct && !uniform;
    job.uses(pick.shape.size() << 1U | (may_repeat ? 1U : 0U));
    if (pick.list) job.read(pick.list, picks.size() == 1 && !may_repeat ? Use::own_element : Use::anywhere);
    if (!may_repeat) continue;
    const LastWriters& last =
        winners[k].emplace(pick.list, picks.size() == 1 ? count_of(whole) : whole[k], device);
    job.uses(last.buffer);
    job.uses(size_of(last.type));
  }
  job.run([&](Lowering& out, Index& index) {
    const Scalar x = out.element(fitted, index);
    const Value position = locate(out, picks, whole, index).linear(out);
    Value last = out.truth(true);
    std::size_t axis = 0;
    for (std::size_t k = 0; k < picks.size(); axis += picks[k++].shape.size()) {
      if (const std::optional<LastWriters>& winner = winners[k]) {
        const auto at = std::span(index.axes(out)).subspan(axis, picks[k].shape.size());
        last = out.op(Op::bit_and, last, winner->wins(out, picks[k].list, at));
      }
    }
    out.begin_if(last);
    out.put(out.bind(buffer, value->type, true), position, x);
    out.end();
  });
}

}  // namespace weft::detail

#include <algorithm>
#include <map>

#include "analysis/ranges.h"
#include "ir/invariant.h"
#include "passes/passes.h"
#include "passes/rewriter.h"

namespace weft::passes {
namespace {

/// A copy pays when each value is read this often, and at least this part of each row is read.
constexpr double least_reuse = 4;
constexpr double least_coverage = 0.25;

class Repacker final : public Rewriter {
 public:
  explicit Repacker(const Kernel& kernel)
      : Rewriter(kernel),
        ranges_(find_ranges(kernel)),
        parents_(find_parents(kernel)),
        invariant_(ir::find_invariants(kernel)),
        shapes_(kernel.size()) {
    for (Value at = 0; at < in.size(); ++at) {
      shapes_[at] = shape_of(at);
      if (in[at].op == Op::load) consider(at);
    }
    std::erase_if(groups_, [](const auto& entry) { return !entry.second.pays; });
  }

  Prepared prepare() {
    Kernel kernel = run();
    std::vector<Repack> repacks;
    repacks.reserve(groups_.size());
    for (const auto& [key, group] : groups_) repacks.push_back(group.repack);
    return {std::move(kernel), std::move(repacks)};
  }

 private:
  /// How a value changes from lane to lane.
  struct Shape {
    bool varies = false;
    /// If it is this product of the index along axis 0 and a stride, plus something that does not vary.
    Value product = no_value;
    /// The axes and counters that it depends on, or `anything`.
    std::vector<Value> sources{};
  };
  static constexpr Value anything = no_value;

  /// The loads from one buffer with one stride.
  struct Group {
    Repack repack{.reach = 0};
    double reads = 0;
    bool pays = false;
    Value pitch = no_value;
  };
  using GroupKey = std::tuple<std::uint64_t, bool, std::uint64_t>;

  [[nodiscard]] bool is_lane(Value value) const { return in[value].op == Op::index && in[value].imm == 0; }

  [[nodiscard]] Value stride_of(Value product) const {
    return in[product].args.at(is_lane(in[product].args[0]) ? 1 : 0);
  }

  [[nodiscard]] Shape shape_of(Value at) const {
    constexpr std::size_t most_sources = 16;
    const Inst& inst = in[at];
    if (inst.op == Op::index || inst.op == Op::for_ || inst.op == Op::reduce) {
      return {.varies = is_lane(at), .sources = {at}};
    }
    if (!is_expression(inst.op)) return {.varies = true, .sources = {anything}};
    Shape shape;
    for_each_operand(inst, [&](Value operand) {
      shape.varies = shape.varies || shapes_[operand].varies;
      for (const Value source : shapes_[operand].sources) {
        if (std::ranges::count(shape.sources, source) == 0) shape.sources.push_back(source);
      }
    });
    if (shape.sources.size() > most_sources) shape.sources = {anything};
    const Value a = inst.args[0];
    const Value b = inst.args[1];
    if (inst.op == Op::mul && (is_lane(a) || is_lane(b))) {
      const Value stride = stride_of(at);
      const bool on_host = invariant_[stride] || in[stride].op == Op::constant;
      if (on_host && ranges_[stride].low >= 1 && ranges_[stride].high > 1) shape.product = at;
    } else if ((inst.op == Op::add || inst.op == Op::sub) && !shapes_[b].varies) {
      shape.product = shapes_[a].product;
    } else if (inst.op == Op::add && !shapes_[a].varies) {
      shape.product = shapes_[b].product;
    }
    return shape;
  }

  [[nodiscard]] GroupKey key_of(Value load) const {
    const Value stride = stride_of(shapes_[in[load].args[0]].product);
    const bool is_constant = in[stride].op == Op::constant;
    return {in[load].imm, is_constant, is_constant ? in[stride].imm : stride};
  }

  [[nodiscard]] bool is_strided(Value at) const {
    return in[at].op == Op::load && !in.buffers[in[at].imm].written &&
           shapes_[in[at].args[0]].product != no_value;
  }

  void consider(Value load) {
    if (!is_strided(load)) return;
    const Value index = in[load].args[0];
    const std::vector<Value>& sources = shapes_[index].sources;
    // The most values that one element reads here, and the most times that each is read.
    double reads = 1;
    double reuse = 1;
    for (Value region = parents_[load]; region != no_value; region = parents_[region]) {
      if (in[region].op != Op::for_ && in[region].op != Op::reduce) continue;
      (std::ranges::count(sources, region) > 0 ? reads : reuse) *=
          static_cast<double>(ranges_[region].high) + 1;
    }
    for (std::size_t axis = 1; axis < in.domain.size(); ++axis) {
      const auto is_axis = [&](Value source) {
        return source == anything || (in[source].op == Op::index && in[source].imm == axis);
      };
      if (std::ranges::none_of(sources, is_axis)) reuse *= static_cast<double>(ranges_[in.domain[axis]].high);
    }
    Group& group = groups_[key_of(load)];
    group.repack.source = static_cast<std::uint32_t>(in[load].imm);
    group.repack.stride = stride_of(shapes_[index].product);
    group.repack.reach = std::max(group.repack.reach, std::min(ranges_[index].high, ir::max_elements) + 1);
    if (reuse >= least_reuse) group.reads += reads;
    group.pays = group.reads >= least_coverage * static_cast<double>(ranges_[group.repack.stride].high);
  }

  void begin() override {
    for (auto& [key, group] : groups_) {
      Repack& repack = group.repack;
      for (const Value at : ir::find_dependencies(in, std::array{repack.stride})) copy(at);
      repack.stride = map[repack.stride];
      repack.copy = out.buffer(in.buffers[repack.source].type, false);
      repack.pitch = static_cast<std::uint32_t>(out.kernel.params.size());
      group.pitch = out.param({.bakeable = false, .bounded = true, .high = 2 * ir::max_elements});
    }
  }

  Value visit(Value at) override {
    const auto found = is_strided(at) ? groups_.find(key_of(at)) : groups_.end();
    if (found == groups_.end()) return copy(at);
    const Group& group = found->second;
    const Value stride = group.repack.stride;
    const Value index = in[at].args[0];
    const Value offset = out.sub(map[index], map[shapes_[index].product]);
    // The offset may be negative, so the division rounds down.
    const Value remainder = out.op(Op::rem, offset, stride);
    const Value borrow = out.cast(out.op(Op::lt, remainder, out.integer(0)), i64);
    const Value row = out.add(remainder, out.mul(borrow, stride));
    const Value shift = out.sub(out.div(offset, stride), borrow);
    const Value start = out.add(out.mul(row, group.pitch), shift);
    map[at] = out.load(group.repack.copy, out.add(start, out.emit(Op::index, i64, {}, 0)));
    return at + 1;
  }

  std::vector<Range> ranges_;
  std::vector<Value> parents_;
  std::vector<bool> invariant_;
  std::vector<Shape> shapes_;
  std::map<GroupKey, Group> groups_;
};

}  // namespace

Prepared repack_loads(const Kernel& kernel) { return Repacker(kernel).prepare(); }

}  // namespace weft::passes

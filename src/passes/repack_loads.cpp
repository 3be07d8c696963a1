#include <algorithm>
#include <map>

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
      : Rewriter(kernel), indices_(kernel), lanes_(indices_.strides_along(0)) {
    for (Value at = 0; at < in.size(); ++at) {
      if (const std::optional<Strided> load = as_strided(at)) consider(at, *load);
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
  /// A buffer, and a stride that is a constant times a value that the host knows, or times no_value.
  using GroupKey = std::tuple<std::uint64_t, std::int64_t, Value>;

  /// A load whose index is the lane times a stride, plus an offset that is the same in all lanes.
  struct Strided {
    GroupKey key;
    Affine offset;
  };

  /// The loads from one buffer with one stride.
  struct Group {
    Repack repack{.reach = 0};
    double reads = 0;
    bool pays = false;
    Value pitch = no_value;
  };

  [[nodiscard]] bool is_lane(Value value) const { return in[value].op == Op::index && in[value].imm == 0; }

  [[nodiscard]] Range stride_range(const GroupKey& key) const {
    const auto [buffer, scale, factor] = key;
    return range_of_arithmetic(Op::mul, {scale, scale},
                               factor == no_value ? Range{1, 1} : indices_.range(factor));
  }

  [[nodiscard]] std::optional<Strided> as_strided(Value at) const {
    const Inst& load = in[at];
    if (load.op != Op::load || in.buffers[load.imm].written || !lanes_[load.args[0]].affine())
      return std::nullopt;
    const Affine index = indices_.form(load.args[0]);
    const auto varies = [&](const Affine::Term& term) { return !lanes_[term.atom].uniform(); };
    if (std::ranges::count_if(index.terms, varies) != 1) return std::nullopt;
    const auto [atom, scale] = *std::ranges::find_if(index.terms, varies);
    Value factor = no_value;
    if (!is_lane(atom)) {
      const auto [a, b, c, d] = in[atom].args;
      if (in[atom].op != Op::mul || !(is_lane(a) || is_lane(b))) return std::nullopt;
      factor = is_lane(a) ? b : a;
      if (!indices_.is_launch_constant(factor)) return std::nullopt;
    }
    const GroupKey key{load.imm, scale, factor};
    if (stride_range(key).low < 1 || stride_range(key).high == 1) return std::nullopt;
    return Strided{key, index.without(atom)};
  }

  void consider(Value at, const Strided& load) {
    const Value index = in[at].args[0];
    // The most values that one element reads here, and the most times that each is read.
    double reads = 1;
    double reuse = 1;
    for (Value region = indices_.parent(at); region != no_value; region = indices_.parent(region)) {
      if (in[region].op != Op::for_ && in[region].op != Op::reduce) continue;
      auto strides = loops_.find(region);
      if (strides == loops_.end()) strides = loops_.emplace(region, indices_.strides_in(region)).first;
      (strides->second[index].uniform() ? reuse : reads) *=
          static_cast<double>(indices_.range(region).high) + 1;
    }
    for (std::size_t axis = 1; axis < in.domain.size(); ++axis) {
      if (!indices_.sources(index).has_axis(axis))
        reuse *= static_cast<double>(indices_.range(in.domain[axis]).high);
    }
    Group& group = groups_[load.key];
    group.repack.source = static_cast<std::uint32_t>(in[at].imm);
    group.repack.reach =
        std::max(group.repack.reach, std::min(indices_.range(index).high, ir::max_elements) + 1);
    if (reuse >= least_reuse) group.reads += reads;
    group.pays = group.reads >= least_coverage * static_cast<double>(stride_range(load.key).high);
  }

  void begin() override {
    for (auto& [key, group] : groups_) {
      const auto [buffer, scale, factor] = key;
      Repack& repack = group.repack;
      repack.stride = out.integer(scale);
      if (factor != no_value) {
        for (const Value at : ir::find_dependencies(in, std::array{factor})) copy(at);
        repack.stride = out.mul(map[factor], repack.stride);
      }
      repack.copy = out.buffer(in.buffers[repack.source].type, false);
      repack.pitch = static_cast<std::uint32_t>(out.kernel.params.size());
      group.pitch = out.param({.bakeable = false, .bounded = true, .high = 2 * ir::max_elements});
    }
  }

  Value visit(Value at) override {
    const std::optional<Strided> load = as_strided(at);
    const auto found = load ? groups_.find(load->key) : groups_.end();
    if (found == groups_.end()) return copy(at);
    const Group& group = found->second;
    const Value stride = group.repack.stride;
    const Value offset = emit_sum(load->offset);
    // The offset may be negative, so the division rounds down.
    const Value remainder = out.op(Op::rem, offset, stride);
    const Value borrow = out.cast(out.op(Op::lt, remainder, out.integer(0)), i64);
    const Value row = out.add(remainder, out.mul(borrow, stride));
    const Value shift = out.sub(out.div(offset, stride), borrow);
    const Value start = out.add(out.mul(row, group.pitch), shift);
    map[at] = out.load(group.repack.copy, out.add(start, out.emit(Op::index, i64, {}, 0)));
    return at + 1;
  }

  Indices indices_;
  std::vector<Stride> lanes_;
  std::map<Value, LoopStrides> loops_;
  std::map<GroupKey, Group> groups_;
};

}  // namespace

Prepared repack_loads(const Kernel& kernel) { return Repacker(kernel).prepare(); }

}  // namespace weft::passes

#include "weft/frontend/control.h"

#include <algorithm>
#include <map>

#include "array/trace.h"
#include "frontend/carrier.h"

namespace weft::detail::frontend {
namespace {

using Layouts = std::vector<Layout>;

/// A variable that has gained a level of nesting in this many traces of a loop would never stop.
constexpr int max_deepenings = 4;

/// One trace of a region, with variables for the layouts that earlier traces found.
class Attempt final : public Merge {
 public:
  Attempt(const MergeSite& site, WriteLog& writes, Layouts& layouts, const Values& entry)
      : site_(site), writes_(writes), layouts_(layouts), mark_(writes.size()) {
    carriers_.reserve(entry.size());
    for (std::size_t k = 0; k < entry.size(); ++k) {
      if (site.is_loop) layouts[k].absorb(site, entry[k]);
      carriers_.emplace_back(site, writes, layouts[k], entry[k], written_);
    }
    for (std::size_t k = 0; site.is_loop && k < entry.size(); ++k)
      carriers_[k].store(layouts[k], entry[k], from_entry);
  }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    if (!is_finished_) writes_.rewind(mark_);
  }

  void arrive(const Values& values) override {
    ensure(values.size() == layouts_.size(), "a path arrived with the wrong number of values");
    is_reached_ = true;
    for (std::size_t k = 0; k < values.size(); ++k) is_settled_ &= !layouts_[k].absorb(site_, values[k]);
    if (!is_settled_) return;
    for (std::size_t k = 0; k < values.size(); ++k) carriers_[k].store(layouts_[k], values[k], from_path);
    std::ranges::copy(writes_.since(mark_), std::back_inserter(written_));
  }

  void leave() override {
    Trace& trace = Trace::active();
    trace.exit(opener_, trace.truth(true));
  }

  [[nodiscard]] Array counter() const override { return Extent::traced(opener_).array(); }
  [[nodiscard]] const Layout& layout(std::size_t k) const override { return layouts_.at(k); }

  /// Traces one path from the start of the region.
  void trace(const Region& region, const Path& path) {
    opener_ = region.opener();
    path(*this);
    writes_.rewind(mark_);
  }

  /// The variables at the top of a loop's body.
  [[nodiscard]] Values enter_loop() {
    // A path that leaves an outer region from here comes after the writes of earlier iterations.
    for (const Variable* local : written_) writes_.add(*local);
    writes_.add_barrier();
    return read(from_entry | from_path | from_earlier_trace);
  }

  /// The variables after the region has closed.
  [[nodiscard]] Values finish(Origins origins) {
    is_finished_ = true;
    std::ranges::sort(written_);
    written_.erase(std::ranges::unique(written_).begin(), written_.end());
    for (const Variable* local : written_) writes_.add(*local);
    return read(origins);
  }

  /// Whether the layouts held everything that arrived.
  [[nodiscard]] bool is_settled() const { return is_settled_; }
  [[nodiscard]] bool is_reached() const { return is_reached_; }
  [[nodiscard]] bool outgrows_entry() const {
    return std::ranges::any_of(carriers_, &Carrier::outgrows_entry);
  }

 private:
  Values read(Origins origins) {
    Values values;
    values.reserve(carriers_.size());
    for (std::size_t k = 0; k < carriers_.size(); ++k)
      values.push_back(carriers_[k].read(layouts_[k], origins));
    return values;
  }

  MergeSite site_;
  WriteLog& writes_;
  Layouts& layouts_;
  std::vector<Carrier> carriers_;
  ir::Value opener_ = ir::no_value;
  /// The size of the log before the region, and the local arrays written by the paths that arrived.
  std::size_t mark_;
  std::vector<const Variable*> written_;
  bool is_settled_ = true;
  bool is_reached_ = false;
  bool is_finished_ = false;
};

int nesting_of(const Layouts& layouts) {
  int depth = 0;
  for (const Layout& layout : layouts) depth = std::max(depth, layout.nesting());
  return depth;
}

bool has_exit(const ir::Kernel& kernel, ir::Value opener) {
  return std::any_of(kernel.insts.begin() + opener, kernel.insts.end(),
                     [&](const ir::Inst& inst) { return inst.op == ir::Op::exit && inst.args[0] == opener; });
}

}  // namespace

struct ControlFlow::State {
  const Rules& rules;
  WriteLog& writes;
  std::map<RegionKey, Layouts> remembered{};

  Layouts& recall(const MergeSite& site, const RegionKey& key, const Values& entry) {
    Layouts& layouts = remembered[key];
    if (layouts.size() != entry.size()) layouts.assign(entry.size(), {});
    for (std::size_t k = 0; k < entry.size(); ++k) layouts[k].renew(site, entry[k]);
    return layouts;
  }

  /// An `if` with two paths, or with no `test` a block with one.
  std::optional<Values> merge(const RegionKey& key, const Values& entry, ir::Value test, const Path& first,
                              const Path& second) {
    const MergeSite site{rules, current_region(), false};
    Layouts& layouts = recall(site, key, entry);
    while (true) {
      Attempt attempt(site, writes, layouts, entry);
      Trace& trace = Trace::active();
      Region region(trace, Region::Kind::branch,
                    test != ir::no_value ? trace.begin_if(test) : trace.begin_block());
      attempt.trace(region, first);
      if (test != ir::no_value) {
        region.otherwise();
        attempt.trace(region, second);
      }
      if (!attempt.is_settled()) continue;
      region.close();
      if (!attempt.is_reached()) return std::nullopt;
      return attempt.finish(from_path);
    }
  }

  std::optional<Values> fixed_point(const RegionKey& key, const Values& entry, const Loop& loop) {
    const MergeSite site{rules, current_region(), true};
    Layouts& layouts = recall(site, key, entry);
    int depth = nesting_of(layouts);
    for (int deepenings = 0; deepenings <= max_deepenings;) {
      Attempt attempt(site, writes, layouts, entry);
      Trace& trace = Trace::active();
      Region region(trace, Region::Kind::loop,
                    loop.count ? trace.begin_for(trace.size_of(Extent(*loop.count))) : trace.begin_loop());
      attempt.trace(region, [&](Merge& merge) { loop.body(merge, attempt.enter_loop()); });
      if (!attempt.is_settled()) {
        const int before = std::exchange(depth, nesting_of(layouts));
        deepenings += depth > before ? 1 : 0;
        continue;
      }
      const bool ends = loop.count || has_exit(trace.kernel, region.opener());
      region.close();
      if (!ends) return std::nullopt;
      const bool has_run =
          attempt.is_reached() && attempt.outgrows_entry() && (!loop.count || (loop.runs && loop.runs()));
      return attempt.finish(has_run ? from_path : from_path | from_entry);
    }
    if (loop.refuse_nesting) loop.refuse_nesting();
    reject(Code::unsupported,
           "a variable is nested more deeply in each iteration of a loop that the kernel runs; keep its "
           "structure "
           "the same");
  }
};

ControlFlow::ControlFlow(const Rules& rules, WriteLog& writes)
    : state_(std::make_unique<State>(State{rules, writes})) {}

ControlFlow::~ControlFlow() = default;

bool ControlFlow::has_traced(const RegionKey& key) const { return state_->remembered.contains(key); }

std::optional<Values> ControlFlow::branch(const RegionKey& key, const Values& entry, const Array& condition,
                                          const Path& then, const Path& otherwise) {
  return state_->merge(key, entry, Trace::active().only_element(condition.node()).re, then, otherwise);
}

std::optional<Values> ControlFlow::block(const RegionKey& key, const Values& entry, const Path& body) {
  return state_->merge(key, entry, ir::no_value, body, {});
}

std::optional<Values> ControlFlow::loop(const RegionKey& key, const Values& entry, const Loop& loop) {
  try {
    return state_->fixed_point(key, entry, loop);
  } catch (...) {
    // A language abandons a loop to peel or unroll it, and must find the same reason when it comes here
    // again.
    state_->remembered.erase(key);
    throw;
  }
}

}  // namespace weft::detail::frontend

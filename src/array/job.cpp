#include "array/job.h"

#include "array/evaluate.h"
#include "array/experiment.h"
#include "array/explain/recorder.h"
#include "array/fusion.h"
#include "array/retention.h"
#include "array/reuse.h"
#include "platform/fork.h"

namespace weft::detail {

bool outlives_evaluation(const Expression& expression) {
  constexpr int few_nodes = 16;
  return is_cheap(expression) && !expression.reads_memory && expression.size <= few_nodes;
}

void keep_result(Node& node, runtime::BufferPtr buffer) {
  // Declared before the lock, so that the old state dies after it is released.
  Node::State state{nullptr, std::move(buffer)};
  const auto lock = platform::lock_state();
  const auto& [expression, earlier] = node.locked_state();
  if (earlier) return;
  if (outlives_evaluation(*expression)) state.expression = expression;
  node.swap_locked_state(state);
}

Job::Job(runtime::Context& device, Extents domain, Reason reason)
    : device_(&device),
      domain_(std::move(domain)),
      reason_(reason),
      // These two need each instruction's source line.
      may_replay_(Experiment::current() == nullptr && !explaining()) {}

void Job::read(const NodePtr& node, Use use) {
  roots_.push_back(node);
  uses_.push_back(use);
}

void Job::add_companions(std::uint64_t occasion) {
  for (const Store& companion : companions_) {
    store(companion.node);
    StorePlan plan;
    plan_stores(Graph(roots_), roots_, uses_, reason_, occasion, plan);
    // One that reads a result at other places, say, needs that to be stored first.
    if (plan.earlier.empty()) {
      trials_.push_back(companion);
    } else {
      roots_.pop_back();
      uses_.pop_back();
    }
  }
  companions_.clear();
}

void Job::store_earlier() {
  Nodes nodes;
  for (Store& store : plan_.earlier) {
    nodes.push_back(store.node);
    if (store.chance != 0) trials_.push_back(std::move(store));
  }
  plan_ = {};
  // A result is among them if another reads it, and then they must not be tried together again.
  const bool has_result = std::ranges::any_of(nodes, [&](const NodePtr& node) {
    for (std::size_t k = 0; k < roots_.size(); ++k) {
      if (roots_[k] == node && uses_[k] == Use::result) return true;
    }
    return false;
  });
  const Reason reason = reason_ == Reason::cut ? Reason::cut : has_result ? Reason::alone : Reason::demand;
  evaluate_all(nodes, reason);
}

bool Job::settle(const Code& code, std::uint64_t& occasion) {
  const Graph graph(roots_);
  // Each run of an audit must launch the same kernels.
  if (!roots_.empty() && Experiment::current() == nullptr)
    occasion = occasion_of(code.identity_, *roots_.front()) | 1U;
  plan_stores(graph, roots_, uses_, reason_, occasion, plan_);
  if (!plan_.earlier.empty()) return false;
  if (reason_ == Reason::demand && occasion != 0) {
    reason_ = Reason::alone;
    find_companions(graph, *device_, domain_, occasion, companions_);
    if (!companions_.empty()) return false;
  }
  if (reason_ != Reason::inspection) note_launch(graph, occasion);
  if (!may_replay_) return true;

  signature_.add(code.identity_);
  signature_.add(std::bit_cast<std::uintptr_t>(device_));
  signature_.add(domain_);
  signature_.add(count_of(domain_));
  signature_.add(roots_.size() << 1U | (linear ? 1U : 0U));
  for (std::size_t k = 0; k < roots_.size(); ++k)
    signature_.add(Graph::number_of(roots_[k]) << 2U | static_cast<unsigned>(uses_[k]));
  signature_.add(graph);
  for (const Store& output : plan_.outputs) signature_.add(Graph::number_of(output.node));
  replay_ = signature_.find();
  return true;
}

void Job::build(const Code& code) {
  built_ = std::make_unique<Lowering>(*device_);
  Lowering& out = *built_;
  out.policy = Lowering::Policy::planned;
  for (std::size_t k = 0; k < results_.size(); ++k)
    out.outputs.push_back({plan_.outputs[k].node, results_[k]});
  bool is_flat = linear;
  for (std::size_t k = 0; k < roots_.size(); ++k)
    is_flat = is_flat && (uses_[k] == Use::anywhere || is_linear(*roots_[k]));
  Index index = out.over_domain(domain_, is_flat);
  code.function_(out, index);
  for (std::size_t k = 0; k < roots_.size(); ++k) {
    if (uses_[k] == Use::result) (void)out.element(roots_[k], index);
  }
  ensure(out.open_regions().empty(), "a kernel was left with an open region");
}

void Job::prepare(const Code& code) {
  // Storing a retainer may change the graph, so that comes before the plan, and not with each allocation.
  if (!uses_.empty() && uses_.front() == Use::result)
    store_due_retainers(static_cast<std::int64_t>(bytes_of(*roots_.front())), roots_);
  for (std::uint64_t occasion = 0; !settle(code, occasion);) {
    if (companions_.empty()) {
      store_earlier();
    } else {
      plan_ = {};
      add_companions(occasion);
    }
  }
  for (const Store& output : plan_.outputs) {
    const auto bytes = static_cast<std::size_t>(bytes_of(*output.node));
    signature_.add_result(results_.emplace_back(std::make_shared<runtime::Buffer>(*device_, bytes)));
  }
  if (replay_) inputs_ = signature_.inputs_for(*replay_);
  if (!replay_ || verifies_replays()) {
    build(code);
    // Meanwhile another thread may have stored a node. The IR then loads that.
    bool is_as_planned = std::ranges::all_of(built_->outputs, &Lowering::Output::is_emitted);
    for (const runtime::BufferPtr& buffer : built_->inputs().buffers) is_as_planned &= signature_.has(buffer);
    if (replay_) {
      if (is_as_planned) verify_replay(*replay_, inputs_, *built_);
    } else {
      if (is_as_planned && may_replay_) signature_.record(*built_);
      inputs_ = built_->inputs();
      for (std::size_t k = 0; k < results_.size(); ++k) {
        if (!built_->outputs[k].is_emitted) results_[k] = nullptr;
      }
    }
  }
  inputs_.in_place = in_place;
}

std::optional<runtime::Failure> Job::launch(const Code& code) {
  prepare(code);
  const std::optional<runtime::Failure> failure =
      replay_ ? runtime::launch(*device_, kernel(), inputs_)
              : launch_from(*device_, kernel(), inputs_, built_->sites());
  if (failure) return failure;
  for (std::size_t k = 0; k < results_.size(); ++k) {
    if (results_[k]) keep_result(*plan_.outputs[k].node, results_[k]);
    if (plan_.outputs[k].chance != 0) trials_.push_back(plan_.outputs[k]);
  }
  if (trials_.empty()) return std::nullopt;
  const auto lock = platform::lock_state();
  for (const auto& [node, chance] : trials_) node->usage.on_trial = chance;
  return std::nullopt;
}

void Job::run(const Code& code) {
  const std::optional<runtime::Failure> failure = launch(code);
  if (!failure) return;
  // Only the IR knows what its checks mean.
  if (!built_) build(code);
  built_->report(*failure);
}

bool Job::passes(const Code& code) { return !launch(code); }

}  // namespace weft::detail

#include "array/experiment.h"

#include <utility>

#include "array/evaluate.h"
#include "array/explain/kernels.h"

namespace weft::detail {
namespace {

thread_local Experiment* current_experiment = nullptr;

}  // namespace

const Site Experiment::outside{"(outside the audit)", 0};

Experiment::Scope::Scope(Experiment* experiment) : previous_(std::exchange(current_experiment, experiment)) {}
Experiment::Scope::~Scope() { current_experiment = previous_; }

Experiment* Experiment::current() { return current_experiment; }

std::optional<runtime::Failure> launch_from(runtime::Context& device, const ir::Kernel& kernel,
                                            const runtime::Inputs& inputs, std::span<const Site> sites) {
  return current_experiment != nullptr ? current_experiment->launch(device, kernel, inputs, sites)
                                       : launch_explained(device, kernel, inputs, sites);
}

bool sums_in_order() { return current_experiment != nullptr && current_experiment->adds_in_order(); }

Array disturbed(Experiment::Role role, const Array& a, const Extent& count) {
  return current_experiment != nullptr ? current_experiment->disturb(role, a, count.array()) : a;
}

runtime::BufferPtr disturbed(Experiment::Role role, const runtime::BufferPtr& buffer, DType type,
                             std::int64_t count) {
  if (current_experiment == nullptr) return buffer;
  const auto elements = static_cast<std::int64_t>(buffer->bytes() / size_of(type));
  return evaluate(disturbed(role, make_stored(type, {elements}, buffer), count).node());
}

Array handed_over(const Array& a) {
  // Weft's own operations read values too.
  const bool is_users = current_experiment != nullptr && Operation::current().name == nullptr;
  return is_users && a.node()->region == 0 ? current_experiment->hand_over(a) : a;
}

void note_unseen(std::string_view function, bool handed_over) {
  if (current_experiment != nullptr) current_experiment->note_unseen(function, handed_over);
}

}  // namespace weft::detail

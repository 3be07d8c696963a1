#include "array/experiment.h"

#include "array/evaluate.h"
#include "array/explain/kernels.h"
#include "support/thread_context.h"

namespace weft::detail {

const SourceLocation Experiment::outside{"(outside the audit)", 0};

Experiment* Experiment::current() { return thread_context.experiment; }

std::optional<runtime::Failure> launch_from(runtime::Context& device, const ir::Kernel& kernel,
                                            const runtime::Inputs& inputs,
                                            std::span<const SourceLocation> sites) {
  return thread_context.experiment != nullptr
             ? thread_context.experiment->launch(device, kernel, inputs, sites)
             : launch_explained(device, kernel, inputs, sites);
}

bool sums_in_order() {
  return thread_context.experiment != nullptr && thread_context.experiment->adds_in_order();
}

Array disturbed(Experiment::Role role, const Array& a, const Extent& count) {
  return thread_context.experiment != nullptr ? thread_context.experiment->disturb(role, a, count.array())
                                              : a;
}

runtime::BufferPtr disturbed(Experiment::Role role, const runtime::BufferPtr& buffer, DType type,
                             std::int64_t count) {
  if (thread_context.experiment == nullptr) return buffer;
  const auto elements = static_cast<std::int64_t>(buffer->bytes() / size_of(type));
  return evaluate(disturbed(role, make_stored(type, {elements}, buffer), count).node());
}

Array handed_over(const Array& a) {
  // Weft's own operations read values too.
  const bool is_users = thread_context.experiment != nullptr && Operation::current().name == nullptr;
  return is_users && a.node()->region == 0 ? thread_context.experiment->hand_over(a) : a;
}

void note_unseen(std::string_view function, bool handed_over) {
  if (thread_context.experiment != nullptr) thread_context.experiment->note_unseen(function, handed_over);
}

}  // namespace weft::detail

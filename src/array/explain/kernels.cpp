#include "array/explain/kernels.h"

#include <fmt/format.h>

#include <algorithm>

#include "array/explain/contents.h"
#include "runtime/context.h"
#include "runtime/kernel_cache.h"
#include "runtime/observation.h"

namespace weft::detail {
namespace {

std::string place_of(const SourceLocation& site) {
  return site.line == 0 ? "" : fmt::format(" at {}:{}", site.file, site.line);
}

std::string note_on(const schedule::Scattered& access, const SourceLocation& site) {
  const char* verb = access.writes ? "write" : "read";
  if (access.stride) {
    return fmt::format("strided {0}{1}: neighbouring elements {0} values {2} apart", verb, place_of(site),
                       *access.stride);
  }
  return fmt::format(
      "{}{}: neighbouring elements may not {} neighbouring values, so each goes to memory alone",
      access.writes ? "scatter" : "gather", place_of(site), verb);
}

std::vector<std::string> notes_on(const runtime::Description& description, const runtime::Observation& seen,
                                  std::span<const SourceLocation> sites) {
  std::vector<std::string> notes;
  const auto add = [&](std::string note) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
  };
  for (const schedule::Scattered& access : description.scattered) add(note_on(access, sites[access.site]));
  for (const std::uint32_t site : description.scratch) {
    add(fmt::format(
        "scratch memory: a local array{} is too large for registers, or its size is only known as "
        "the kernel runs",
        place_of(sites[site])));
  }
  if (!seen.variant->compiled.repacks.empty()) {
    add(fmt::format("each run first transposes an input that it would stride through, in {:.0f}% of its time",
                    100 * seen.copy_seconds / seen.seconds));
  }
  if (!seen.variant->compiled.tables.empty())
    add("each run first does the work that depends on one axis alone, once for that axis");
  if (seen.packed_buffers > 0) {
    add(fmt::format(
        "it uses more arrays than the device can pass, so each run first copies {} of them together",
        seen.packed_buffers));
  }
  if (std::ranges::none_of(seen.kernel.buffers, &ir::BufferParam::written)) {
    const Request request = Operation::current();
    add(fmt::format("it stores nothing, but checks the values that {}{} is given",
                    request.name != nullptr ? request.name : "an operation", place_of(request.site)));
  }
  if (seen.compiled && seen.variant->generation > 0) {
    add("compiled again, because a size or a whole number changed; that happens at most twice");
  }
  return notes;
}

/// The caches keep no source lines, and a binary from disk has no text. So this runs the passes and the back
/// end again, which give the same result every time.
void describe(runtime::Context& device, const ir::Kernel& kernel, const runtime::Observation& seen,
              std::span<const SourceLocation> sites, Step& step, bool with_code) {
  runtime::Backend& backend = device.backend();
  ir::Kernel specialised = seen.variant->specialised(seen.kernel);
  if (!seen.variant->compiled.tables.empty()) {
    if (auto split = passes::tabulate_axes(specialised, backend.most_buffers()))
      specialised = std::move(split->kernel);
  }
  const passes::Prepared prepared = backend.prepare(std::move(specialised));
  runtime::Description description =
      backend.describe({prepared.kernel, seen.domain, seen.scalars, seen.choice.entry, with_code});

  step.name = "kernel";
  step.device = device.id();
  describe_contents(kernel, sites, step);
  const bool is_alone = std::ranges::all_of(seen.domain, [](auto extent) { return extent == 1; });
  step.schedule = is_alone ? "1 element" : fmt::format("{} elements", fmt::join(seen.domain, " x "));
  step.schedule += "; " + description.schedule;
  if (!seen.choice.threads.empty()) step.schedule += "; " + seen.choice.threads;
  step.origin = !seen.compiled ? "memory" : seen.variant->compiled.from_disk ? "disk" : "compiler";
  step.notes = notes_on(description, seen, sites);
  step.compiler = std::move(description.compiler);
  step.code = std::move(description.code);
}

}  // namespace

std::optional<runtime::Failure> launch_explained(runtime::Context& device, const ir::Kernel& kernel,
                                                 const runtime::Inputs& inputs,
                                                 std::span<const SourceLocation> sites) {
  if (!explaining()) return runtime::launch(device, kernel, inputs);
  runtime::Observation seen;
  const std::optional<runtime::Failure> failure = runtime::launch(device, kernel, inputs, seen);
  if (!seen.variant) return failure;

  std::string identity =
      fmt::format("{} {} {} {}", device.id(), runtime::to_hex(runtime::key_of(seen.kernel)),
                  seen.variant->generation, seen.choice.entry);
  for (const SourceLocation& site : sites) identity += place_of(site);
  Run run{.key = runtime::key_of(identity), .describe = [&](Step& step, bool with_code) {
            describe(device, kernel, seen, sites, step, with_code);
          }};
  run.figures.seconds = seen.seconds;
  run.figures.compile_seconds = seen.compile_seconds;
  count_bytes(kernel, inputs, run.figures);
  if (seen.restarts > 0)
    run.figures.notes.emplace_back("it outgrew its scratch memory, and started again with more");
  if (failure) run.figures.notes.emplace_back("it stopped at a check that failed");
  report(run);
  return failure;
}

}  // namespace weft::detail

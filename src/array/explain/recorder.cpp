#include "array/explain/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "array/operation.h"
#include "array/trace.h"
#include "platform/fork.h"
#include "support/log.h"
#include "support/thread_context.h"

namespace weft::detail {
namespace {

bool logs_kernels() {
  static const bool logs = logging("kernels");
  return logs;
}

void add_run(Step& step, const Step& run) {
  ++step.runs;
  step.bytes_read += run.bytes_read;
  step.bytes_written += run.bytes_written;
  step.seconds += run.seconds;
  step.compile_seconds += run.compile_seconds;
  for (const std::string& note : run.notes) {
    if (std::ranges::count(step.notes, note) == 0) step.notes.push_back(note);
  }
}

void note_small_runs(Step& step) {
  constexpr std::int64_t many_runs = 100;
  constexpr std::int64_t few_bytes = 4096;
  if (step.origin == "loop" || step.runs < many_runs ||
      step.bytes_read + step.bytes_written > few_bytes * step.runs)
    return;
  step.notes.push_back(fmt::format(
      "it ran {} times on little data; with the loop inside arrayfun, it would start once", step.runs));
}

/// Sizes alone cause at most three compilations, so more mean that the code itself keeps changing.
void note_recompilations(std::vector<Step>& steps) {
  constexpr std::size_t too_many = 5;
  std::map<std::string, std::vector<Step*>> by_lines;
  for (Step& step : steps) {
    if (step.origin != "compiler" && step.origin != "disk") continue;
    std::string lines;
    for (const Explanation::Line& line : step.source) {
      if (line.line == 0) continue;
      lines += fmt::format("\n{}:{}", line.file, line.line);
      for (const std::string& operation : line.operations) lines += " " + operation;
    }
    if (!lines.empty()) by_lines[lines].push_back(&step);
  }
  for (const auto& [lines, alike] : by_lines) {
    if (alike.size() < too_many) continue;
    alike.back()->notes.push_back(
        fmt::format("{} kernels were compiled for these lines; if a host loop unrolls to another length each "
                    "time, use a loop of the kernel",
                    alike.size()));
  }
}

}  // namespace

/// Collects the steps of one call of `explain`. Calls may nest, and each of them records every run.
class Recorder {
 public:
  explicit Recorder(ExplainOptions options) : options_(options), current_(thread_context.recorder, this) {}

  [[nodiscard]] Recorder* outer() const { return current_.previous(); }

  void add(const Run& run) {
    auto known = numbers_.find(run.key);
    if (known == numbers_.end()) {
      Step step;
      run.describe(step, options_.code);
      known = numbers_.emplace(run.key, steps_.size()).first;
      steps_.push_back(std::move(step));
    }
    add_run(steps_[known->second], run.figures);
  }

  Explanation finish() {
    for (Step& step : steps_) note_small_runs(step);
    note_recompilations(steps_);
    return {std::move(steps_)};
  }

 private:
  ExplainOptions options_;
  ScopedValue<Recorder*> current_;
  std::map<runtime::Key, std::size_t> numbers_;
  std::vector<Step> steps_;
};

namespace {

/// A paragraph for a step's first run, and a line for each later one.
void write_to_log(const Run& run) {
  // Never destroyed: global arrays may be evaluated during exit.
  static auto* const numbers = new std::map<runtime::Key, std::size_t>;
  static auto* const compilers = new std::set<std::string>;
  auto lock = platform::lock_state();
  const auto [entry, is_new] = numbers->try_emplace(run.key, numbers->size() + 1);
  lock.unlock();

  Step step;
  if (is_new) run.describe(step, false);
  add_run(step, run.figures);
  if (!is_new) return log_line("kernels", fmt::format("{}. again: {}", entry->second, figures_of(step)));
  std::string text = paragraph_of(step, entry->second);
  lock.lock();
  const bool new_compiler =
      step.origin != "library" && step.origin != "loop" && compilers->insert(step.compiler).second;
  lock.unlock();
  if (new_compiler) text += fmt::format("\n   compiler    {}", step.compiler);
  log_line("kernels", text);
}

}  // namespace

bool explaining() { return thread_context.recorder != nullptr || logs_kernels(); }

void report(const Run& run) {
  for (Recorder* recorder = thread_context.recorder; recorder != nullptr; recorder = recorder->outer())
    recorder->add(run);
  if (logs_kernels()) write_to_log(run);
}

Explanation record(const std::function<void()>& work, ExplainOptions options) {
  if (Trace::current() != nullptr) {
    fail(Code::tracing, "explain: nothing runs while a function is traced; put explain around the arrayfun");
  }
  Recorder recorder(options);
  work();
  return recorder.finish();
}

}  // namespace weft::detail

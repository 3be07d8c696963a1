// Writes the body of one entry point. emitter.cpp has the statements, emit_loops.cpp the loops and reduces,
// emit_frame.cpp what tells each thread its elements, and emit_staging.cpp the runs and squares.
#pragma once
#include <fmt/core.h>

#include <functional>
#include <map>
#include <set>
#include <string>

#include "analysis/ranges.h"
#include "backends/simt/signature.h"
#include "schedule/gpu/grid.h"

namespace weft::simt {

class Emitter {
 public:
  Emitter(const ir::Kernel& kernel, const schedule::Grid& grid);

  [[nodiscard]] std::string run();
  /// The arguments that the text refers to.
  [[nodiscard]] const std::set<Slot>& used() const { return used_; }

 private:
  using Value = ir::Value;
  using Action = std::function<void()>;

  /// The values that a loop's counter takes: `count` of them, `stride` apart from `first` on.
  struct Steps {
    std::string count;
    std::string first{};
    std::string stride{};
  };

  /// Appends a line, indented by the braces around it.
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    append(fmt::format(format, std::forward<Args>(args)...));
  }
  void append(std::string_view text);
  std::string argument(Slot::Kind kind, std::uint64_t number = 0);
  [[nodiscard]] bool is(schedule::Mapping mapping) const { return grid_.mapping == mapping; }

  // A thread with several elements has a copy of each value for those in which it may differ.
  void for_copies(unsigned axes, const Action& action);
  void for_copies_of(Value value, const Action& action);
  [[nodiscard]] unsigned axes_of(Value value) const;
  /// The name of the current copy.
  [[nodiscard]] std::string name(Value value, std::string_view prefix = "v") const;

  void write_frame();
  void write_batches();
  void write_position();
  void write_tile_frame();
  void write_tile_positions(unsigned axis);
  [[nodiscard]] std::string index(std::uint64_t axis) const;

  void write_range(Value first, Value last);
  /// Returns the next instruction to write.
  Value write_instruction(Value at);
  void write_statement(Value at);
  [[nodiscard]] std::string value_of(Value at);
  [[nodiscard]] std::string computed(const ir::Inst& inst) const;
  [[nodiscard]] std::string loaded(Value at);
  [[nodiscard]] std::string fetched(const ir::Inst& load);
  void write_vector_access(Value at);
  void write_effect(const std::string& statement);
  void write_local(Value at);
  [[nodiscard]] std::string local_element(const ir::Inst& inst) const;
  void write_stop(Value at);

  void declare_staging();
  Value write_around_runs(Value at);
  [[nodiscard]] bool has_runs(Value loop) const;
  void write_runs(Value loop, const Action& after_body);
  void write_run_transfer(const schedule::Staged& run);
  void write_squares();
  /// Opens a loop over a thread's elements, given their places in the square along its two axes.
  void open_square(std::string_view first, std::string_view across);
  /// The place in shared memory that stands for an access, or nothing.
  [[nodiscard]] std::string staged_element(Value access) const;

  void write_loop(Value opener, const Steps& steps, const Action& after_body);
  void write_staging(const schedule::Staged& staged, const std::string& counter, const std::string& steps);
  [[nodiscard]] std::string tile_element(const schedule::Staged& staged, std::string_view step) const;
  void write_reduce(Value opener);
  void write_attempts(Value opener, bool shared);
  void write_identity(Value opener);
  void write_fold(Value opener, const Steps& steps);
  void write_tree(Value opener, bool shared);
  void write_part(Value opener);
  void write_carry(Value opener, unsigned levels);
  void write_pending(Value opener, const std::string& level, bool combines);
  [[nodiscard]] std::int64_t most_terms(Value opener) const;

  const ir::Kernel& kernel_;
  const schedule::Grid& grid_;
  std::vector<analysis::Range> ranges_;
  std::map<Value, analysis::LocalSize> locals_;
  /// A thread of a tile cannot leave when it fails a check, since the others wait for it at barriers. It
  /// clears the flag `ok`, and touches no buffer after that.
  bool guarded_ = false;
  std::array<std::int64_t, 2> copy_{};
  /// Within a rare branch, which a thread of a tile takes for one element at a time and without the others.
  bool one_copy_ = false;
  /// Under `runs`, where branches become masks: the condition under which this thread takes the branch, if
  /// any.
  std::string mask_;
  std::size_t scratch_bytes_ = 0;
  std::set<Value> exited_;
  std::set<Slot> used_;
  std::string text_;
  std::size_t depth_ = 1;
};

}  // namespace weft::simt

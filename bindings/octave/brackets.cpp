// Where brackets hold an object, Octave calls the method horzcat for each row, even one of host values, and
// then vertcat. That differs from its own brackets in two ways, which are made up for here:
//
// - It replaces a method's error by "method failed". So the method returns the error, as a value that raises
//   it when it is looked at.
// - A row is joined before the class of the whole is known, as in [single(1), 16777217; int32(g)]. So each
//   row's parts are kept until vertcat comes.
#include "brackets.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "authors.h"
#include "dispatch.h"
#include "forwarder.h"
#include "gpu_array.h"
#include "guard.h"
#include "matlab/operators/operators.h"
#include "values.h"

namespace weft::binding {
namespace {

struct Row {
  octave_value joined;
  octave_value_list parts;
};

std::vector<Row>& open_rows() {
  static auto& rows = *new std::vector<Row>;  // outlives Octave
  return rows;
}

std::optional<octave::execution_exception> unraised;

class Failure final : public octave_base_value {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): it is thrown later.
  explicit Failure(const octave::execution_exception& problem) : problem_(problem) { unraised = problem; }
  ~Failure() override { unraised.reset(); }

  bool is_defined() const override { raise(); }
  bool is_cs_list() const override { raise(); }
  bool isnull() const override { raise(); }
  builtin_type_t builtin_type() const override { raise(); }
  dim_vector dims() const override { raise(); }

 private:
  [[noreturn]] void raise() const {
    unraised.reset();
    throw octave::execution_exception(problem_);
  }

  octave::execution_exception problem_;
};

/// A call in m-code passes the text of its arguments along.
bool is_from_brackets(octave::tree_evaluator& evaluator, const octave_value_list& args) {
  if (args.empty() || !args.name_tags().empty()) return false;
  const octave_function* caller = evaluator.caller_function();
  return caller == nullptr || caller->is_user_code() || caller->name().starts_with("eval");
}

bool has_gpu_array(const octave_value_list& args) {
  for (octave_idx_type k = 0; k < args.length(); ++k) {
    if (is_gpu_array(args(k))) return true;
  }
  return false;
}

/// Joining a gpuArray to a cell array makes it an item, and leaves the other items where they are.
octave_value_list as_cell_parts(octave_value_list args, octave_idx_type first) {
  for (octave_idx_type k = first; k < args.length(); ++k) {
    if (is_gpu_array(args(k))) args(k) = args(k).isempty() ? Cell() : Cell(args(k));
  }
  return args;
}

class Joiner final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int /*nargout*/,
                            const octave_value_list& args) override {
    if (!is_from_brackets(evaluator, args)) {
      // As a method, this outranks the path. The user's own function may itself come here through `builtin`.
      const octave_value own = symbols().find_function(name());
      const bool yields = is_users_own(own) && own.function_value() != evaluator.current_user_code();
      return yields ? interpreter().feval(own, args, 1) : join(evaluator, args);
    }
    std::vector<Row> rows = std::exchange(open_rows(), {});
    try {
      if (name() == "vertcat") return join(evaluator, rejoined(args, rows));
      // Rows that nothing else refers to were for another class's vertcat.
      if (!rows.empty() && rows.back().joined.get_count() == 1) rows.clear();
      rows.push_back({join(evaluator, args)(0), args});
      open_rows() = std::move(rows);
      return open_rows().back().joined;
    } catch (const octave::execution_exception& problem) {
      return octave_value(new Failure(problem));
    }
  }

 private:
  octave_value_list join(octave::tree_evaluator& evaluator, const octave_value_list& args) const {
    if (!has_gpu_array(args)) return forward(evaluator, 1, args);
    if (!args.any_cell()) return call_stock(name(), args, 1);
    const octave_value_list parts = as_cell_parts(args, name() == "cat" ? 1 : 0);
    return forward(evaluator, 1, guarded([&] { return gather(parts); }));
  }

  /// An empty array of the class that the rows have together, if a row of another class must be joined anew.
  static std::optional<octave_value> model_of(const octave_value_list& rows) {
    if (rows.any_cell()) return Cell();
    for (octave_idx_type k = 0; k < rows.length(); ++k) {
      if (!rows(k).isinteger()) continue;
      return guarded([&] { return empty_host_array(to_value(rows(k)).type()); });
    }
    return std::nullopt;
  }

  static octave_value_list rejoined(octave_value_list args, const std::vector<Row>& rows) {
    const std::optional<octave_value> model = rows.empty() ? std::nullopt : model_of(args);
    auto row = rows.begin();
    for (octave_idx_type k = 0; model && k < args.length() && row != rows.end(); ++k) {
      if (!args(k).is_copy_of(row->joined)) continue;
      octave_value_list parts = (row++)->parts;
      if (!model->iscell() && !args(k).isinteger() && !args(k).is_single_type()) continue;
      args(k) = interpreter().feval(symbols().find_built_in_function("horzcat"), parts.prepend(*model), 1)(0);
    }
    return args;
  }
};

}  // namespace

void take_over_concatenation() {
  for (const std::string name : {"horzcat", "vertcat", "cat"}) {
    auto* joiner = new Joiner(name);
    joiner->push_dispatch_class("gpuArray");
    for (int type = 0; name != "cat" && type < btyp_num_types; ++type) {
      joiner->push_dispatch_class(btyp_class_name[type]);
    }
    Forwarder::install(joiner);
  }
}

void forget_bracket_rows() { open_rows().clear(); }

void raise_bracket_error() {
  if (unraised) throw octave::execution_exception(*std::exchange(unraised, std::nullopt));
}

}  // namespace weft::binding

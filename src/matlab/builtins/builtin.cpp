#include "matlab/builtins/builtin.h"

#include <algorithm>

#include "matlab/builtins/family.h"
#include "matlab/operators/arguments.h"
#include "matlab/values/checks.h"
#include "matlab/values/error.h"
#include "matlab/values/narrowing.h"
#include "matlab/values/scalars.h"
#include "support/error.h"

namespace weft::matlab {
namespace {

std::vector<Builtin> make_table() {
  std::vector<Builtin> table;
  library::add_all(table);
  std::ranges::sort(table, {}, &Builtin::name);
  ensure(std::ranges::adjacent_find(table, {}, &Builtin::name) == table.end(), "two builtins have one name");
  return table;
}

/// Whether a call asks for a complex result, even one with no imaginary part.
bool keeps_complex(const Builtin& builtin, std::span<const Value> args) {
  const auto is_like = [](const Value& arg) { return known_text(arg) == "like"; };
  return builtin.traits.returns_complex || std::ranges::any_of(args, is_like);
}

}  // namespace

Evaluator& Call::evaluator() const {
  ensure(called_by != nullptr, "a builtin that runs the user's code was called by another builtin");
  return *called_by;
}

std::span<const Builtin> builtins() {
  static const std::vector<Builtin> table = make_table();
  return table;
}

const Builtin* find_builtin(std::string_view name) {
  const std::span<const Builtin> table = builtins();
  const auto found = std::ranges::lower_bound(table, name, {}, &Builtin::name);
  return found != table.end() && found->name == name ? &*found : nullptr;
}

Values call_builtin(const Builtin& builtin, std::span<const Value> args, int nargout, Evaluator* evaluator) {
  if (std::ssize(args) < builtin.min_args) raise(call_id, "Invalid call to {}", builtin.name);
  // The host's function may well take more than this one does.
  if (std::ssize(args) > builtin.max_args) {
    unsupported(fmt::format("{} with {} arguments", builtin.name, args.size()),
                fmt::format("it takes at most {} here", builtin.max_args));
  }
  if (nargout > std::max(builtin.max_outputs, 1)) {
    unsupported(fmt::format("{} with {} outputs", builtin.name, nargout),
                fmt::format("it gives at most {} here", builtin.max_outputs));
  }
  for (const Value& arg : args) arg.require_usable();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the table's names are string literals.
  const detail::Operation operation(builtin.name.data(), {});
  Values results = builtin.run({builtin.name, args, nargout, evaluator});
  results.resize(std::min(results.size(), static_cast<std::size_t>(std::max(nargout, 1))));
  if (builtin.method != Builtin::Method::device) return results;
  for (Value& result : results) {
    if (!result.is_array() || !is_complex(result.type())) continue;
    result = keeps_complex(builtin, args) ? complex_where(fixed_truth(true), result) : as_result(result);
  }
  return results;
}

Value call_builtin(std::string_view name, const Values& args) {
  const Builtin* builtin = find_builtin(name);
  ensure(builtin != nullptr, "a builtin that another needs is missing");
  return call_builtin(*builtin, args, 1, nullptr).front();
}

}  // namespace weft::matlab

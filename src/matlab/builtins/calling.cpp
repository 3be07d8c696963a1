// The functions that call others, or ask about the running call.
#include <algorithm>
#include <cctype>

#include "matlab/builtins/evaluator.h"
#include "matlab/builtins/family.h"
#include "matlab/builtins/operators.h"
#include "matlab/operators/arguments.h"
#include "matlab/syntax/syntax.h"
#include "matlab/values/classes.h"
#include "matlab/values/error.h"
#include "weft/device.h"

namespace weft::matlab {
namespace {

/// Takes the options off the end of arrayfun's or cellfun's arguments, and returns UniformOutput.
bool take_map_options(std::span<const Value>& args) {
  bool uniform = true;
  for (; args.size() >= 3; args = args.first(args.size() - 2)) {
    std::string option = known_text(args[args.size() - 2]).value_or("");
    for (char& letter : option) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (option.size() < 2) break;
    if (std::string_view("errorhandler").starts_with(option))
      unsupported("an ErrorHandler", "test for the failure inside the function");
    if (!std::string_view("uniformoutput").starts_with(option)) break;
    uniform = required_number(args.back(), "UniformOutput") != 0;
  }
  return uniform;
}

Values run_bsxfun(const Call& call) {
  const std::span<const Value> args = call.args.subspan(1);
  const std::string name = call[0].is_handle() && !call[0].function().code ? call[0].function().name : "";
  if (const std::optional<BinaryOp> op = operator_named(name)) return {binary(*op, args[0], args[1])};
  return call.evaluator().map(Mapper::bsxfun, call[0], args, 1, true);
}

Values run_mapper(Mapper mapper, const Call& call) {
  std::span<const Value> args = call.args.subspan(1);
  const bool uniform = take_map_options(args);
  return call.evaluator().map(mapper, call[0], args, call.nargout, uniform);
}

Values run_cellfun(const Call& call) {
  // Two of the names that cellfun knows take a second argument that is not a cell array.
  const std::string name = known_text(call[0]).value_or("");
  if (call.size() != 3 || (name != "isclass" && name != "size")) return run_mapper(Mapper::cellfun, call);
  return call.evaluator().map(Mapper::cellfun, Value::text(name == "size" ? name : "isa"),
                              Values{call[1], Value::cell({1, 1}, {call[2]})}, 1, true);
}

Values feval(const Call& call) { return call.evaluator().call(call[0], call.args.subspan(1), call.nargout); }

const Invocation& running(const Call& call) {
  const Invocation* invocation = call.evaluator().invocation();
  if (invocation == nullptr) raise("", "'{}' undefined outside a function", call.name);
  return *invocation;
}

/// nargin or nargout, of the running call or of a function.
Value argument_count(const Call& call, bool inputs) {
  if (call.size() == 0) return Value::number(inputs ? running(call).nargin : running(call).nargout);
  const FunctionPtr code = call[0].is_handle() ? call[0].function().code : nullptr;
  if (!code) unsupported(fmt::format("{} of a name or of a builtin", call.name), "call it before arrayfun");
  const auto named = static_cast<double>(inputs ? code->parameters.size() : code->outputs.size());
  const bool open = inputs ? code->varargin : code->varargout || code->name.empty();
  return Value::number(open ? -named - 1 : named);
}

Values check_count(const Call& call, int count, std::string_view what) {
  if (count < required_number(call[0], "the least count"))
    raise(call_id, "{}: not enough {} arguments", call.name, what);
  if (count > required_number(call[1], "the greatest count"))
    raise(call_id, "{}: too many {} arguments", call.name, what);
  return {};
}

Value exists(const Call& call) {
  (void)running(call);
  const Value value = call.evaluator().variable(required_text(call[0], "the name for exist"));
  const bool variables_only = call.size() > 1 && required_text(call[1], "the option of exist") == "var";
  if (!variables_only && (call.size() > 1 || !value.is_defined()))
    unsupported("exist for anything but variables", "pass the option 'var'");
  const MaybeUnset* maybe_unset = value.maybe_unset();
  return maybe_unset != nullptr ? to_class(Array(maybe_unset->is_set), f64)
                                : Value::number(value.is_defined() ? 1 : 0);
}

}  // namespace

void library::add_calling(std::vector<Builtin>& table) {
  constexpr std::string_view heading = "Calling functions";
  const Family methods(table, heading, Method::device, {.inspects = Inspects::classes});
  const Family kernel_only(table, heading, Method::none, {.inspects = Inspects::classes});
  const Family forwarding = kernel_only.with({.inspects = Inspects::classes, .passes_variants_on = always});
  methods.add("arrayfun", 2, unlimited, unlimited,
              [](const Call& call) { return run_mapper(Mapper::arrayfun, call); });
  methods.add("bsxfun", 3, 3, 1, run_bsxfun);
  kernel_only.add("cellfun", 2, unlimited, unlimited, run_cellfun);
  forwarding.add("feval", 1, unlimited, unlimited, feval);
  forwarding.add("weft.fast", 1, unlimited, unlimited, [](const Call& call) {
    const FastScope scope;
    return feval(call);
  });
  kernel_only.add("is_function_handle", 1, 1,
                  [](const Call& call) { return Value::logical(call[0].is_handle()); });
  kernel_only.add("func2str", 1, 1, [](const Call& call) {
    if (call[0].function().name.empty())
      unsupported("func2str of an anonymous function", "call it before arrayfun");
    return Value::text(call[0].function().name);
  });
  forwarding.add("deal", 1, unlimited, unlimited, [](const Call& call) {
    if (call.size() == 1) return Values(static_cast<std::size_t>(std::max(call.nargout, 1)), call[0]);
    if (std::ssize(call.args) != call.nargout) raise("", "deal: nargin > 1 and nargin != nargout");
    return Values(call.args.begin(), call.args.end());
  });
  kernel_only.add("nargin", 0, 1, [](const Call& call) { return argument_count(call, true); });
  kernel_only.add("nargout", 0, 1, [](const Call& call) { return argument_count(call, false); });
  kernel_only.add("narginchk", 2, 2, 0,
                  [](const Call& call) { return check_count(call, running(call).nargin, "input"); });
  kernel_only.add("nargoutchk", 2, 2, 0,
                  [](const Call& call) { return check_count(call, running(call).nargout, "output"); });
  kernel_only.add("isargout", 1, 1, [](const Call& call) {
    const Invocation& invocation = running(call);
    const double k = required_number(call[0], "the argument of isargout");
    if (!(k >= 1)) raise("", "isargout: K must be a positive integer");
    return Value::logical(k <= std::max(invocation.nargout, 1) &&
                          !invocation.ignores(static_cast<std::size_t>(k - 1)));
  });
  kernel_only.add("exist", 1, 2, exists);
  kernel_only.add("print_usage", 0, 0, 0, [](const Call& call) -> Values {
    raise(call_id, "Invalid call to {}", running(call).function->name);
  });
}

}  // namespace weft::matlab

// The names of operators, and the functions that call others or ask about the running call.
#include "matlab/interpreter/language.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "matlab/arrayfun/arrayfun.h"
#include "matlab/builtins/library.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"

namespace weft::matlab {
namespace {

using library::Family;

struct NamedOperator {
  std::string_view name;
  BinaryOp op;
  /// It takes any number of operands, from the left.
  bool chains = false;
};

constexpr std::array<NamedOperator, 14> binary_operators{{
    {"plus", BinaryOp::plus, true},
    {"minus", BinaryOp::minus},
    {"times", BinaryOp::times, true},
    {"rdivide", BinaryOp::rdivide},
    {"ldivide", BinaryOp::ldivide},
    {"power", BinaryOp::power},
    {"eq", BinaryOp::eq},
    {"ne", BinaryOp::ne},
    {"lt", BinaryOp::lt},
    {"le", BinaryOp::le},
    {"gt", BinaryOp::gt},
    {"ge", BinaryOp::ge},
    {"and", BinaryOp::and_, true},
    {"or", BinaryOp::or_, true},
}};

constexpr std::array<std::pair<std::string_view, UnaryOp>, 5> unary_operators{{
    {"uplus", UnaryOp::uplus},
    {"uminus", UnaryOp::uminus},
    {"not", UnaryOp::not_},
    {"transpose", UnaryOp::transpose},
    {"ctranspose", UnaryOp::ctranspose},
}};

void add_operators(const Family& family) {
  for (const auto& [name, op, chains] : binary_operators) {
    family.add(name, 2, chains ? unlimited : 2, [op = op](const Call& call) {
      Value result = call[0];
      for (const Value& next : call.args.subspan(1)) result = binary(op, result, next);
      return result;
    });
  }
  for (const auto& [name, op] : unary_operators) {
    family.add(name, 1, 1, [op = op](const Call& call) { return unary(op, call[0]); });
  }
  family.add("colon", 2, 3, [](const Call& call) {
    return call.size() == 2 ? colon(call[0], call[1]) : colon(call[0], call[1], call[2]);
  });
  family.add("vertcat", 0, unlimited, [](const Call& call) { return concatenate(call.args, 0); });
  family.add("horzcat", 0, unlimited, [](const Call& call) { return concatenate(call.args, 1); });
  family.add("cat", 1, unlimited, [](const Call& call) {
    return concatenate(call.args.subspan(1), axis_argument(call[0], "cat"), true);
  });
}

/// Takes the options off the end of arrayfun's or cellfun's arguments, and returns UniformOutput.
bool take_options(std::span<const Value>& args) {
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
  const auto* found = std::ranges::find(binary_operators, name, &NamedOperator::name);
  return found != binary_operators.end() ? Values{binary(found->op, args[0], args[1])}
                                         : Values{bsxfun(call[0], args)};
}

Interpreter& running(const Call& call) {
  Interpreter* interpreter = Interpreter::current();
  if (interpreter == nullptr || interpreter->frame() == nullptr)
    raise("", "'{}' undefined outside a function", call.name);
  return *interpreter;
}

/// nargin or nargout, of the running call or of a function.
Value argument_count(const Call& call, bool inputs) {
  if (call.size() == 0)
    return Value::number(inputs ? running(call).frame()->nargin : running(call).frame()->nargout);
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
  const Value value = running(call).variable(required_text(call[0], "the name for exist"));
  const bool variables_only = call.size() > 1 && required_text(call[1], "the option of exist") == "var";
  if (!variables_only && (call.size() > 1 || !value.is_defined()))
    unsupported("exist for anything but variables", "pass the option 'var'");
  const Uncertain* uncertain = value.uncertain();
  return uncertain != nullptr ? to_class(Array(uncertain->is_set), f64)
                              : Value::number(value.is_defined() ? 1 : 0);
}

void add_calls(std::vector<Builtin>& table) {
  constexpr std::string_view heading = "Calling functions";
  const Family methods(table, heading);
  const Family kernel_only(table, heading, Builtin::Method::none);
  const auto mapping = [](auto map) {
    return [map](const Call& call) {
      std::span<const Value> args = call.args.subspan(1);
      const bool uniform = take_options(args);
      return map(call[0], args, call.nargout, uniform);
    };
  };
  methods.add("arrayfun", 2, unlimited, unlimited, mapping(arrayfun));
  methods.add("bsxfun", 3, 3, 1, run_bsxfun);
  kernel_only.add("cellfun", 2, unlimited, unlimited, [map = mapping(cellfun)](const Call& call) {
    // Two of the names that it knows take a plain second argument.
    const std::string name = known_text(call[0]).value_or("");
    if (call.size() != 3 || (name != "isclass" && name != "size")) return map(call);
    return cellfun(Value::text(name == "size" ? name : "isa"),
                   Values{call[1], Value::cell({1, 1}, {call[2]})}, 1, true);
  });
  static constexpr auto feval = [](const Call& call) {
    if (Interpreter* interpreter = Interpreter::current())
      return interpreter->call(call[0], call.args.subspan(1), call.nargout);
    return matlab::call(call[0], call.args.subspan(1), call.nargout);
  };
  kernel_only.add("feval", 1, unlimited, unlimited, feval);
  kernel_only.add("weft.fast", 1, unlimited, unlimited, [](const Call& call) {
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
  kernel_only.add("deal", 1, unlimited, unlimited, [](const Call& call) {
    if (call.size() == 1) return Values(static_cast<std::size_t>(std::max(call.nargout, 1)), call[0]);
    if (std::ssize(call.args) != call.nargout) raise("", "deal: nargin > 1 and nargin != nargout");
    return Values(call.args.begin(), call.args.end());
  });
  kernel_only.add("nargin", 0, 1, [](const Call& call) { return argument_count(call, true); });
  kernel_only.add("nargout", 0, 1, [](const Call& call) { return argument_count(call, false); });
  kernel_only.add("narginchk", 2, 2, 0,
                  [](const Call& call) { return check_count(call, running(call).frame()->nargin, "input"); });
  kernel_only.add("nargoutchk", 2, 2, 0, [](const Call& call) {
    return check_count(call, running(call).frame()->nargout, "output");
  });
  kernel_only.add("isargout", 1, 1, [](const Call& call) {
    const Frame& frame = *running(call).frame();
    const double k = required_number(call[0], "the argument of isargout");
    if (!(k >= 1)) raise("", "isargout: K must be a positive integer");
    return Value::logical(k <= std::max(frame.nargout, 1) &&
                          (k > 64 || (frame.ignored >> static_cast<unsigned>(k - 1) & 1U) == 0));
  });
  kernel_only.add("exist", 1, 2, exists);
  kernel_only.add("print_usage", 0, 0, 0, [](const Call& call) -> Values {
    raise(call_id, "Invalid call to {}", running(call).frame()->function->name);
  });
}

}  // namespace

void add_language_builtins(std::vector<Builtin>& table) {
  add_operators(Family(table, "Operators"));
  add_calls(table);
  add_container_builtins(table);
  add_error_builtins(table);
}

}  // namespace weft::matlab

// Calls, which are traced in place, and handles.
#include <algorithm>
#include <bit>

#include "matlab/builtins/overloads.h"
#include "matlab/interpreter/interpreter.h"
#include "matlab/operators/arguments.h"
#include "matlab/operators/subscripts.h"
#include "matlab/values/checks.h"
#include "matlab/values/scalars.h"

namespace weft::matlab {
namespace {

thread_local Interpreter* current_interpreter = nullptr;

/// A function may call itself only if known values end the recursion, and this is how far they get.
constexpr int max_recursion = 256;

/// Recursion that the data ends would be traced for ever. No loop should retry after this.
struct TooDeep {
  const Function* function;
  detail::SourceLocation site;
};

std::string shown_name(const Function& function) {
  return function.name.empty() ? "@<anonymous>" : function.name;
}

bool is_lambda(const Function& function) { return function.name.empty(); }

const Value* find_capture(const Handle* handle, const std::string& name) {
  if (handle == nullptr) return nullptr;
  const auto found = std::ranges::find(handle->captures, name, &Capture::name);
  return found != handle->captures.end() ? &found->value : nullptr;
}

std::string_view remedy_for_function(std::string_view name) {
  const auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  if (among({"eval", "evalc", "evalin", "assignin", "str2func"}))
    return "write the code out, or make the handle before arrayfun";
  if (among({"disp", "display", "printf", "fprintf", "puts", "fputs", "warning"})) {
    return "return the value, and print it after arrayfun";
  }
  return "call it before arrayfun and capture the result, or after arrayfun";
}

}  // namespace

Interpreter::Interpreter(Callees& callees)
    : callees_(callees), previous_(std::exchange(current_interpreter, this)) {}

Interpreter::~Interpreter() { current_interpreter = previous_; }

Interpreter* Interpreter::current() { return current_interpreter; }

const Callee& Interpreter::resolve(const std::string& name) {
  const Scope* scope = frame_ != nullptr ? frame_->scope : nullptr;
  auto found = callees_.find({scope, name});
  if (found == callees_.end()) {
    found =
        callees_
            .emplace(std::pair(scope, name), scope != nullptr ? scope->resolve(name) : Callee{.exists = true})
            .first;
  }
  return found->second;
}

Value Interpreter::make_handle(const Expr& expr) {
  Handle handle{.name = expr.text, .scope = frame_->scope};
  if (expr.kind == Expr::Kind::handle) {
    handle.code = resolve(expr.text).code;
    if (!handle.code || handle.code->depth == 0) return Value::handle(std::move(handle));
  } else {
    handle.name.clear();
    handle.code = expr.function;
    const std::vector<std::string>& names = Analysis::of(*expr.function).names();
    for (const std::string& name : std::span(names).subspan(expr.function->parameters.size())) {
      const Value& value = slots_[slot_of(name)];
      if (value.is_defined() || value.uncertain() != nullptr)
        handle.captures.push_back({name, ready_for_reuse(value)});
    }
  }
  // It may call nested functions, which need the variables that they share.
  const Frame* home = frame_;
  while (home != nullptr && is_lambda(*home->function) && home->parent != nullptr) home = home->parent;
  if (home != nullptr &&
      (home->function->encloses || home->function->depth > 0 || is_lambda(*home->function))) {
    handle.parent_call = home->serial;
  }
  return Value::handle(std::move(handle));
}

Frame* Interpreter::parent_for(const Function& function, const Handle* handle) const {
  if (function.depth == 0 && !is_lambda(function)) return nullptr;
  Frame* parent = frame_;
  if (handle != nullptr) {
    while (parent != nullptr && parent->serial != handle->parent_call) parent = parent->caller;
  }
  return parent;
}

void Interpreter::bind_variables(Frame& frame, std::span<const Value> args) {
  const Function& function = *frame.function;
  const std::vector<std::string>& names = frame.analysis->names();
  slots_.resize(frame.base + names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    frame.slots.push_back(frame.base + k);
    const bool shared = std::ranges::find(function.shared, names[k]) != function.shared.end();
    if (k < function.parameters.size() || !(shared || is_lambda(function))) continue;
    // A shared variable lives in a parent's call, or if that is the host's, in the handle that led here.
    const Value* capture = find_capture(frame.handle, names[k]);
    for (const Frame* parent = frame.parent; shared && parent != nullptr && frame.slots[k] >= frame.base;
         parent = parent->parent) {
      const auto number = parent->analysis->find(names[k]);
      if (number && !is_lambda(*parent->function) && parent->function->depth < function.depth)
        frame.slots[k] = parent->slots[*number];
      if (const Value* found = parent->parent == nullptr ? find_capture(parent->handle, names[k]) : nullptr)
        capture = found;
    }
    if (frame.slots[k] < frame.base) continue;
    if (capture != nullptr) slots_[frame.base + k] = *capture;
    if (shared) borrowed_.push_back(frame.base + k);
  }
  const std::size_t named = function.parameters.size();
  for (std::size_t k = 0; k < named; ++k) {
    const bool given = k < args.size();
    const auto& fallback = function.parameters[k].fallback;
    if (fallback && (!given || args[k].kind() == Value::Kind::colon)) {
      slots_[frame.base + k] = value_of(*fallback);
    } else if (given) {
      const Value value = args[k].kind() == Value::Kind::colon ? Value::text(":") : args[k];
      slots_[frame.base + k] = frame.analysis->is_reused(k) ? ready_for_reuse(value) : value;
    }
  }
  if (!function.varargin) return;
  const std::span<const Value> extra = args.subspan(std::min(named, args.size()));
  slots_[slot_of("varargin")] =
      Value::cell({extra.empty() ? 0 : 1, std::ssize(extra)}, {extra.begin(), extra.end()});
}

Values Interpreter::results_of(const Frame& frame) const {
  const Function& function = *frame.function;
  const auto wanted = static_cast<std::size_t>(std::max(frame.nargout, 1));
  Values results;
  for (std::size_t k = 0; k < std::min(wanted, function.outputs.size()); ++k) {
    const Value& value = slots_[slot_of(function.outputs[k])];
    const bool needed = frame.nargout > 0 && (k >= 64 || (frame.ignored >> k & 1U) == 0);
    const auto undefined = [&] {
      return Error("Octave:undefined-function", fmt::format("'{}' undefined", function.outputs[k]));
    };
    results.push_back(needed                                     ? definite(value, undefined)
                      : value.is_defined() || frame.nargout == 0 ? value
                                                                 : Value());
  }
  if (results.size() < wanted && function.varargout) {
    const Value& extra = slots_[slot_of("varargout")];
    if (extra.is_defined() || extra.uncertain() != nullptr) {
      const Value cell =
          definite(extra, [] { return Error("Octave:undefined-function", "'varargout' undefined"); });
      if (cell.class_name() != "cell") raise("", "varargout must be a cell array object");
      std::ranges::copy(cell.container().items, std::back_inserter(results));
    }
  }
  results.resize(std::min(results.size(), wanted));
  // A handle that outlives this call takes along the variables that it shares.
  for (Value& result : results) {
    if (!result.is_handle() || result.function().parent_call != frame.serial) continue;
    Handle handle = result.function();
    for (std::size_t k = 0; k < frame.slots.size() && function.encloses; ++k) {
      const std::string& name = frame.analysis->names()[k];
      const Value& value = slots_[frame.slots[k]];
      if (value.is_defined() && find_capture(&handle, name) == nullptr)
        handle.captures.push_back({name, value});
    }
    handle.parent_call = 0;
    result = Value::handle(std::move(handle));
  }
  return results;
}

Values Interpreter::run_function(const Frame& frame) {
  const Function& function = *frame.function;
  if (is_lambda(function)) {
    locate(function.line);
    return values_of(function.body.front().expressions.front(), frame.nargout, frame.ignored);
  }
  const Flow flow = skippable({&function, 0}, exits_.returning, Flow::returned, frame.analysis->results(),
                              [&] { return execute(function.body); });
  if (flow == Flow::left) throw Unreachable{};
  locate(function.line);
  return results_of(frame);
}

Values Interpreter::call_function(const Function& function, const Handle* handle, std::span<const Value> args,
                                  int nargout, std::uint64_t ignored) {
  if (function.overloads) {
    // As a builtin, it sees each class that an argument may have in turn.
    const auto dispatch = [&](const Call& given) {
      const FunctionPtr code = select_overload(function, given.args);
      return call(Value::handle({.name = function.name, .code = code}), given.args, nargout, ignored);
    };
    return call_table(
        {"a method", 0, unlimited, unlimited, dispatch, Builtin::Method::device, "Calling functions"}, args,
        nargout);
  }
  if (args.size() > function.parameters.size() && !function.varargin) {
    raise(call_id, "{}: function called with too many inputs", shown_name(function));
  }
  if (nargout > std::ssize(function.outputs) && !function.varargout && !is_lambda(function)) {
    raise(call_id, "{}: function called with too many outputs", shown_name(function));
  }
  int depth = 0;
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller)
    depth += frame->function == &function ? 1 : 0;
  if (depth >= max_recursion) throw TooDeep{&function, detail::Operation::current().site};

  const Scope* inherited = handle != nullptr ? handle->scope : nullptr;
  Frame frame{.function = &function,
              .analysis = &Analysis::of(function),
              .scope = function.scope ? function.scope.get() : inherited,
              .handle = handle,
              .caller = frame_,
              .parent = parent_for(function, handle),
              .call_site = detail::Operation::current().site,
              .nargin = static_cast<int>(args.size()),
              .nargout = nargout,
              .ignored = ignored,
              .base = slots_.size()};
  const Session* session = Session::current();
  const Scoped context(
      context_,
      deeper(context_, std::bit_cast<std::uintptr_t>(session != nullptr ? session->expression : nullptr) +
                           std::bit_cast<std::uintptr_t>(&function) * 3));
  frame.serial = context_ | 1U;
  const Scoped active(frame_, &frame);
  const Scoped exits(exits_, {});
  const Scoped end(end_, {});
  const Scoped borrowed(borrowed_, borrowed_);
  const auto leave = [&] { slots_.resize(frame.base); };
  try {
    bind_variables(frame, args);
    Values results = run_function(frame);
    leave();
    if (frame.caller != nullptr) detail::Operation::move_to(frame.call_site);
    return results;
  } catch (const TooDeep& error) {
    leave();
    if (depth > 0 || error.function != &function) throw;
    detail::Operation::move_to(error.site);
    if (is_lambda(function)) {
      unsupported(
          fmt::format(
              "an anonymous function that calls itself, or the handles that it replaced, more than {} deep",
              max_recursion),
          "apply the steps to a number in a loop");
    }
    unsupported(
        fmt::format("the recursion of '{}'", shown_name(function)),
        fmt::format("only known values can end one, within {} calls, so write it as a loop", max_recursion));
  } catch (const Error& error) {
    leave();
    const bool entered = function.stock && (frame.caller == nullptr || !frame.caller->function->stock);
    if (!entered || error.identifier() != unsupported_id) throw;
    unsupported(fmt::format("this use of the function '{}'", function.name),
                remedy_for_function(function.name));
  } catch (...) {
    leave();
    throw;
  }
}

Values Interpreter::call_named(const std::string& name, std::span<const Value> args, int nargout,
                               std::uint64_t ignored) {
  const Callee& callee = resolve(name);
  if (callee.code) return call_function(*callee.code, nullptr, args, nargout, ignored);
  if (const Builtin* builtin = find_builtin(name)) return call_table(*builtin, args, nargout);
  if (!callee.exists) raise("Octave:undefined-function", "'{}' undefined", name.substr(0, name.find('.')));
  unsupported(fmt::format("the function '{}'", name), remedy_for_function(name));
}

Values Interpreter::call(const Value& function, std::span<const Value> args, int nargout,
                         std::uint64_t ignored) {
  if (function.is_char())
    return call_named(required_text(function, "the name of a function"), args, nargout, ignored);
  if (function.variant() != nullptr) {
    return by_cases({&function, 1},
                    [&](std::span<const Value> x) { return call(x[0], args, nargout, ignored); });
  }
  const Handle& handle = function.function();
  if (handle.code) return call_function(*handle.code, &handle, args, nargout, ignored);
  if (const Builtin* builtin = find_builtin(handle.name)) return call_table(*builtin, args, nargout);
  unsupported(fmt::format("the function '{}'", handle.name), remedy_for_function(handle.name));
}

Values Interpreter::call_back(const Value& function, std::span<const Value> args, int nargout) {
  Session* session = Session::current();
  const Scoped context(context_, deeper(context_, ++calls_));
  if (session == nullptr) return call(function, args, nargout);
  const Scoped expression(session->expression, session->expression);
  const Scoped writes(session->writes, session->writes);
  session->writes.push_back(nullptr);
  const Values before = slots_;
  Values results = call(function, args, nargout);
  const auto unchanged = [](const Value& a, const Value& b) { return a.is(b) || a.uncertain() != nullptr; };
  if (!std::ranges::equal(before, slots_, unchanged)) {
    unsupported(
        "a nested function that assigns to its parent's variables, called by another function such as "
        "arrayfun,",
        "use a for loop");
  }
  for (std::size_t k = 0; k < before.size(); ++k) slots_[k] = before[k];
  return results;
}

}  // namespace weft::matlab

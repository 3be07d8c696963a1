#include "handles.h"
#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/load-path.h>
#include <octave/oct-map.h>
#include <octave/ov-fcn-handle.h>
#include <octave/ov-usr-fcn.h>
#include <octave/unwind-prot.h>

#include <algorithm>

#include "authors.h"
#include "forwarder.h"
#include "matlab/builtins/builtin.h"
#include "matlab/syntax/walk.h"
#include "octave_version.h"
#include "support/lru_cache.h"
#include "syntax.h"
#include "values.h"

namespace weft::binding {
namespace {

using matlab::FunctionPtr;

constexpr std::size_t max_cached_functions = 1024;

octave_user_function* user_code_of(const octave_value& function) {
  return function.is_user_function() ? function.user_function_value() : nullptr;
}

matlab::Callee callee_of(const std::string& name, const octave_value& found);

/// As Octave's look-up. But a name that only the builtin table has, such as pagemtimes, is not missing, so it
/// starts no scan of the path.
octave_value find_function(const std::string& name, const octave::symbol_scope& scope) {
  const bool is_only_ours = matlab::find_builtin(name) != nullptr &&
                            !symbols().is_built_in_function_name(name) &&
                            find_above_builtins(name).is_undefined();
  return is_only_ours ? symbols().find_scoped_function(name, scope) : symbols().find_function(name, scope);
}

/// Asks Octave anew for each name, so that a kernel calls what the interpreter would call now.
class OctaveScope final : public matlab::Scope {
 public:
  explicit OctaveScope(octave_value function) : function_(std::move(function)) {}

  matlab::Callee resolve(const std::string& name) const override {
    return callee_of(name, find_function(name, user_code_of(function_)->scope()));
  }

 private:
  octave_value function_;
};

FunctionPtr convert(const octave_value& function) {
  matlab::Function converted = convert_function(*user_code_of(function));
  converted.scope = std::make_shared<OctaveScope>(function);
  return std::make_shared<const matlab::Function>(std::move(converted));
}

/// A stand-in for a user's function that has no syntax tree, such as an oct-file. Calling it in a kernel is
/// an error. Without it, the builtin of the same name would silently be used.
FunctionPtr refusing(const std::string& name) {
  using matlab::Statement;
  return std::make_shared<const matlab::Function>(
      matlab::Function{.name = name,
                       .varargin = true,
                       .varargout = true,
                       .body = {{.kind = Statement::Kind::unsupported, .text = name}}});
}

bool is_local(const octave_value& function) {
  const octave_user_function* code = user_code_of(function);
  return code != nullptr &&
         (code->is_subfunction() || code->is_private_function() || code->is_anonymous_function());
}

matlab::Callee plain_callee(const octave_value& function) {
  const bool own = is_users_own(function);
  const octave_user_function* code = user_code_of(function);
  if (code == nullptr) {
    const std::string name = own ? function.function_value()->name() : "";
    return {.code = matlab::find_builtin(name) != nullptr ? refusing(name) : nullptr,
            .exists = function.is_defined() && !function.is_package(),
            .is_script = function.is_user_script()};
  }
  if (!own && !is_local(function) && matlab::find_builtin(code->canonical_name()) != nullptr)
    return {.exists = true};
  return {.code = code_of(function), .exists = true};
}

/// `found` is what the name means without arguments. Methods in folders such as @double outrank all but local
/// functions.
matlab::Callee callee_of(const std::string& name, const octave_value& found) {
  matlab::Callee callee = plain_callee(Forwarder::look_through(found));
  if (is_local(found)) return callee;
  std::map<std::string, FunctionPtr> methods;
  for (const std::string& type : interpreter().get_load_path().overloads(name)) {
    if (std::count(btyp_class_name, btyp_class_name + btyp_num_types, type) == 0) continue;
    const octave_value method = symbols().find_method(name, type);
    if (method.is_defined())
      methods[type] = user_code_of(method) != nullptr ? code_of(method) : refusing(name);
  }
  if (methods.empty()) return callee;
  matlab::Function overloaded{.name = name, .varargin = true, .varargout = true};
  overloaded.overloads =
      std::make_shared<const matlab::Overloads>(matlab::Overloads{std::move(methods), callee});
  return {.code = std::make_shared<const matlab::Function>(std::move(overloaded)), .exists = true};
}

/// Adds the parents' variables that a function uses, itself or through the nested functions that it names.
void collect_shared(const octave_value& function, std::set<const octave_user_function*>& seen,
                    std::set<std::string>& shared) {
  if (!seen.insert(user_code_of(function)).second) return;
  const FunctionPtr code = code_of(function);
  shared.insert(code->shared.begin(), code->shared.end());
  for (const std::string& name : matlab::names_in(code->body)) {
    const octave_value callee = symbols().find_scoped_function(name, user_code_of(function)->scope());
    if (user_code_of(callee) != nullptr && user_code_of(callee)->is_nested_function()) {
      collect_shared(callee, seen, shared);
    }
  }
}

}  // namespace

// Octave parses an edited file into a new object, and an entry keeps its old one alive, so an address is
// a safe key. Anonymous functions are new objects each time that their expression runs.
FunctionPtr code_of(const octave_value& function) {
  // Never destroyed, since releasing the entries at exit would call into an Octave that has shut down.
  static auto& cache = *new LruCache<const octave_user_function*, FunctionPtr>(max_cached_functions);
  const octave_user_function* key = user_code_of(function);
  if (key->is_anonymous_function()) return convert(function);
  if (const FunctionPtr* found = cache.find(key)) return *found;
  FunctionPtr code = convert(function);
  cache.insert(key, code);
  return code;
}

octave_value target_of(octave_fcn_handle& handle) {
  octave_value bound = handle.fcn_val();
  if (!handle.is_simple()) return bound;
  // The handle of a function file stays bound to the code from before an edit.
  octave_value current = find_function(handle.fcn_name(), symbols().current_scope());
  if (!bound.is_defined() || !bound.is_function()) return current;
  const bool same_file = user_code_of(bound) != nullptr && user_code_of(current) != nullptr &&
                         user_code_of(bound)->fcn_file_name() == user_code_of(current)->fcn_file_name();
  return same_file ? current : bound;
}

std::map<std::string, octave_value> captures_of(const octave_value& handle) {
  octave_fcn_handle& function = *handle.fcn_handle_value();
  const octave_value workspace = function.workspace();
  std::map<std::string, octave_value> captures;
  if (!workspace.is_defined()) return captures;

  // An anonymous function's own values come first, then the frames of any parents of nested functions.
  const Cell frames = workspace.iscell() ? workspace.cell_value() : Cell(workspace);
  const octave_idx_type own_frames = function.is_anonymous() ? 1 : 0;
  std::set<std::string> shared;
  if (frames.numel() > own_frames) {
    std::set<const octave_user_function*> seen;
    collect_shared(function.fcn_val(), seen, shared);
  }
  for (octave_idx_type k = 0; k < frames.numel(); ++k) {
    const octave_scalar_map frame = frames(k).scalar_map_value();
    for (auto entry = frame.begin(); entry != frame.end(); ++entry) {
      if (k < own_frames || shared.contains(frame.key(entry)))
        captures.emplace(frame.key(entry), frame.contents(entry));
    }
  }
  return captures;
}

matlab::Value handle_value(const octave_value& handle) {
  // A nested function can share the very variable that holds its handle.
  static std::vector<const octave_base_value*> converting;
  if (std::ranges::find(converting, handle.internal_rep()) != converting.end()) {
    return matlab::Value::foreign("function handle that refers to itself");
  }
  converting.push_back(handle.internal_rep());
  const octave::unwind_action done([] { converting.pop_back(); });

  octave_fcn_handle& function = *handle.fcn_handle_value();
  const std::string function_name = function.is_anonymous() ? "" : function.fcn_name();
  const matlab::Callee callee = callee_of(function_name, target_of(function));
  if (!callee.exists && matlab::find_builtin(function_name) == nullptr) {
    return matlab::Value::foreign("handle to the undefined function '" + function_name + "'");
  }
  matlab::Handle converted{.name = function_name, .code = callee.code};
  for (const auto& [name, value] : captures_of(handle)) converted.captures.push_back({name, to_value(value)});
  return matlab::Value::handle(std::move(converted));
}

}  // namespace weft::binding

#include "dispatch.h"
#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/oct-map.h>
#include <octave/ov-builtin.h>
#include <octave/pt-eval.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <utility>

#include "gpu_array.h"
#include "guard.h"
#include "handles.h"
#include "matlab/builtin.h"
#include "values.h"

namespace weft::binding {
namespace {

using matlab::Builtin;

constexpr std::array constructors{"zeros", "ones", "eye",  "true",  "false", "Inf",     "inf",
                                  "NaN",   "nan",  "rand", "randn", "randi", "randperm"};
constexpr std::array mappers{"arrayfun", "bsxfun"};

octave::interpreter& interpreter() { return *octave::interpreter::the_interpreter(); }
octave::symbol_table& symbols() { return interpreter().get_symbol_table(); }

octave_value_list call_builtin(const Builtin& builtin, const octave_value_list& args, int nargout) {
  const Place place = builtin.method == Builtin::Method::query ? Place::known : Place::device;
  const matlab::Values values = matlab::call_builtin(builtin, to_values(args), nargout);
  octave_value_list results(static_cast<octave_idx_type>(values.size()));
  for (octave_idx_type k = 0; k < results.length(); ++k) results(k) = to_octave(values[k], place);
  return results;
}

octave_value_list call_on_host(const std::string& name, const octave_value_list& args, int nargout) {
  octave_value_list results = call_for_output(name, args, nargout);
  for (octave_idx_type k = 0; k < results.length(); ++k) results(k) = upload_if_possible(results(k));
  return results;
}

/// Joining a gpuArray to a cell array makes it an item, and leaves the other items where they are.
std::optional<octave_value_list> as_cell_parts(const std::string& name, octave_value_list args) {
  if ((name != "horzcat" && name != "vertcat" && name != "cat") || !args.any_cell()) return std::nullopt;
  for (octave_idx_type k = name == "cat" ? 1 : 0; k < args.length(); ++k) {
    if (is_gpu_array(args(k))) args(k) = args(k).isempty() ? Cell() : Cell(args(k));
  }
  return args;
}

/// Looks only a few scalar structs and handles deep, since this precedes each host arrayfun.
bool holds_gpu_array(const octave_value& value, int depth_left) {
  if (is_gpu_array(value)) return true;
  if (depth_left == 0 || value.numel() != 1) return false;
  if (value.is_function_handle()) {
    return std::ranges::any_of(captures_of(value), [&](const auto& capture) {
      return holds_gpu_array(capture.second, depth_left - 1);
    });
  }
  if (!value.isstruct()) return false;
  const octave_scalar_map fields = value.scalar_map_value();
  for (octave_idx_type k = 0; k < fields.nfields(); ++k) {
    if (holds_gpu_array(fields.contents(k), depth_left - 1)) return true;
  }
  return false;
}

void hint_if_capturing(const std::string& name, const octave_value& function) {
  constexpr int search_depth = 3;
  static bool given = false;
  if (given || !gpu_arrays_in_use() || !holds_gpu_array(function, search_depth)) return;
  given = true;
  warning_with_id(
      "weft:host-arrayfun",
      "%s: the function captures a gpuArray, but no argument is one, so Octave calls it once for each "
      "element; to run it as one kernel, move the counter to the device, as in gpuArray(1:n)",
      name.c_str());
}

/// Of the first argument that matches, or -1.
octave_idx_type position_of(const octave_value_list& args, bool (*matches)(const octave_value&)) {
  for (octave_idx_type k = 0; k < args.length(); ++k) {
    if (matches(args(k))) return k;
  }
  return -1;
}

/// Takes the place of one of Octave's functions, and passes on the calls that do not concern it.
class Forwarder : public octave_builtin {
 public:
  explicit Forwarder(const std::string& name)
      : octave_builtin(static_cast<fcn>(nullptr), name), builtin_(symbols().find_built_in_function(name)) {}

  /// A function file is hidden by a command-line function, which a lock saves from `clear all`.
  static void install(Forwarder* forwarder) {
    const octave_value function(forwarder);
    if (forwarder->builtin_.is_defined()) {
      symbols().install_built_in_function(forwarder->name(), function);
    } else {
      forwarder->lock();
      symbols().install_cmdline_function(forwarder->name(), function);
    }
  }

  static void remove(const std::string& name) {
    const octave_value builtin = symbols().find_built_in_function(name);
    if (const auto* forwarder = dynamic_cast<const Forwarder*>(builtin.internal_rep())) {
      symbols().install_built_in_function(name, forwarder->builtin_);
    } else if (dynamic_cast<const Forwarder*>(symbols().find_cmdline_function(name).internal_rep()) !=
               nullptr) {
      symbols().install_cmdline_function(name, octave_value());
    }
  }

  std::string doc_string(const std::string& method) const override {
    return original().function_value()->doc_string(method);
  }
  std::string src_file_name() const override { return original().function_value()->src_file_name(); }

 protected:
  octave_value_list forward(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) const {
    if (builtin_.is_defined()) return builtin_.function_value()->execute(evaluator, nargout, args);
    return original().function_value()->call(evaluator, nargout, args);
  }

 private:
  octave_value original() const {
    const octave_value function = builtin_.is_defined() ? builtin_ : symbols().find_user_function(name());
    if (!function.is_defined()) error_with_id("Octave:undefined-function", "'%s' undefined", name().c_str());
    return function;
  }

  octave_value builtin_;
};

class Constructor final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    const octave_idx_type option = position_of(args, [](const octave_value& arg) {
      return arg.is_string() && arg.rows() == 1 && arg.string_value() == "gpuArray";
    });
    return option < 0 ? forward(evaluator, nargout, args)
                      : call_method(name(), args.splice(option, 1), nargout);
  }
};

/// arrayfun or bsxfun. These never fall back: that would loop over the elements in the interpreter.
class Mapper final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    if (position_of(args, is_gpu_array) <= 0) {
      if (args.length() > 1) hint_if_capturing(name(), args(0));
      return forward(evaluator, nargout, args);
    }
    octave_value_list with_handle = args;
    if (args(0).is_string()) with_handle(0) = interpreter().feval("str2func", args(0), 1)(0);
    return guarded([&] { return call_builtin(*matlab::find_builtin(name()), with_handle, nargout); });
  }
};

/// Octave empties a MAT or HDF5 file before it finds a value that the format cannot hold. So such a save is
/// first rehearsed in the binary format, with nowhere to write, to see whether it meets a gpuArray.
class Saver final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    if (gpu_arrays_in_use() && args.all_strings_p() && has_foreign_format(args)) {
      const std::int64_t before = gpu_arrays_saved();
      try {
        forward(evaluator, 0, rehearsal_of(args));
      } catch (const octave::execution_exception&) {
        interpreter().recover_from_exception();  // the real call reports what concerns its format
      }
      if (gpu_arrays_saved() != before) {
        error_with_id(
            "weft:unsupported",
            "save: this file format cannot hold a gpuArray; gather it first, or use -binary or -text");
      }
    }
    return forward(evaluator, nargout, args);
  }

 private:
  static bool has_foreign_format(const octave_value_list& args) {
    static const std::set<std::string> own{"-text",         "-t", "-binary", "-b",
                                           "-float-binary", "-f", "-ascii",  "-a"};
    std::string words = interpreter().feval("save_default_options", {}, 1)(0).string_value();
    for (octave_idx_type k = 0; k < args.length(); ++k) words += ' ' + args(k).string_value();
    bool foreign = false;
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
      if (own.contains(word)) foreign = false;
      if (word == "-float-hdf5" || (word[0] == '-' && word.find_first_of("vVmh467") == 1)) foreign = true;
    }
    return foreign;
  }

  static octave_value_list rehearsal_of(const octave_value_list& args) {
    octave_value_list words = ovl("-binary");
    bool named_file = false;
    for (octave_idx_type k = 0; k < args.length(); ++k) {
      const std::string word = args(k).string_value();
      if (word == "-struct" && k + 1 < args.length()) {
        words.append(args.slice(k++, 2));
      } else if (!word.starts_with('-') || word == "-") {
        words.append(octave_value(std::exchange(named_file, true) ? word : "/dev/null"));
      }
    }
    return words;
  }
};

}  // namespace

octave_value_list call_method(const std::string& name, const octave_value_list& args, int nargout) {
  // Methods outrank the path, but the user's own function of the same name is the one that is meant.
  if (const octave_value function = symbols().find_function(name); is_users_own(function)) {
    return interpreter().feval(function, args, nargout);
  }
  if (const auto parts = as_cell_parts(name, args)) return call_for_output(name, *parts, nargout);
  const auto on_host = [&] { return call_on_host(name, args, nargout); };
  const Builtin* builtin = matlab::find_builtin(name);
  if (builtin == nullptr || builtin->method == Builtin::Method::none) {
    note_host_fallback(name, "has no device form");
    return guarded(on_host);
  }
  const auto on_device = [&] {
    if (args.length() < builtin->min_args || args.length() > builtin->max_args ||
        nargout > builtin->max_outputs) {
      matlab::unsupported(name, "give it other arguments");
    }
    return call_builtin(*builtin, args, nargout);
  };
  return with_host_fallback(name, on_device, on_host);
}

octave_value_list call_for_output(const std::string& name, const octave_value_list& args, int nargout) {
  return interpreter().feval(name, guarded([&] { return gather(args); }), nargout);
}

void install_forwarders() {
  remove_forwarders();
  for (const char* name : constructors) Forwarder::install(new Constructor(name));
  for (const char* name : mappers) Forwarder::install(new Mapper(name));
  Forwarder::install(new Saver("save"));

  // Where brackets hold an object, Octave wants a method for each row, even for one of host values.
  const octave_value horzcat = symbols().find_built_in_function("horzcat");
  for (int type = 0; type < btyp_num_types; ++type) {
    horzcat.function_value()->push_dispatch_class(btyp_class_name[type]);
  }
}

void remove_forwarders() {
  for (const char* name : constructors) Forwarder::remove(name);
  for (const char* name : mappers) Forwarder::remove(name);
  Forwarder::remove("save");
}

std::string running_compiled_function() {
  const octave_function* function = interpreter().get_evaluator().current_function();
  return function == nullptr || function->is_user_code() ? "" : function->name();
}

std::string& package_folder() {
  static std::string folder;
  return folder;
}

}  // namespace weft::binding

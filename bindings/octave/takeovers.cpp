#include "takeovers.h"

#include <octave/oct-map.h>
#include <octave/utils.h>

#include <algorithm>
#include <set>

#include "authors.h"
#include "brackets.h"
#include "dispatch.h"
#include "forwarder.h"
#include "gpu_array.h"
#include "guard.h"
#include "handles.h"
#include "saving.h"
#include "values.h"

namespace weft::binding {
namespace {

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

bool has_gpu_item(const octave_value& value) {
  if (!value.iscell()) return false;
  const Cell items = value.cell_value();
  return std::any_of(items.data(), items.data() + items.numel(), is_gpu_array);
}

/// An empty host array of a gpuArray's underlying class.
octave_value stand_in(const octave_value& gpu_array) {
  return guarded([&] { return empty_host_array(device_value(gpu_array.get_rep()).type()); });
}

/// These are told 'gpuArray' by a string.
class Constructor final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    const octave_idx_type option = position_of(args, [](const octave_value& arg) {
      return arg.is_string() && arg.rows() == 1 && arg.string_value() == "gpuArray";
    });
    return option < 0 || is_users_own(original()) ? forward(evaluator, nargout, args)
                                                  : call_stock(name(), args.splice(option, 1), nargout);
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
      const octave_value_list results = forward(evaluator, nargout, args);
      raise_bracket_error();
      return results;
    }
    octave_value_list with_handle = args;
    if (args(0).is_string()) with_handle(0) = interpreter().feval("str2func", args(0), 1)(0);
    return guarded([&] { return call_builtin(*matlab::find_builtin(name()), with_handle, nargout); });
  }
};

/// Given a function's name, Octave's cellfun looks for no method.
class CellMapper final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    const bool named = gpu_arrays_in_use() && args.length() > 1 && args(0).is_string();
    const octave_value_list results = forward(evaluator, nargout, named ? for_gpu_items(args) : args);
    raise_bracket_error();
    return results;
  }

 private:
  static octave_value_list for_gpu_items(octave_value_list args) {
    static const std::set<std::string> queries{"isempty", "islogical", "isnumeric",  "isreal", "length",
                                               "ndims",   "numel",     "prodofsize", "size"};
    const std::string function = args(0).string_value();
    if (queries.contains(function) || position_of(args, has_gpu_item) < 0) return args;
    if (function != "isclass") {
      if (octave::valid_identifier(function)) args(0) = interpreter().make_function_handle(function);
    } else if (args.length() == 3 && args(1).iscell() && is_library_running() &&
               args(2).string_value() != "gpuArray") {
      Cell items = args(1).cell_value();
      for (octave_idx_type k = 0; k < items.numel(); ++k) {
        if (is_gpu_array(items(k))) items(k) = stand_in(items(k));
      }
      args(1) = items;
    }
    return args;
  }
};

/// class, isa or isobject, which tell library code about a gpuArray's elements.
class ClassQuery final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    const octave_value_list plain = forward(evaluator, nargout, args);
    if (args.empty() || !is_gpu_array(args(0)) || !is_library_running()) return plain;
    octave_value_list on_host = args;
    on_host(0) = stand_in(args(0));
    const octave_value answer = forward(evaluator, 1, on_host)(0);
    return name() == "isa" ? octave::binary_op(octave_value::op_el_or, answer, plain(0)) : answer;
  }
};

/// A function that turns whole cells, structs and objects into text.
class Encoder final : public Forwarder {
 public:
  using Forwarder::Forwarder;

  octave_value_list execute(octave::tree_evaluator& evaluator, int nargout,
                            const octave_value_list& args) override {
    const HostView view;
    return forward(evaluator, nargout, args);
  }
};

}  // namespace

void take_over_functions() {
  restore_functions();
  for (const char* name : {"zeros", "ones", "eye", "true", "false", "Inf", "inf", "NaN", "nan", "rand",
                           "randn", "randi", "randperm"}) {
    Forwarder::install(new Constructor(name));
  }
  for (const char* name : {"arrayfun", "bsxfun"}) Forwarder::install(new Mapper(name));
  for (const char* name : {"class", "isa", "isobject"}) Forwarder::install(new ClassQuery(name));
  Forwarder::install(new CellMapper("cellfun"));
  Forwarder::install(new Encoder("jsonencode"));
  take_over_concatenation();
  take_over_save();
}

void restore_functions() { Forwarder::remove_all(); }

}  // namespace weft::binding

#include "loop_variables.h"
#include "for_clang_tidy.h"

#include <octave/oct-map.h>
#include <octave/pt-eval.h>
#include <octave/utils.h>

#include <algorithm>
#include <cmath>

#include "gpu_array.h"
#include "matlab/values/containers.h"
#include "matlab/values/numeric.h"
#include "values.h"

namespace weft::binding {
namespace {

using matlab::Value;
using matlab::Values;

/// Compiled code has a variable for each item of a container, and a branch for each element that a computed
/// subscript may pick.
constexpr int max_items = 256;
constexpr int max_elements = 32;
/// A container that the loop only reads becomes a table, at some cost for each item.
constexpr int max_table_items = 1 << 18;
/// Compiled code would work on all the zeros of such a matrix.
constexpr int max_diagonal = 32;

octave_idx_type items_of(const octave_value& value) {
  return value.iscell() ? value.numel() : value.isstruct() ? value.numel() * value.nfields() : 0;
}

/// The elements of a value, or of a struct's largest field.
double elements_of(const octave_value& value) {
  if (value.isnumeric() || value.islogical()) return static_cast<double>(value.numel());
  if (!value.isstruct() || value.numel() != 1) return 0;
  const octave_scalar_map fields = value.scalar_map_value();
  double most = 0;
  for (auto field = fields.begin(); field != fields.end(); ++field)
    most = std::max(most, elements_of(fields.contents(field)));
  return most;
}

/// What an earlier value of a container had in the place of an item. It may be undefined.
octave_value counterpart(const octave_value& before, const matlab::Container& now, std::size_t item) {
  const auto element = static_cast<octave_idx_type>(item / matlab::width_of(now));
  if (!(now.is_struct ? before.isstruct() : before.iscell()) || element >= before.numel()) return {};
  const Cell items =
      now.is_struct ? before.map_value().getfield(now.fields[item % now.fields.size()]) : before.cell_value();
  return element < items.numel() ? items(element) : octave_value();
}

}  // namespace

matlab::Footprint footprint_of(octave::tree_evaluator& evaluator, const matlab::Outline& outline) {
  matlab::Footprint footprint;
  for (const std::string& name : outline.outputs)
    footprint.bytes += sizeof(double) * elements_of(evaluator.varval(name));
  for (const auto& [name, uses] : outline.uses) {
    const octave_value value = evaluator.varval(name);
    const double elements = elements_of(value);
    footprint.elements += uses.whole * elements;
    footprint.items += static_cast<double>(items_of(value));
    footprint.sliced_elements += uses.slices * std::sqrt(elements);
    if (is_gpu_array(value)) footprint.gpu_operations += uses.whole + uses.slices + uses.elements;
  }
  return footprint;
}

LoopVariables::LoopVariables(octave::tree_evaluator& evaluator, const matlab::Outline& outline)
    : evaluator_(evaluator), outline_(outline) {
  for (const std::string& name : outline.inputs) {
    octave_value value = evaluator.varval(name);
    if (value.is_undefined() && (name == "nargin" || name == "nargout"))
      value = evaluator.get_auto_fcn_var(name == "nargin" ? octave::stack_frame::NARGIN
                                                          : octave::stack_frame::NARGOUT);
    int items_left = max_items;
    const bool is_table = (value.iscell() || value.isstruct()) && value.numel() > max_elements &&
                          items_of(value) <= max_table_items &&
                          std::ranges::count(outline.outputs, name) == 0;
    inputs_.push_back(is_table ? to_value(value) : import(value, items_left));
  }
}

bool LoopVariables::has_cleanup() const {
  return std::ranges::any_of(originals_, [](const auto& pair) {
    return pair.first.kind() == Value::Kind::foreign && pair.second.class_name() == "onCleanup";
  });
}

matlab::Global LoopVariables::global(const std::string& name) {
  int items_left = max_items;
  return {name, import(evaluator_.global_varval(name), items_left), evaluator_.is_global(name)};
}

Value LoopVariables::import(const octave_value& value, int& items_left) {
  Value converted;
  const bool is_container = value.iscell() || value.isstruct();
  const octave_idx_type width = value.isstruct() ? value.nfields() : 1;
  if ((value.is_diag_matrix() || value.is_perm_matrix()) && value.rows() > max_diagonal) {
    converted = Value::foreign("large diagonal or permutation matrix");
  } else if (has_literal_backslash(value)) {
    converted = Value::foreign("double-quoted string with a backslash");
  } else if (!is_container) {
    converted = to_value(value);
  } else if (value.numel() > max_elements || value.numel() * width > items_left) {
    converted = Value::foreign(
        fmt::format("cell array or struct with over {} elements or {} items, unless it is only read,",
                    max_elements, max_items));
  } else {
    items_left -= static_cast<int>(value.numel() * width);
    Values items(static_cast<std::size_t>(value.numel() * width));
    std::vector<std::string> fields;
    const auto add = [&](const Cell& cell, octave_idx_type first) {
      for (octave_idx_type k = 0; k < cell.numel(); ++k)
        items[first + k * width] = import(cell(k), items_left);
    };
    if (value.iscell()) add(value.cell_value(), 0);
    const octave_map map = value.isstruct() ? value.map_value() : octave_map();
    const string_vector keys = map.keys();
    for (octave_idx_type k = 0; k < keys.numel(); ++k) add(map.contents(fields.emplace_back(keys(k))), k);
    converted = value.iscell()
                    ? Value::cell(shape_of(value.dims()), std::move(items))
                    : Value::structure(shape_of(value.dims()), std::move(fields), std::move(items));
  }
  if (converted.is_defined()) originals_.emplace_back(converted, value);
  return converted;
}

octave_value LoopVariables::exported(const Value& value, const octave_value& before) const {
  const auto original =
      std::ranges::find_if(originals_, [&](const auto& pair) { return pair.first.is(value); });
  if (original != originals_.end()) return original->second;
  if (value.is_cell() || value.is_struct()) {
    return container_to_octave(value, [&](const Value& item) {
      return exported(item, counterpart(before, value.container(), &item - value.container().items.data()));
    });
  }
  if (!is_gpu_array(before) || value.is_char()) return to_octave(value, Destination::host);
  const matlab::NodePtr& node = value.numeric().node;
  const bool is_elsewhere = node && node->device != nullptr && node->device != &Device::current().context();
  return is_elsewhere ? upload_if_possible(to_octave(value, Destination::host))
                      : to_octave(value, Destination::device);
}

void LoopVariables::assign(const Values& outputs, const std::vector<matlab::Global>& globals) {
  std::vector<std::pair<const std::string*, octave_value>> converted;
  std::vector<std::pair<const std::string*, Value>> stored;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    // The syntax tree has some variables of Weft's own.
    const std::string& name = outline_.outputs[k];
    if (!outputs[k].is_defined() || !octave::valid_identifier(name)) continue;
    const octave_value before = evaluator_.varval(name);
    if (can_overwrite(before, outputs[k]) && !outputs[k].numeric().host) {
      stored.emplace_back(&name, eval(outputs[k].array()));
    } else {
      converted.emplace_back(&name, exported(outputs[k], before));
    }
  }
  std::vector<octave_value> shared;
  shared.reserve(globals.size());
  for (const matlab::Global& global : globals)
    shared.push_back(exported(global.value, evaluator_.global_varval(global.name)));

  inputs_.clear();
  originals_.clear();
  for (std::size_t k = 0; k < globals.size(); ++k) evaluator_.global_assign(globals[k].name, shared[k]);
  for (const auto& [name, value] : converted) evaluator_.assign(*name, value);
  for (const auto& [name, value] : stored) {
    octave_value old = evaluator_.varval(*name);
    evaluator_.assign(*name, Matrix());
    evaluator_.assign(*name, overwritten(std::move(old), value));
  }
}

}  // namespace weft::binding

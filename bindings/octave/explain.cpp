#include "for_clang_tidy.h"

#include "explain.h"

#include <octave/interpreter.h>
#include <octave/oct-map.h>

#include "gpu_array.h"
#include "source_lines.h"
#include "support/thread_context.h"
#include "weft/explain.h"

namespace weft::binding {
namespace {

Cell row_of(const std::vector<std::string>& texts) {
  return Cell(std::list<std::string>(texts.begin(), texts.end())).as_row();
}

/// A row of structs, which has these fields even if it is empty.
template <class Item>
octave_map structs_of(const std::vector<Item>& items, octave_scalar_map (*fields_of)(const Item&)) {
  octave_map structs(dim_vector(1, std::ssize(items)), fields_of({}).keys());
  for (octave_idx_type k = 0; k < structs.numel(); ++k) structs.fast_elem_insert(k, fields_of(items[k]));
  return structs;
}

octave_scalar_map fields_of_line(const Explanation::Line& line) {
  octave_scalar_map fields;
  fields.assign("file", line.file);
  fields.assign("line", line.line);
  fields.assign("operations", row_of(line.operations));
  return fields;
}

octave_scalar_map fields_of_step(const Explanation::Step& step) {
  std::vector<std::string> types(step.types.size());
  std::ranges::transform(step.types, types.begin(), [](DType type) { return std::string(name_of(type)); });
  octave_scalar_map fields;
  fields.assign("name", step.name);
  fields.assign("device", step.device);
  fields.assign("source", structs_of(step.source, fields_of_line));
  fields.assign("types", row_of(types));
  fields.assign("arithmetic", step.arithmetic);
  fields.assign("schedule", step.schedule);
  fields.assign("compiler", step.compiler);
  fields.assign("origin", step.origin);
  fields.assign("runs", static_cast<double>(step.runs));
  fields.assign("bytes_read", static_cast<double>(step.bytes_read));
  fields.assign("bytes_written", static_cast<double>(step.bytes_written));
  fields.assign("seconds", step.seconds);
  fields.assign("compile_seconds", step.compile_seconds);
  fields.assign("notes", row_of(step.notes));
  fields.assign("code", step.code);
  return fields;
}

}  // namespace

octave_value_list explain_call(const octave_value_list& args, int /*nargout*/) {
  if (args.length() != 2) error_with_id("Octave:invalid-fun-call", "__weft__: explain takes two arguments");
  const ScopedValue lines(thread_context.find_line, current_line);
  const Explanation explanation = detail::record(
      [&] {
        // Octave still returns a first output, if there is one.
        const octave_value_list results = octave::interpreter::the_interpreter()->feval(args(0), {}, 0);
        if (!results.empty() && is_gpu_array(results(0))) {
          eval(device_value(results(0).get_rep()).array());
        } else {
          Device::current().wait();
        }
      },
      {.code = args(1).bool_value()});
  return ovl(structs_of(explanation.steps, fields_of_step), to_string(explanation));
}

octave_value_list fast_call(const octave_value_list& args, int nargout) {
  if (args.empty()) error_with_id("Octave:invalid-fun-call", "__weft__: fast takes a function");
  const FastScope scope;
  return octave::interpreter::the_interpreter()->feval(args(0), args.slice(1, args.length() - 1), nargout);
}

}  // namespace weft::binding

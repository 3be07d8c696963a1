#include "audit.h"
#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/oct-map.h>

#include "audit/audit.h"
#include "gpu_array.h"
#include "matlab/arrayfun.h"
#include "source_lines.h"
#include "values.h"

namespace weft::binding {
namespace {

Array array_from(const octave_value& value, const char* what) {
  if (!is_gpu_array(value) && !fits_device(value)) {
    error_with_id("weft:invalid-argument", "weft.audit: %s must be a full numeric or logical array, not a %s",
                  what, value.issparse() ? "sparse matrix" : value.class_name().c_str());
  }
  return matlab::to_device(to_value(value)).array();
}

Array result_of(const octave_value& function) {
  octave::interpreter& interpreter = *octave::interpreter::the_interpreter();
  try {
    const SourceLines lines;
    const octave_value_list results = interpreter.feval(function, {}, 1);
    if (results.empty() || results(0).is_undefined()) {
      error_with_id("weft:invalid-argument", "weft.audit: the function must return an array");
    }
    return array_from(results(0), "the function's result");
  } catch (const octave::execution_exception&) {
    // The audit carries on after a run that its noise has upset.
    interpreter.recover_from_exception();
    throw;
  }
}

octave_value struct_of(const AuditResult::Difference& difference) {
  octave_scalar_map fields;
  fields.assign("size", difference.size);
  fields.assign("index", static_cast<double>(difference.position + 1));
  return fields;
}

}  // namespace

octave_value_list audit_call(const octave_value_list& args, int /*nargout*/) {
  if (args.length() < 2)
    error_with_id("Octave:invalid-fun-call", "__weft__: the function or the seed is missing");
  std::optional<Array> other;
  if (args.length() > 2) other = array_from(args(2), "the other result");
  const AuditResult result = auditing::run_audit(
      detail::Operation("weft.audit", {}), [&] { return result_of(args(0)); }, other,
      {.seed = args(1).uint64_scalar_value().value()}, 1);

  octave_scalar_map fields;
  fields.assign("value", to_octave(result.value, Place::host));
  fields.assign("digits", to_octave(result.digits, Place::host));
  fields.assign("culprit", result.culprit);
  if (result.verdict) {
    fields.assign("verdict", std::string(name_of(*result.verdict)));
    fields.assign("absolute", struct_of(result.absolute));
    fields.assign("relative", struct_of(result.relative));
    fields.assign("ulps", struct_of(result.ulps));
  }
  fields.assign("report", result.report);
  return ovl(fields);
}

}  // namespace weft::binding

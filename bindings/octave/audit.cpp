#include "audit.h"
#include "for_clang_tidy.h"

#include <octave/interpreter.h>
#include <octave/oct-map.h>
#include <octave/unwind-prot.h>

#include <map>

#include "array/experiment.h"
#include "audit/audit.h"
#include "gpu_array.h"
#include "matlab/values/numeric.h"
#include "source_lines.h"
#include "support/thread_context.h"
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

/// Detects arithmetic that the audited function does on host arrays, where no noise reaches. An array that it
/// captures has the same address in its second call as in its first, and one that it computes does not.
class HostArrays {
 public:
  static inline HostArrays* watching = nullptr;

  octave_value_list call(const octave_value& function) {
    const octave::unwind_protect_var<HostArrays*> scope(watching, ++calls_ <= 2 ? this : nullptr);
    octave_value_list results = octave::interpreter::the_interpreter()->feval(function, {}, 1);
    if (calls_ != 2) return results;
    first_.clear();
    // A few weights, as in ones(3) / 9, are constants of a larger computation.
    constexpr octave_idx_type few = 32;
    if (largest_made_ > few || (largest_made_ > 0 && !results.empty() && largest_made_ >= results(0).numel()))
      detail::note_unseen("arrays that the function makes", true);
    return results;
  }

  void note(const octave_value& value) {
    constexpr std::size_t most_kept = 256;
    if (!value.isfloat() || value.numel() < 2 || value.is_diag_matrix() || first_.size() == most_kept) return;
    if (calls_ == 1) {
      first_.emplace(value.mex_get_data(), value);
    } else if (!first_.contains(value.mex_get_data()) &&
               (value.iscomplex() || !value.array_value().all_integers())) {
      largest_made_ = std::max(largest_made_, value.numel());
    }
  }

 private:
  int calls_ = 0;
  /// Holding them keeps their addresses from being used again.
  std::map<const void*, octave_value> first_;
  octave_idx_type largest_made_ = 0;
};

Array result_of(const octave_value& function, HostArrays& arrays) {
  octave::interpreter& interpreter = *octave::interpreter::the_interpreter();
  try {
    const ScopedValue lines(thread_context.find_line, current_line);
    const octave_value_list results = arrays.call(function);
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

void note_host_array(const octave_value& value) {
  if (HostArrays::watching != nullptr) HostArrays::watching->note(value);
}

octave_value_list audit_call(const octave_value_list& args, int /*nargout*/) {
  if (args.length() < 2)
    error_with_id("Octave:invalid-fun-call", "__weft__: the function or the seed is missing");
  std::optional<Array> other;
  if (args.length() > 2) other = array_from(args(2), "the other result");
  HostArrays arrays;
  const AuditResult result = auditing::run_audit(
      detail::Operation("weft.audit", {}), [&] { return result_of(args(0), arrays); }, other,
      {.seed = args(1).uint64_scalar_value().value()}, 1);

  octave_scalar_map fields;
  fields.assign("value", to_octave(result.value, Destination::host));
  fields.assign("digits", to_octave(result.digits, Destination::host));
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

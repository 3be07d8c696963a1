// Scopes, tracing and traced control flow, which call back into R.
#include "weft/control.h"
#include "modes.h"
#include "operations.h"
#include "weft/arrayfun.h"
#include "weft/counters.h"
#include "weft/create.h"
#include "weft/elementwise.h"
#include "weft/random.h"
#include "weft/shape.h"

namespace weft::r {
namespace {

using frontend::Cell;

/// Takes the function, its number of results, and its inputs.
SEXP map_function(const Arguments& x) {
  std::vector<Operand> inputs;
  const Values values = conform(x.values(2));
  for (const Value& value : values) inputs.emplace_back(value.array);
  const UploadCache cache;
  const auto element = [&](std::span<const Array> given) {
    Values arguments;
    for (std::size_t k = 0; k < given.size(); ++k) arguments.push_back(with_elements(values[k], given[k]));
    const Preserved list = preserve(x.call(0, [&] { return to_r(arguments); }));
    std::vector<Array> results;
    for (const Value& result : Arguments(list.get()).values()) results.push_back(result.array);
    return results;
  };
  const std::vector<Array> results =
      detail::map_elements(element, inputs, static_cast<std::size_t>(x.integer(1)));
  return to_r(Values(results.begin(), results.end()));
}

/// Takes the body, and the sequence to loop over or NULL to loop until a block is left.
SEXP trace_loop(const Arguments& x) {
  if (x[1] == R_NilValue) {
    loop_while([] { return frontend::fixed(1, boolean); }, [&] { x.call(0); });
    return R_NilValue;
  }
  const Value over = x.value(1);
  loop(frontend::fixed(0, i64), numel(over.array), [&](const Array& k) {
    const bool is_counted = over.span && over.type() == Type::integer;
    const Array element = is_counted ? cast(over.span->first + k * over.span->step, i32) : over.array(k);
    x.call(0, [&] { return to_r(with_elements(over, element)); });
  });
  return R_NilValue;
}

/// Takes a condition and the pieces of a message, which are strings or up to three numbers.
SEXP require_that(const Arguments& x) {
  std::vector<std::string> texts(1);
  std::vector<Array> values;
  for (int k = 1; k < x.size(); ++k) {
    if (TYPEOF(x[k]) == STRSXP) {
      texts.back() += x.text(k);
    } else {
      values.push_back(coerce(narrowed(x.value(k), Mode::real).array, Type::real));
      texts.emplace_back();
    }
  }
  frontend::require(is_true(x.array(0)), values, Code::invalid_argument,
                    [texts](std::span<const double> found) {
                      std::string message = texts[0];
                      for (std::size_t k = 0; k < found.size(); ++k)
                        message += spell(found[k]) + texts[k + 1];
                      return message;
                    });
  return R_NilValue;
}

/// Takes the first value, its modes, and for each axis whether it may be resized.
SEXP make_cell(const Arguments& x) {
  std::uint32_t resizable = 0;
  for (int axis = 0; axis < Rf_length(x[2]); ++axis)
    resizable |= LOGICAL_ELT(x[2], axis) != 0 ? 1U << axis : 0;
  return own(Cell(stored_as(x.array(0), storage_for(x.integer(1))), resizable), "weft_cell");
}

SEXP write_cell(const Arguments& x) {
  const Cell& cell = owned<Cell>(x[0]);
  const Array value = stored_as(x.array(1), storage_for(x.integer(2)));
  if (x.size() > 3) {
    cell.write(choices_from(x[3], x.text(4)), value);
  } else {
    cell.write(value.rank() < cell.read().rank() ? reshape(value, {1}) : value);
  }
  return R_NilValue;
}

SEXP list_devices(const Arguments& /*none*/) {
  std::vector<std::string> fields;
  for (const Device& device : devices()) {
    fields.insert(fields.end(), {device.id(), device.name(), std::to_string(device.total_memory())});
  }
  return to_r_text(fields);
}

}  // namespace

const Operations& control_operations() {
  using X = const Arguments&;
  static const Operations operations{
      {"devices", list_devices},
      {"current_device", [](X) { return to_r_text({Device::current().id()}); }},
      {"with_device",
       [](X x) {
         const DeviceScope scope{Device(x.text(1))};
         return x.call(0);
       }},
      {"with_fast",
       [](X x) {
         const FastScope scope;
         return x.call(0);
       }},
      {"wait",
       [](X x) {
         eval(x.array(0));
         Device::current().wait();
         return R_NilValue;
       }},
      {"launches",
       [](X) {
         static const experimental::Counters counters;
         return to_r_number(static_cast<double>(counters.launches()));
       }},
      {"seed",
       [](X x) {
         set_seed(x.array(0).item<std::uint64_t>());
         return R_NilValue;
       }},
      {"random",
       [](X x) {
         const Array count = as_count(x.value(1));
         return to_r(tagged(x.text(0) == "uniform" ? randu({count}) : randn({count}), only(Mode::ordinary)));
       }},

      {"arrayfun", map_function},
      {"require", require_that},
      {"block",
       [](X x) {
         return to_r_number(frontend::block([&](int label) {
           return Rf_asLogical(x.call(0, [label] { return to_r_number(label); })) == TRUE;
         }));
       }},
      {"leave",
       [](X x) {
         frontend::leave(x.integer(0));
         return R_NilValue;
       }},
      {"when",
       [](X x) {
         when(is_true(x.array(0)), [&] { x.call(1); }, [&] { x.call(2); });
         return R_NilValue;
       }},
      {"loop", trace_loop},
      {"cell", make_cell},
      {"read", [](X x) { return to_r(owned<Cell>(x[0]).read()); }},
      {"write", write_cell},
  };
  return operations;
}

}  // namespace weft::r

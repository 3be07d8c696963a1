#include "support/error.h"

#include <fmt/format.h>

#include "weft/error_fields.h"

namespace weft {
namespace {

using detail::ErrorFields;
using detail::ErrorStyle;
using detail::Problem;
using detail::Remedy;

const char* cpp_advice(Remedy remedy) {
  switch (remedy) {
    case Remedy::copy_to_device: return "copy one with a.to(device)";
    case Remedy::test_for_empty: return "test numel(a) first";
    case Remedy::use_least_squares: return "rescale it, or use lstsq or pinv";
    case Remedy::use_opencl_buffer:
      return "use opencl_buffer from weft/opencl.h, or copy it with a.to(device)";
    case Remedy::none: break;
  }
  return "";
}

std::string word_shape(const std::vector<std::optional<std::int64_t>>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const auto& extent : shape) extents.push_back(extent ? std::to_string(*extent) : "?");
  return fmt::format("{{{}}}", fmt::join(extents, ", "));
}

std::string word_problem(const ErrorFields& fields, const ErrorStyle& style) {
  const auto axis = [&](std::int64_t k) { return fmt::format("{} {}", style.axis, k + style.origin); };
  switch (fields.problem) {
    case Problem::out_of_bounds: {
      // The index is the user's, and may be the largest that there is.
      const __int128_t index = __int128_t{fields.index} + style.origin;
      return fields.axis
                 ? fmt::format("index {} is out of bounds for {}, whose extent is {}", index,
                               axis(*fields.axis), fields.extent)
                 : fmt::format("index {} is out of bounds for an array of {} elements", index, fields.extent);
    }
    case Problem::extents_do_not_broadcast:
      return fmt::format("extents {} and {} along {} do not broadcast", fields.extents.at(0),
                         fields.extents.at(1), axis(fields.axis.value_or(0)));
    case Problem::shapes_do_not_concatenate:
      return fmt::format("shapes {} and {} differ along {}, and may differ only along {}",
                         word_shape(fields.shapes.at(0)), word_shape(fields.shapes.at(1)),
                         axis(fields.axis.value_or(0)), axis(fields.concatenated_axis));
    case Problem::other: break;
  }
  return fields.text;
}

}  // namespace

std::string detail::word_error(const ErrorFields& fields, const ErrorStyle& style) {
  std::string message = fields.operation.empty() ? "" : fields.operation + ": ";
  message += word_problem(fields, style);
  if (fields.remedy != Remedy::none) message += fmt::format("; {}", style.advice(fields.remedy));

  std::vector<std::string> where;
  if (fields.element) where.push_back(fmt::format("element {}", *fields.element + style.origin));
  if (fields.line != 0) where.push_back(fmt::format("at {}:{}", fields.file, fields.line));
  return where.empty() ? message : fmt::format("{} ({})", message, fmt::join(where, ", "));
}

Error::Error(Code code, const std::string& message) : Error(code, ErrorFields{.text = message}) {}

Error::Error(Code code, const ErrorFields& fields)
    : std::runtime_error(word_error(fields, {.advice = cpp_advice})),
      code_(code),
      fields_(std::make_shared<const ErrorFields>(fields)) {}

Error::~Error() = default;

void fail_with(Code code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

void internal_error(const char* what, std::source_location where) {
  fail(Code::internal, "internal error in Weft at {}:{}: {}; please report it", where.file_name(),
       where.line(), what);
}

}  // namespace weft

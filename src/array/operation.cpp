#include "array/operation.h"

#include <utility>

#include "support/thread_context.h"
#include "weft/array.h"
#include "weft/error_fields.h"

namespace weft {
namespace detail {

Operation::Operation(const char* name, SourceLocation site) {
  Request& request = thread_context.request;
  if (request.name == nullptr) request_.emplace(request, Request{name, site});
}

Request Operation::current() {
  const ThreadContext& thread = thread_context;
  if (thread.request.site.line != 0 || thread.find_line == nullptr) return thread.request;
  return {thread.request.name, thread.find_line()};
}

void Operation::move_to(SourceLocation site) { thread_context.request.site = site; }

void Operation::call_user(const std::function<void()>& code) const {
  Request& request = thread_context.request;
  const ScopedValue users(request, request_ ? Request{} : request);
  code();
}

bool fast_math() { return thread_context.fast_math; }

void reject_request(const Request& request, Code code, ErrorFields fields) {
  fields.operation = request.name != nullptr ? request.name : "weft";
  fields.file = request.site.file;
  fields.line = request.site.line;
  throw Error(code, fields);
}

void reject(Code code, ErrorFields fields) { reject_request(Operation::current(), code, std::move(fields)); }

void reject_with(Code code, fmt::string_view format, fmt::format_args args) {
  reject(code, {.text = fmt::vformat(format, args)});
}

namespace {

template <class Describe>
Report report_of(Code code, Describe describe) {
  return [code, describe = std::move(describe), request = Operation::current()](const Fault& fault) {
    ErrorFields fields = describe(fault);
    fields.element = fault.element;
    reject_request(request, code, std::move(fields));
  };
}

}  // namespace

Report complaint(Code code, std::function<ErrorFields(const Fault&)> describe) {
  return report_of(code, std::move(describe));
}

Report complaint(Code code, const char* format) {
  return report_of(code, [format](const Fault& fault) {
    return ErrorFields{
        .text = fmt::format(fmt::runtime(format), fault.integer(0), fault.integer(1), fault.integer(2))};
  });
}

Report bounds_complaint(std::optional<std::int64_t> axis) {
  return report_of(Code::out_of_bounds, [axis](const Fault& fault) {
    return ErrorFields{.problem = Problem::out_of_bounds,
                       .index = fault.integer(0),
                       .extent = fault.integer(1),
                       .axis = axis};
  });
}

}  // namespace detail

FastScope::FastScope(bool fast) : previous_(std::exchange(thread_context.fast_math, fast)) {}
FastScope::~FastScope() { thread_context.fast_math = previous_; }

}  // namespace weft

#include "array/operation.h"

#include <string_view>
#include <utility>
#include <vector>

#include "array/line_finder.h"
#include "weft/array.h"

namespace weft {
namespace detail {
namespace {

thread_local Request current_request;
thread_local bool fast_scope = false;
thread_local Site (*find_line)() = nullptr;

}  // namespace

Operation::Operation(const char* name, Site site) : outermost_(current_request.name == nullptr) {
  if (outermost_) current_request = {name, site};
}

Operation::~Operation() {
  if (outermost_) current_request = {};
}

Request Operation::current() {
  if (current_request.site.line != 0 || find_line == nullptr) return current_request;
  return {current_request.name, find_line()};
}

LineFinder::LineFinder(Site (*find)()) : previous_(std::exchange(find_line, find)) {}
LineFinder::~LineFinder() { find_line = previous_; }

void Operation::move_to(Site site) { current_request.site = site; }

void Operation::call_user(const std::function<void()>& code) const {
  struct Restore {
    Request request = current_request;
    ~Restore() { current_request = request; }
  } const restore;
  if (outermost_) current_request = {};
  code();
}

bool fast_math() { return fast_scope; }

void reject_request(const Request& request, Code code, const std::string& message,
                    std::optional<std::int64_t> element) {
  std::string where = element ? fmt::format("element {}", *element) : "";
  if (request.site.line != 0) {
    where += fmt::format("{}at {}:{}", element ? ", " : "", request.site.file, request.site.line);
  }
  fail(code, "{}: {}{}", request.name != nullptr ? request.name : "weft", message,
       where.empty() ? "" : " (" + where + ")");
}

Report complaint(Code code, const char* format) {
  return [code, format, request = current_request](const Fault& fault) {
    reject_request(request, code,
                   fmt::format(fmt::runtime(format), fault.integer(0), fault.integer(1), fault.integer(2)),
                   fault.element);
  };
}

}  // namespace detail

FastScope::FastScope(bool fast) : previous_(std::exchange(detail::fast_scope, fast)) {}
FastScope::~FastScope() { detail::fast_scope = previous_; }

}  // namespace weft

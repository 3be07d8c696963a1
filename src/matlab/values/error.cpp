#include "matlab/values/error.h"

#include "array/trace.h"
#include "matlab/values/checks.h"

namespace weft::matlab {

void unsupported(std::string_view construct, std::string_view remedy) {
  if (detail::Trace::current() == nullptr) {
    raise(unsupported_id, "{} cannot run on the device; {}", construct, remedy);
  }
  const std::string problem = fmt::format("{} cannot run in a kernel", construct);
  raise(unsupported_id, "{}; {}", located(problem, detail::Operation::current().site), remedy);
}

}  // namespace weft::matlab

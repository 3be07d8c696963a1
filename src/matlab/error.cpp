#include "matlab/error.h"

#include "array/trace.h"

namespace weft::matlab {

void unsupported(std::string_view construct, std::string_view remedy) {
  if (detail::Trace::current() == nullptr) {
    raise(unsupported_id, "{} cannot run on the device; {}", construct, remedy);
  }
  const detail::Site site = detail::Operation::current().site;
  raise(unsupported_id, "{} cannot run in a kernel (at {}:{}); {}", construct, site.file, site.line, remedy);
}

}  // namespace weft::matlab

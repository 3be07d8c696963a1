#include "runtime/description.h"

#include "runtime/backend.h"

namespace weft::runtime {

Description Backend::describe(const Query& query) {
  return {.schedule = "one element after another",
          .compiler = "none: the IR is interpreted",
          .code = query.wants_code ? to_string(query.kernel) : ""};
}

}  // namespace weft::runtime

#include "support/thread_context.h"

namespace weft {

constinit thread_local ThreadContext thread_context;

}  // namespace weft

add_library(weft-simt STATIC
  atomics.cpp device.cpp dialect.cpp emit_frame.cpp emit_loops.cpp emit_staging.cpp emitter.cpp exact_cases.cpp
  expression.cpp program.cpp signature.cpp source.cpp)
weft_use_internals(weft-simt)
target_link_libraries(weft-simt PUBLIC weft)
set_target_properties(weft-simt PROPERTIES POSITION_INDEPENDENT_CODE ON)

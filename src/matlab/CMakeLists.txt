file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(weft-matlab STATIC EXCLUDE_FROM_ALL ${sources})
weft_use_internals(weft-matlab)
weft_precompile(weft-matlab <set> <source_location>)
target_link_libraries(weft-matlab PUBLIC weft)
target_compile_options(weft-matlab PRIVATE -fno-semantic-interposition)
set_target_properties(weft-matlab PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)

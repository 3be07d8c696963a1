add_test(NAME public-names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/surface.py)
add_test(NAME generated-files COMMAND ${PROJECT_SOURCE_DIR}/tools/generate.py --check)
add_test(NAME api-is-on-top
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/upward_calls.py $<TARGET_OBJECTS:weft> COMMAND_EXPAND_LISTS)

if(NOT TARGET weft-cpu)
  return()
endif()

add_executable(debugger-subject subject.cpp)
weft_configure(debugger-subject)
target_compile_options(debugger-subject PRIVATE -g)
target_link_libraries(debugger-subject PRIVATE weft)

find_program(WEFT_gdb gdb)
find_program(WEFT_lldb NAMES lldb-19 lldb)
foreach(kind gdb lldb)
  if(WEFT_${kind})
    add_test(NAME debugger.${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py
      ${kind} ${WEFT_${kind}} $<TARGET_FILE:debugger-subject> $<TARGET_FILE_DIR:weft>)
    set_property(TEST debugger.${kind} PROPERTY
      ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
  else()
    message(STATUS "Skipping the test of the printers for ${kind}, which was not found")
  endif()
endforeach()

# Never built here; it gives the linter these sources' flags.
add_library(weft-consumer OBJECT EXCLUDE_FROM_ALL
  consumer/consumer.c consumer/cpp/consumer.cpp devices/devices.cpp devices/devices.c)
weft_configure(weft-consumer)
target_link_libraries(weft-consumer PRIVATE weft)

if(NOT TARGET weft-cpu)
  return()
endif()
# A program needs the sanitizers that the library has.
string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizers "${CMAKE_CXX_FLAGS}")
list(JOIN sanitizers " " sanitizers)
set(environment CC=${CMAKE_C_COMPILER} "CFLAGS=${CMAKE_C_FLAGS} ${sanitizers}" CXX=${CMAKE_CXX_COMPILER}
  "CXXFLAGS=${CMAKE_CXX_FLAGS}" WEFT_DEVICE=cpu
  GDB=$<$<BOOL:${WEFT_gdb}>:${WEFT_gdb}> OCTAVE=$<$<TARGET_EXISTS:weft-octave>:${OCTAVE_CLI}>
  RSCRIPT=$<$<TARGET_EXISTS:weft-r>:${RSCRIPT_PROGRAM}>
  OCTAVE_PACKAGE=${PROJECT_BINARY_DIR}/weft-${PROJECT_VERSION}.tar.gz)
foreach(route find_package cpack devices FetchContent)
  add_test(NAME install.${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${route} ${PROJECT_BINARY_DIR})
  set_tests_properties(install.${route} PROPERTIES
    SKIP_RETURN_CODE 77 RESOURCE_LOCK install ENVIRONMENT "${environment}")
endforeach()
set_property(TEST install.devices PROPERTY FIXTURES_REQUIRED octave-package)

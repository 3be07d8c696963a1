find_package(GTest REQUIRED)

# weft_add_test(NAME SOURCES files... [DEVICES ids...] [SINGLE_THREAD] [LIBRARIES targets...])
#
# Builds the executable NAME, which may use the private headers, and registers it as NAME.DEVICE for each
# device whose back end is built. The tests run on Device::current(). DEVICES defaults to reference, cpu and
# opencl. SINGLE_THREAD adds NAME.cpu-1, with WEFT_THREADS=1.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg SINGLE_THREAD "" "SOURCES;DEVICES;LIBRARIES")
  if(NOT arg_DEVICES)
    set(arg_DEVICES reference cpu opencl)
  endif()
  add_executable(${name} ${arg_SOURCES})
  weft_use_internals(${name})
  target_precompile_headers(${name} REUSE_FROM weft-test-support)
  target_compile_options(${name} PRIVATE ${WEFT_PRECOMPILED_OPTIONS})
  target_link_libraries(${name} PRIVATE weft-test-support ${arg_LIBRARIES})
  foreach(device IN LISTS arg_DEVICES)
    if(device STREQUAL "reference" OR TARGET weft-${device})
      add_test(NAME ${name}.${device} COMMAND ${name})
      set_tests_properties(${name}.${device} PROPERTIES ENVIRONMENT WEFT_DEVICE=${device} LABELS ${device})
    endif()
  endforeach()
  if(arg_SINGLE_THREAD AND TARGET weft-cpu)
    add_test(NAME ${name}.cpu-1 COMMAND ${name})
    set_tests_properties(${name}.cpu-1 PROPERTIES ENVIRONMENT "WEFT_DEVICE=cpu;WEFT_THREADS=1" LABELS cpu)
  endif()
endfunction()

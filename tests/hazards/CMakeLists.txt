weft_add_test(hazard-test SOURCES hazard_test.cpp limit_test.cpp loss_test.cpp thread_test.cpp ../gpu/watched_device.cpp
  LIBRARIES weft-simt SIMULATED_EXCEPT Huge.* Nesting.* Threads.* SmallResults.DoNot*)
if(TEST hazard-test.cpu)
  # In a full run it takes most of the memory that is free when it starts.
  set_property(TEST hazard-test.cpu PROPERTY RUN_SERIAL ON)
endif()
weft_add_test(process-test SOURCES process_test.cpp memory_test.cpp DEVICES cpu opencl NOT_CUDA)
# The heap's figures count what lies free in glibc's caches for each thread, which take thousands of steps to fill.
foreach(device cpu opencl)
  if(TEST process-test.${device})
    set_property(TEST process-test.${device} APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
  endif()
endforeach()

# Only what starts threads is worth building with ThreadSanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  weft_add_test(thread-test DEVICES reference cpu
    SOURCES thread_test.cpp ../array/laziness_test.cpp ../runtime/launch_test.cpp ../cpu/launch_test.cpp)
  # The rest are of the cpu's own threads, and too long for the interpreter.
  set_property(TEST thread-test.reference APPEND PROPERTY
    ENVIRONMENT GTEST_FILTER=*Thread*-*Fork*:Threads.IgnoreAnd*:Threads.StopAn*)
  foreach(plugin weft-cpu weft-vqsort weft-fftw)
    if(TARGET ${plugin})
      add_dependencies(thread-test ${plugin})
    endif()
  endforeach()
endif()

add_custom_command(OUTPUT ${WEFT_LOCALES}/de_DE/LC_NUMERIC
  COMMAND ${CMAKE_COMMAND} -E make_directory ${WEFT_LOCALES}
  COMMAND localedef --inputfile=de_DE --charmap=ISO-8859-1 ${WEFT_LOCALES}/de_DE)
target_sources(process-test PRIVATE ${WEFT_LOCALES}/de_DE/LC_NUMERIC)
target_compile_definitions(process-test PRIVATE WEFT_LOCALES="${WEFT_LOCALES}")

# Users' text cannot reach a shell if nothing can start one.
foreach(target weft weft-opencl weft-cuda weft-oct)
  if(TARGET ${target})
    add_test(NAME ${target}-starts-no-program COMMAND ${CMAKE_NM} --dynamic --undefined-only $<TARGET_FILE:${target}>)
    set_tests_properties(${target}-starts-no-program PROPERTIES
      FAIL_REGULAR_EXPRESSION " (system|popen|exec[lv]p?e?|posix_spawnp?|wordexp)[@\n]")
  endif()
endforeach()

if(NOT TARGET weft-cpu)
  return()
endif()

weft_add_test(cpu-test SOURCES gathers_test.cpp lanes_test.cpp launch_test.cpp loops_test.cpp math_test.cpp
  subscripts_test.cpp vectors_test.cpp
  DEVICES cpu SINGLE_THREAD LIBRARIES weft-test-programs)

# weft_add_cpu_test(NAME COMMAND words... ENVIRONMENT settings... [PRINTS pattern])
function(weft_add_cpu_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PRINTS "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "WEFT_DEVICE=cpu;${arg_ENVIRONMENT}" LABELS cpu)
  if(arg_PRINTS)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION ${arg_PRINTS})
  endif()
endfunction()

weft_add_cpu_test(cpu-exports-one-symbol COMMAND ${CMAKE_NM} --dynamic --defined-only $<TARGET_FILE:weft-cpu>
  PRINTS "^[0-9a-f]+ . weft_plugin\n$")
foreach(count 0 two 2x)
  weft_add_cpu_test(cpu-refuses-${count}-threads COMMAND cpu-test --gtest_filter=Gathers.*:Vectors.CompilesAProduct
    ENVIRONMENT WEFT_THREADS=${count} PRINTS "WEFT_THREADS is '${count}'. set it to a whole number")
endforeach()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

# Other vector widths: SSE2, and the arrangement that AVX-512 gets.
foreach(cpu x86-64 wide)
  weft_add_cpu_test(cpu-test.${cpu} COMMAND cpu-test --gtest_filter=Vectors.*:Math.*:Strips.*:Subscripts.OfRandom* ENVIRONMENT WEFT_TEST_CPU=${cpu})
  weft_add_cpu_test(random-test.${cpu} COMMAND random-test ENVIRONMENT WEFT_TEST_CPU=${cpu} WEFT_SEEDS=500-560)
endforeach()

# These only compile, so the machine need not have the instructions.
weft_add_cpu_test(cpu-compiles-avx512 COMMAND cpu-test --gtest_filter=Vectors.Compiles* ENVIRONMENT WEFT_TEST_CPU=x86-64-v4)
set(levels x86-64 x86-64-v3 x86-64-v4)
set(registers xmm ymm zmm)
foreach(level register IN ZIP_LISTS levels registers)
  weft_add_cpu_test(cpu-multiplies-in-${register} COMMAND cpu-test --gtest_filter=Vectors.CompilesAProduct
    ENVIRONMENT WEFT_TEST_CPU=${level} WEFT_LOG=asm PRINTS "mulpd[^\n]*%${register}")
endforeach()

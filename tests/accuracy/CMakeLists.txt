find_library(WEFT_MPFR mpfr)
find_path(WEFT_MPFR_INCLUDE_DIR mpfr.h)
if(NOT WEFT_MPFR OR NOT WEFT_MPFR_INCLUDE_DIR)
  message(STATUS "Skipping the tests of math functions' errors: they need MPFR")
  return()
endif()

add_library(weft-ulp STATIC ulp.cpp)
weft_use_internals(weft-ulp)
target_include_directories(weft-ulp PUBLIC ..)
target_include_directories(weft-ulp SYSTEM PRIVATE ${WEFT_MPFR_INCLUDE_DIR})
target_link_libraries(weft-ulp PUBLIC weft PRIVATE ${WEFT_MPFR})

weft_add_test(ulp-test SOURCES ulp_test.cpp DEVICES cpu opencl LIBRARIES weft-ulp)

add_executable(ulp-table ulp_table.cpp)
weft_use_internals(ulp-table)
target_link_libraries(ulp-table PRIVATE weft-ulp)

# The narrowest vectors have routines of their own.
if(TARGET weft-cpu AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME ulp-test.x86-64 COMMAND ulp-test)
  set_tests_properties(ulp-test.x86-64 PROPERTIES ENVIRONMENT "WEFT_DEVICE=cpu;WEFT_TEST_CPU=x86-64" LABELS cpu)
endif()

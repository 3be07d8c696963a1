find_package(GTest QUIET)
if(NOT TARGET GTest::gmock)
  message(STATUS "Skipping the tests: they need GoogleTest and GoogleMock")
  return()
endif()

# Test code compiles far more slowly than it runs; the work is done in the library.
add_compile_options(-O0)

include(support/tests.cmake)
# The other folders reuse its precompiled headers, so it comes first.
add_subdirectory(support)
weft_add_subdirectories(*)

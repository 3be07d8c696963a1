# Never built here; it gives the linter this source's flags.
add_library(weft-consumer OBJECT EXCLUDE_FROM_ALL consumer/consumer.cpp)
weft_configure(weft-consumer)
target_link_libraries(weft-consumer PRIVATE weft)

if(NOT TARGET weft-cpu)
  return()
endif()
foreach(route find_package pkg-config add_subdirectory)
  add_test(NAME install.${route} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${route} ${PROJECT_BINARY_DIR})
  set_tests_properties(install.${route} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK install
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};WEFT_DEVICE=cpu")
endforeach()

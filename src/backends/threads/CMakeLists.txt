find_package(TBB QUIET)
if(NOT TBB_FOUND)
  return()
endif()

add_library(weft-threads STATIC threads.cpp)
weft_use_internals(weft-threads)
target_link_libraries(weft-threads PUBLIC weft PRIVATE TBB::tbb)
set_target_properties(weft-threads PROPERTIES POSITION_INDEPENDENT_CODE ON)

find_package(TBB QUIET)
find_library(WEFT_VQSORT_LIBRARY hwy_contrib)
if(NOT TBB_FOUND OR NOT WEFT_VQSORT_LIBRARY)
  message(STATUS "Skipping the vqsort plug-in, which needs oneTBB and Highway: sorts will use Weft's slower kernels")
  return()
endif()

weft_add_plugin(vqsort vqsort.cpp)
target_link_libraries(weft-vqsort PRIVATE ${WEFT_VQSORT_LIBRARY} weft-threads)
